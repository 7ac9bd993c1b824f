language_LTLIBRARIES += plugins/languages/ruby/ruby.la
embedded += plugins/languages/ruby/outline.scm
embedded += plugins/languages/ruby/harness.scm
embedded += plugins/languages/ruby/sites.scm
embedded += plugins/languages/ruby/gates.scm
embedded += plugins/languages/ruby/helper.txt
ruby_grammar = parsers/ruby/src/parser.o parsers/ruby/src/scanner.o
plugins_languages_ruby_ruby_la_DEPENDENCIES = $(ruby_grammar)
plugins_languages_ruby_ruby_la_LIBADD = $(GRAMMAR_LIBS)
plugins_languages_ruby_ruby_la_SOURCES = \
	plugins/languages/ruby/probes.c \
	plugins/languages/ruby/probes.h \
	plugins/languages/ruby/ruby.c
