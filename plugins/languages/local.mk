include plugins/languages/c/local.mk
include plugins/languages/cpp/local.mk
include plugins/languages/csharp/local.mk
include plugins/languages/go/local.mk
include plugins/languages/java/local.mk
include plugins/languages/javascript/local.mk
include plugins/languages/php/local.mk
include plugins/languages/python/local.mk
include plugins/languages/ruby/local.mk
include plugins/languages/rust/local.mk
include plugins/languages/shell/local.mk
include plugins/languages/typescript/local.mk

# A grammar is generated code, and nearly all tables. It is compiled with the same few flags in
# every build, whatever CFLAGS says, so that a compiler cache has to see it only once.
GRAMMAR_CFLAGS = -std=c11 -O1 -w -fPIC -fvisibility=hidden -DTREE_SITTER_HIDE_SYMBOLS
parsers/%.o: $(GRAMMARS)/%.c
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(CC) $(GRAMMAR_CFLAGS) -I$(<D) -c -o $@ $<

# The grammar's objects among a plugin's dependencies, hidden from libtool, which would warn.
to_linker = -Wl,
GRAMMAR_LIBS = $(addprefix $(to_linker),$(filter parsers/%.o,$^)) $(TREE_SITTER_LIBS)
