unit_sources += tests/unit/accept_test.c
unit_sources += tests/unit/components_test.c
unit_sources += tests/unit/diff_test.c
unit_sources += tests/unit/git_test.c
unit_sources += tests/unit/runner.c
unit_sources += tests/unit/host.c tests/unit/host.h
unit_sources += tests/unit/report_test.c
unit_sources += tests/unit/toml_test.c
unit_sources += tests/unit/verdict_test.c
unit_sources += tests/unit/schedule_test.c
unit_sources += tests/unit/scaling_test.c
unit_sources += tests/unit/syntax_test.c
unit_sources += tests/unit/harness_test.c
unit_sources += tests/unit/paths_test.c
unit_sources += tests/unit/results_test.c
embedded += tests/unit/reports.txt
unit_sources += tests/unit/stack_test.c
unit_sources += tests/unit/sandbox_test.c
unit_sources += tests/unit/secrets_test.c
unit_sources += tests/unit/util_test.c

if HAVE_CRITERION
check_PROGRAMS += tests/unit/run
tests_unit_run_SOURCES = $(unit_sources)
tests_unit_run_LDFLAGS = -Wl,-rpath,$(abs_builddir)/.libs
tests_unit_run_DEPENDENCIES = libcore.a libprivate.a libharness.a libsequant-syntax.a
tests_unit_run_LDADD = $(HARNESS_LIBS) $(SYNTAX_LIBS) $(CORE_LIBS) $(CRITERION_LIBS) $(GIT2_LIBS)

check-unit: $(BUILT_SOURCES)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) tests/unit/run link-plugins \
	    plugins='$(stack_LTLIBRARIES) $(language_LTLIBRARIES)'
	tests/unit/run
endif
.PHONY: check-unit

# Built with the rest, so that any end-to-end test can run straight after `make`.
noinst_LTLIBRARIES = tests/plugins/forge-call.la
tests_plugins_forge_call_la_SOURCES = tests/plugins/forge-call.c
tests_plugins_forge_call_la_LDFLAGS = $(AM_LDFLAGS) -rpath /nowhere
noinst_PROGRAMS = tests/tools/syntax
tests_tools_syntax_SOURCES = tests/tools/syntax.c
tests_tools_syntax_LDFLAGS = -no-install
tests_tools_syntax_DEPENDENCIES = libsequant-syntax.a libsequant-kit.la
tests_tools_syntax_LDADD = $(SYNTAX_LIBS) libsequant-kit.la
EXTRA_DIST += tests/five-defects
include tests/bench/local.mk
include tests/fuzz/local.mk
