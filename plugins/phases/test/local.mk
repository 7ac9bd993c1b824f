if PHASE_TEST
phase_LTLIBRARIES += plugins/phases/test/test.la
endif
plugins_phases_test_test_la_SOURCES = \
	plugins/phases/test/browser.c \
	plugins/phases/test/server.c \
	plugins/phases/test/test.c \
	plugins/phases/test/test.h
embedded += plugins/phases/test/prompt.md
