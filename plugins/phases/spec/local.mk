phase_LTLIBRARIES += plugins/phases/spec/spec.la
plugins_phases_spec_spec_la_SOURCES = \
	plugins/phases/spec/comment.c \
	plugins/phases/spec/scope.c \
	plugins/phases/spec/spec.c \
	plugins/phases/spec/spec.h
embedded += plugins/phases/spec/prompt.md
embedded += plugins/phases/spec/tie.md
