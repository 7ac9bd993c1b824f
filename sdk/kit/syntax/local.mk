# An archive beside the kit, so that only the plugins that read source code load tree-sitter.
lib_LIBRARIES += libsequant-syntax.a
pkgconfig_DATA += sequant-syntax.pc
libsequant_syntax_a_SOURCES =
libsequant_syntax_a_SOURCES += sdk/kit/syntax/match.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/parse.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/parser.h
libsequant_syntax_a_SOURCES += sdk/kit/syntax/predicates.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/probes.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/query.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/sites.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/spans.c
libsequant_syntax_a_SOURCES += sdk/kit/syntax/tokens.c
# A plugin adds this to its LIBADD, and libsequant-syntax.a to its DEPENDENCIES.
SYNTAX_LIBS = -L$(builddir) -lsequant-syntax $(TREE_SITTER_LIBS)
