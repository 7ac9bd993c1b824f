language_LTLIBRARIES += plugins/languages/rust/rust.la
embedded += plugins/languages/rust/outline.scm
embedded += plugins/languages/rust/harness.scm
embedded += plugins/languages/rust/sites.scm
embedded += plugins/languages/rust/gates.scm
embedded += plugins/languages/rust/helper.txt
rust_grammar = parsers/rust/src/parser.o parsers/rust/src/scanner.o
plugins_languages_rust_rust_la_DEPENDENCIES = $(rust_grammar)
plugins_languages_rust_rust_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_rust_rust_la_SOURCES = \
	plugins/languages/rust/alter.c \
	plugins/languages/rust/context.c \
	plugins/languages/rust/probes.c \
	plugins/languages/rust/probes.h \
	plugins/languages/rust/rust.c
