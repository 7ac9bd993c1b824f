unit_sources += tests/unit/diff_test.c
unit_sources += tests/unit/secrets_test.c
unit_sources += tests/unit/util_test.c

if HAVE_CRITERION
check_PROGRAMS += tests/unit/run
tests_unit_run_SOURCES = $(unit_sources)
tests_unit_run_LDFLAGS = -no-install
tests_unit_run_LDADD = $(CORE_LIBS) $(CRITERION_LIBS) $(GIT2_LIBS) $(EXPAT_LIBS)
endif
