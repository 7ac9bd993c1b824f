if PHASE_TESTGEN
phase_LTLIBRARIES += plugins/phases/testgen/testgen.la
endif
plugins_phases_testgen_testgen_la_LIBADD = $(SYNTAX_LIBS)
plugins_phases_testgen_testgen_la_DEPENDENCIES = libsequant-syntax.a
plugins_phases_testgen_testgen_la_SOURCES = \
	plugins/phases/testgen/testgen.c
embedded += plugins/phases/testgen/prompt.md
