language_LTLIBRARIES += plugins/languages/cpp/cpp.la
embedded += plugins/languages/cpp/outline.scm
embedded += plugins/languages/cpp/sites.scm
embedded += plugins/languages/cpp/gates.scm
cpp_grammar = parsers/cpp/src/parser.o parsers/cpp/src/scanner.o
plugins_languages_cpp_cpp_la_DEPENDENCIES = $(cpp_grammar)
plugins_languages_cpp_cpp_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_cpp_cpp_la_SOURCES = plugins/languages/cpp/cpp.c
