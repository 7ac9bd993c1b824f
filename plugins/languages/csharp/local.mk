language_LTLIBRARIES += plugins/languages/csharp/csharp.la
embedded += plugins/languages/csharp/outline.scm
embedded += plugins/languages/csharp/harness.scm
embedded += plugins/languages/csharp/sites.scm
embedded += plugins/languages/csharp/gates.scm
embedded += plugins/languages/csharp/helper.txt
csharp_grammar = parsers/c-sharp/src/parser.o parsers/c-sharp/src/scanner.o
plugins_languages_csharp_csharp_la_DEPENDENCIES = $(csharp_grammar)
plugins_languages_csharp_csharp_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_csharp_csharp_la_SOURCES = \
	plugins/languages/csharp/csharp.c \
	plugins/languages/csharp/probes.c \
	plugins/languages/csharp/probes.h
