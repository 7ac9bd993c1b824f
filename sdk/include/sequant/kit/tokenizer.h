/* Reading and altering source text, by its tokens and not by a full parser. Text that does not
 * parse gives a poor result, never an error. Lines count from 1. */
#ifndef SEQUANT_KIT_TOKENIZER_H
#define SEQUANT_KIT_TOKENIZER_H

#include <sequant/kit/paths.h>

typedef struct sq_lexicon sq_lexicon;

/* By extension, or by the "#!" line of `text` (optional). NULL if it is none that we know. */
const sq_lexicon *sq_language_of(const char *path, const char *text);
/* javascript, typescript, python, go, rust, java, c (with C++), shell, kotlin, csharp, swift,
 * ruby, php, perl or lua. */
SQ_NEVER_NULL const char *sq_language_name(const sq_lexicon *language);
/* What starts a comment that runs to the end of its line. */
SQ_NEVER_NULL const char *sq_language_comment(const sq_lexicon *language);

enum sq_blank {
    SQ_BLANK_COMMENTS = 1 << 0,
    SQ_BLANK_STRINGS = 1 << 1, /* what is between the quotes; regular expressions too */
    SQ_BLANK_CODE = 1 << 2,    /* all else, with the quotes and what a template's ${} holds */
};

/* A copy with spaces in place of those parts. Every offset and line stays where it was. */
SQ_NEVER_NULL char *sq_source_blank(sq_pool *pool, const sq_lexicon *language, const char *text,
                                    unsigned parts);
/* Whether two texts differ only in comments, layout and Python's docstrings. */
bool sq_source_same(const sq_lexicon *language, const char *a, const char *b);

/* The named functions and methods that have a body: [{name, line, endLine}]. */
SQ_NEVER_NULL sq_json *sq_source_functions(sq_pool *pool, const sq_lexicon *language,
                                           const char *text);

/* `text` with a line that no parser of the language accepts. */
SQ_NEVER_NULL char *sq_source_poison(sq_pool *pool, const sq_lexicon *language, const char *text);
/* `after`, with each function that `before` (NULL for a new file) lacks ending the process on
 * entry. It still compiles, and tests inside it are left alone. Their names are added to `names`
 * (optional). NULL if there is no such function. */
char *sq_source_gut(sq_pool *pool, const sq_lexicon *language, const char *before,
                    const char *after, sq_list *names);
/* The same for the functions that start on these lines. */
char *sq_source_gut_at(sq_pool *pool, const sq_lexicon *language, const char *text,
                       const int *lines, size_t count);
/* The same, but they return at once: nothing, or with `truthy` a word that means nothing. NULL too
 * in a language whose functions cannot return just anything. */
char *sq_source_numb_at(sq_pool *pool, const sq_lexicon *language, const char *text,
                        const int *lines, size_t count, bool truthy);

/* Whether a failed command's output says that a name, module or file does not exist. Those that it
 * spells out are added to `names` (optional). Pass the messages of failed tests too. */
bool sq_output_lacks_name(sq_pool *pool, const char *output, sq_list *names);

/* Small faults for one line of `text` that should still compile, the most telling first:
 * [{line: what stands in its place, without a newline, what: such as "== to !="}]. */
SQ_NEVER_NULL sq_json *sq_source_mutations(sq_pool *pool, const sq_lexicon *language,
                                           const char *text, int line);

#endif
