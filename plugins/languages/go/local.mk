language_LTLIBRARIES += plugins/languages/go/go.la
embedded += plugins/languages/go/outline.scm
embedded += plugins/languages/go/harness.scm
embedded += plugins/languages/go/sites.scm
embedded += plugins/languages/go/gates.scm
embedded += plugins/languages/go/helper.txt
go_grammar = parsers/go/src/parser.o
plugins_languages_go_go_la_DEPENDENCIES = $(go_grammar)
plugins_languages_go_go_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_go_go_la_SOURCES = \
	plugins/languages/go/go.c \
	plugins/languages/go/probes.c \
	plugins/languages/go/probes.h
