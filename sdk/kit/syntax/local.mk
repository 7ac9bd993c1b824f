# An archive beside the kit, so that only the plugins that read source code load tree-sitter.
lib_LIBRARIES += libsequant-syntax.a
pkgconfig_DATA += sequant-syntax.pc
libsequant_syntax_a_SOURCES =
libsequant_syntax_a_SOURCES += sdk/kit/syntax/placeholder.c
# A plugin adds this to its LIBADD, and libsequant-syntax.a to its DEPENDENCIES.
SYNTAX_LIBS = -L$(builddir) -lsequant-syntax $(TREE_SITTER_LIBS)
