/* The change, as the gates read it. Lines count from 1. */
#ifndef GATES_CHANGE_H
#define GATES_CHANGE_H

#include <sequant/kit/diff.h>
#include <sequant/kit/job.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/syntax.h>

/* A file of code that was added or edited, at head. */
typedef struct source {
    const char *path;
    const sq_diff_file *diff;
    sq_file_kind kind;
    const char *text;
    sq_syntax *syntax; /* NULL if no language has the file */
    const char *code;  /* the text, with spaces for its comments if they are known */
    int line_count;
    size_t *starts;     /* the offset of each line */
    const char **lines; /* one that is too long to be a person's work is empty */
    bool *is_new;       /* for each line: added, and not merely moved or indented */
} source;

struct change {
    const char *git_dir, *base, *head;
    sq_diff diff;
    sq_parser *parser;
    source *sources; /* without what is vendored or generated */
    size_t source_count;
    sq_list too_large; /* the paths of code that a language has, and that could not be parsed */
};

int change_load(struct change *out, sq_pool *pool, const sq_phase_job *job, sq_parser *parser,
                sq_error *err);
/* A file's text at a commit, or NULL if it is not there. */
const char *change_read(const struct change *change, sq_pool *pool, const char *commit,
                        const char *path);

/* `names` is a list of languages, such as "go rust". */
bool source_is(const source *file, const char *names);
bool source_in_test(const source *file, size_t offset);
/* Whether a line of the range is new, or lines were removed from inside it. */
bool source_changed(const source *file, int first, int last);

/* A file's name up to its first dot. */
char *path_stem(sq_pool *pool, const char *path);
/* Whether `word` is in `text` with no letter, digit or underscore touching it. */
bool has_word(const char *text, const char *word);

#endif
