language_LTLIBRARIES += plugins/languages/typescript/typescript.la
embedded += plugins/languages/typescript/outline.scm
embedded += plugins/languages/typescript/harness.scm
embedded += plugins/languages/typescript/sites.scm
embedded += plugins/languages/typescript/gates.scm
embedded += plugins/languages/typescript/typed.scm
typescript_grammar = \
	parsers/typescript/typescript/src/parser.o \
	parsers/typescript/typescript/src/scanner.o \
	parsers/typescript/tsx/src/parser.o \
	parsers/typescript/tsx/src/scanner.o
plugins_languages_typescript_typescript_la_DEPENDENCIES = $(typescript_grammar)
plugins_languages_typescript_typescript_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_typescript_typescript_la_SOURCES = plugins/languages/typescript/typescript.c
