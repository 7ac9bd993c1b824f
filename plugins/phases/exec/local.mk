phase_LTLIBRARIES += plugins/phases/exec/exec.la
plugins_phases_exec_exec_la_SOURCES = \
	plugins/phases/exec/exec.c
embedded += plugins/phases/exec/prompt.md
