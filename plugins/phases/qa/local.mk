phase_LTLIBRARIES += plugins/phases/qa/qa.la
plugins_phases_qa_qa_la_LIBADD = $(SYNTAX_LIBS)
plugins_phases_qa_qa_la_DEPENDENCIES = libsequant-syntax.a
plugins_phases_qa_qa_la_SOURCES = \
	plugins/phases/qa/brief.c \
	plugins/phases/qa/counterexamples.c \
	plugins/phases/qa/follow_ups.c \
	plugins/phases/qa/preflight.c \
	plugins/phases/qa/qa.c \
	plugins/phases/qa/qa.h \
	plugins/phases/qa/review.c \
	plugins/phases/qa/trial.c
embedded += plugins/phases/qa/prompt.md
