# `sequant plugins check` loads this for a language, so that the core need not link tree-sitter.
extension_LTLIBRARIES += lib/grammar/grammar-check.la
lib_grammar_grammar_check_la_SOURCES = lib/grammar/check.c lib/grammar/check.h
lib_grammar_grammar_check_la_LIBADD = $(TREE_SITTER_LIBS)
