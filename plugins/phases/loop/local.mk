phase_LTLIBRARIES += plugins/phases/loop/loop.la
plugins_phases_loop_loop_la_SOURCES = \
	plugins/phases/loop/loop.c
embedded += plugins/phases/loop/prompt.md
