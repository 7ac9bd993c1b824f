/* The change, as the gates read it. Lines count from 1. */
#ifndef GATES_CHANGE_H
#define GATES_CHANGE_H

#include <sequant/kit/diff.h>
#include <sequant/kit/job.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/tokenizer.h>

/* A file's text, or a copy with some parts blanked. Offsets are the same in each. */
typedef struct view {
    const char *all;
    const char **lines; /* from 1; a line that is too long to be a person's work is empty */
} view;

/* A file that was added or edited, at head. */
typedef struct source {
    const char *path;
    const sq_diff_file *diff;
    sq_file_kind kind;
    const sq_lexicon *language;
    view text;
    view plain; /* without comments */
    view code;  /* without comments and the contents of strings */
    int line_count;
    size_t *starts; /* the offset of each line */
    bool *is_new;   /* for each line: added, and not merely moved or indented */
    int tests_from; /* its first line that belongs to tests; past the end if none does */
    int tests_to;
} source;

struct change {
    const char *git_dir, *base, *head;
    sq_diff diff;
    source *sources; /* code in a known language, without what is vendored or generated */
    size_t source_count;
    sq_list too_large; /* the paths of such code that was not read */
};

int change_load(struct change *out, sq_pool *pool, const sq_phase_job *job, sq_error *err);
/* A file's text at a commit, or NULL if it is not there. */
const char *change_read(const struct change *change, sq_pool *pool, const char *commit,
                        const char *path);

/* `names` is a list of languages with a space after each, such as "go rust "; NULL for all. */
bool source_is(const source *file, const char *names);
bool source_in_test(const source *file, int line);
bool source_in_string(const source *file, size_t offset);
/* Whether a line of the range is new, or lines were removed from inside it. */
bool source_changed(const source *file, int first, int last);
int source_line_at(const source *file, size_t offset);
/* The offset of the bracket that closes the one at `open`, or of the text's end. */
size_t source_closing(const source *file, size_t open);
/* Where the argument or expression that starts at `from` ends. */
size_t source_expression_end(const source *file, size_t from);
/* The last line of the indented block under the statement that starts on `line`. */
int source_block_end(const source *file, int line);
/* -1 for a line with no code. */
int source_indent(const source *file, int line);

/* A file's name up to its first dot. */
char *path_stem(sq_pool *pool, const char *path);
/* Whether `word` is in `text` with no letter, digit or underscore touching it. */
bool has_word(const char *text, const char *word);

#define SCRIPTS "javascript typescript "

#endif
