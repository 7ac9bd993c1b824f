# An archive, so that the unit tests can link it too.
noinst_LIBRARIES += libharness.a
HARNESS_LIBS = -L$(builddir) -lharness $(EXPAT_LIBS)
libharness_a_SOURCES = \
	plugins/phases/verify/harness/config_change.c \
	plugins/phases/verify/harness/growth.c \
	plugins/phases/verify/harness/harness.h \
	plugins/phases/verify/harness/package_json.c \
	plugins/phases/verify/harness/parts.c \
	plugins/phases/verify/harness/parts.h \
	plugins/phases/verify/harness/parts_build.c \
	plugins/phases/verify/harness/parts_code.c

phase_LTLIBRARIES += plugins/phases/verify/verify.la
plugins_phases_verify_verify_la_LIBADD = $(HARNESS_LIBS) $(SYNTAX_LIBS) $(GIT2_LIBS)
plugins_phases_verify_verify_la_DEPENDENCIES = libharness.a libsequant-syntax.a
plugins_phases_verify_verify_la_SOURCES = \
	plugins/phases/verify/additions.c \
	plugins/phases/verify/assertions.c \
	plugins/phases/verify/build.c \
	plugins/phases/verify/change.c \
	plugins/phases/verify/claims.c \
	plugins/phases/verify/compare.c \
	plugins/phases/verify/echoes.c \
	plugins/phases/verify/edits.c \
	plugins/phases/verify/examples.c \
	plugins/phases/verify/faults.c \
	plugins/phases/verify/hunks.c \
	plugins/phases/verify/known.c \
	plugins/phases/verify/lacks.c \
	plugins/phases/verify/map.c \
	plugins/phases/verify/meanwhile.c \
	plugins/phases/verify/mended.c \
	plugins/phases/verify/mutations.c \
	plugins/phases/verify/narrow.c \
	plugins/phases/verify/new_tests.c \
	plugins/phases/verify/new_tests.h \
	plugins/phases/verify/notice.c \
	plugins/phases/verify/own_tests.c \
	plugins/phases/verify/paths.c \
	plugins/phases/verify/pieces.c \
	plugins/phases/verify/places.c \
	plugins/phases/verify/positive.c \
	plugins/phases/verify/report.c \
	plugins/phases/verify/runs.c \
	plugins/phases/verify/shares.c \
	plugins/phases/verify/special.c \
	plugins/phases/verify/suite.c \
	plugins/phases/verify/switched.c \
	plugins/phases/verify/tally.c \
	plugins/phases/verify/test_claims.c \
	plugins/phases/verify/test_commands.c \
	plugins/phases/verify/test_names.c \
	plugins/phases/verify/unprobed.c \
	plugins/phases/verify/unstarted.c \
	plugins/phases/verify/variants.c \
	plugins/phases/verify/verify.c \
	plugins/phases/verify/versions.c \
	plugins/phases/verify/weakened.c \
	plugins/phases/verify/words.c \
	plugins/phases/verify/proof.h
