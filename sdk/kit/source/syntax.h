/* What the files of this folder share: a language's row, and moving about in its code. */
#ifndef SQ_KIT_SOURCE_SYNTAX_H
#define SQ_KIT_SOURCE_SYNTAX_H

#include <sequant/kit/tokenizer.h>

enum sq_lexical {
    SQ_SYNTAX_BLOCK_COMMENTS = 1 << 0,
    SQ_SYNTAX_NESTED_COMMENTS = 1 << 1,
    SQ_SYNTAX_TRIPLE_QUOTES = 1 << 2,
    SQ_SYNTAX_LONG_STRINGS = 1 << 3,  /* an ordinary string may span lines */
    SQ_SYNTAX_RAW_BACKTICKS = 1 << 4, /* Go */
    SQ_SYNTAX_SCRIPT = 1 << 5,        /* JavaScript's templates and regular expressions */
    SQ_SYNTAX_RUST = 1 << 6,          /* r#""# and lifetimes */
    SQ_SYNTAX_C = 1 << 7,             /* R"()", 1'000 and the preprocessor */
    SQ_SYNTAX_SHELL = 1 << 8,         /* here-documents, and # only at the start of a word */
    SQ_SYNTAX_TYPES = 1 << 9,         /* TypeScript, whose types can look like functions */
    SQ_SYNTAX_LINES = 1 << 10,        /* a newline ends a statement */
    SQ_SYNTAX_INDENTS = 1 << 11,      /* and indentation makes blocks */
    SQ_SYNTAX_RUNS_AS_READ = 1 << 12, /* the end of a file may never be parsed */
};

/* Offsets into the text. */
typedef struct sq_function {
    const char *name;
    size_t start, end;
    size_t entry;       /* where a first statement would go */
    const char *before; /* optional: what must be put around that statement */
    const char *after;
    const char *abort; /* optional: in place of the language's own */
} sq_function;

typedef struct sq_functions {
    sq_pool *pool;
    const sq_lexicon *language;
    const char *code; /* the text, with comments and strings blanked */
    sq_function *items;
    size_t len, capacity;
} sq_functions;

struct sq_lexicon {
    const char *name;
    const char *extensions;   /* between spaces */
    const char *interpreters; /* the same, without version numbers */
    const char *comment;
    unsigned syntax;                   /* enum sq_syntax */
    void (*find)(sq_functions *found); /* optional */
    const char *keyword;               /* that starts a function, for `find` */
    const char *abort;                 /* a statement that no test can catch */
};

void sq_find_after_keyword(sq_functions *found);
void sq_find_like_c(sq_functions *found);
void sq_find_indented(sq_functions *found);
void sq_find_in_shell(sq_functions *found);
void sq_find_in_script(sq_functions *found);

sq_functions sq_functions_of(sq_pool *pool, const sq_lexicon *language, const char *text);
/* Adds one whose name is the word at `name` and whose body opens at `brace`. */
SQ_NEVER_NULL sq_function *sq_functions_add(sq_functions *found, size_t name, size_t brace);

/* One of enum sq_blank for each byte of `text`. */
SQ_NEVER_NULL unsigned char *sq_source_scan(sq_pool *pool, const sq_lexicon *language,
                                            const char *text);

/* These take code whose comments and strings are blanked, and return offsets. */
bool sq_code_is_word(char c);
size_t sq_code_skip_space(const char *code, size_t at);
size_t sq_code_skip_word(const char *code, size_t at);
/* Just past the bracket that closes the one at `at`; the end of the code if none does. */
size_t sq_code_skip_group(const char *code, size_t at);
/* Just past the last character before `at` that is not white space; 0 if there is none. */
size_t sq_code_back_space(const char *code, size_t at);
size_t sq_code_back_word(const char *code, size_t at);
size_t sq_code_line_start(const char *code, size_t at);
size_t sq_code_line_end(const char *code, size_t at); /* at its newline */
/* Whether the whole word at `at` is one of the space-separated `words`. */
bool sq_code_word_in(const char *code, size_t at, const char *words);
/* The same for the word that precedes `at`. */
bool sq_code_follows(const char *code, size_t at, const char *words);

#endif
