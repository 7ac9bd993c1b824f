/* The languages that we know. */
#include <string.h>

#include <sequant/kit/file.h>

#include "sdk/kit/source/syntax.h"

#define BRACES SQ_SYNTAX_BLOCK_COMMENTS
#define MODERN (BRACES | SQ_SYNTAX_NESTED_COMMENTS | SQ_SYNTAX_TRIPLE_QUOTES | SQ_SYNTAX_LINES)

/* An exception would satisfy a test that expects one, so each abort ends the process. Test runners
 * replace process.exit with a throw, hence the signal. */
static const sq_lexicon languages[] = {
    {"javascript", "js cjs mjs jsx", "node nodejs bun deno", "//", BRACES | SQ_SYNTAX_SCRIPT,
     sq_find_in_script, NULL, "globalThis.process.kill(globalThis.process.pid, 'SIGKILL')"},
    {"typescript", "ts cts mts tsx", "tsx ts-node", "//",
     BRACES | SQ_SYNTAX_SCRIPT | SQ_SYNTAX_TYPES, sq_find_in_script, NULL,
     "(globalThis as any).process.kill((globalThis as any).process.pid, 'SIGKILL')"},
    {"python", "py pyx", "python pypy", "#",
     SQ_SYNTAX_TRIPLE_QUOTES | SQ_SYNTAX_LINES | SQ_SYNTAX_INDENTS, sq_find_indented, "def",
     "__import__('os')._exit(70)"},
    {"go", "go", "", "//", BRACES | SQ_SYNTAX_RAW_BACKTICKS | SQ_SYNTAX_LINES,
     sq_find_after_keyword, "func", "if true { go func() { panic(70) }(); select {} }"},
    {"rust", "rs", "", "//",
     BRACES | SQ_SYNTAX_NESTED_COMMENTS | SQ_SYNTAX_LONG_STRINGS | SQ_SYNTAX_RUST,
     sq_find_after_keyword, "fn", "if true { extern crate std as s; s::process::exit(70) }"},
    {"java", "java", "", "//", BRACES | SQ_SYNTAX_TRIPLE_QUOTES, sq_find_like_c, NULL,
     "java.lang.Runtime.getRuntime().halt(70)"},
    {"c", "c h cc cpp cxx hh hpp hxx", "", "//", BRACES | SQ_SYNTAX_C, sq_find_like_c, NULL,
     "__builtin_trap()"},
    {"shell", "sh bash zsh ksh bats", "sh bash dash zsh ksh", "#",
     SQ_SYNTAX_SHELL | SQ_SYNTAX_LONG_STRINGS | SQ_SYNTAX_LINES | SQ_SYNTAX_RUNS_AS_READ,
     sq_find_in_shell, NULL, "exit 70"},
    {"kotlin", "kt", "", "//", MODERN, sq_find_after_keyword, "fun",
     "java.lang.Runtime.getRuntime().halt(70)"},
    {"swift", "swift", "", "//", MODERN, NULL, NULL, NULL},
    {"csharp", "cs", "", "//", BRACES | SQ_SYNTAX_TRIPLE_QUOTES, sq_find_like_c, NULL,
     "System.Environment.Exit(70)"},
    {"ruby", "rb", "ruby", "#", SQ_SYNTAX_LINES | SQ_SYNTAX_RUNS_AS_READ, sq_find_indented, "def",
     "Kernel.exit!(70)"},
    {"php", "php", "php", "//", BRACES | SQ_SYNTAX_LONG_STRINGS | SQ_SYNTAX_RUNS_AS_READ,
     sq_find_after_keyword, "function", "exit(70)"},
    {"perl", "pl pm", "perl", "#", SQ_SYNTAX_RUNS_AS_READ, sq_find_after_keyword, "sub",
     "CORE::exit(70)"},
    {"lua", "lua", "lua luajit", "--", 0, NULL, NULL, NULL},
};

static const sq_lexicon *of_interpreter(const char *text)
{
    const char *end = text + strcspn(text, "\r\n");
    for (const char *word = text + 2; word < end;) {
        size_t length = strcspn(word, "/ \t\r\n");
        size_t letters = length;
        while (letters && strchr("0123456789.", word[letters - 1]))
            letters--;
        for (size_t i = 0; word[length] != '/' && i < SQ_COUNT(languages); i++)
            if (sq_words_have(languages[i].interpreters, word, letters))
                return &languages[i];
        word += length + (word + length < end);
    }
    return NULL;
}

const sq_lexicon *sq_language_of(const char *path, const char *text)
{
    const char *dot = strrchr(sq_path_name(path), '.');
    for (size_t i = 0; dot && i < SQ_COUNT(languages); i++)
        if (sq_words_have(languages[i].extensions, dot + 1, strlen(dot + 1)))
            return &languages[i];
    return sq_starts(text, "#!") ? of_interpreter(text) : NULL;
}

const char *sq_language_name(const sq_lexicon *language)
{
    return language->name;
}

const char *sq_language_comment(const sq_lexicon *language)
{
    return language->comment;
}
