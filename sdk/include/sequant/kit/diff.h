/* The change from one commit to another, line by line, read through the git program. */
#ifndef SEQUANT_KIT_DIFF_H
#define SEQUANT_KIT_DIFF_H

#include <sequant/checks.h>
#include <sequant/kit/str.h>

typedef struct sq_diff_line {
    int number;       /* from 1: in the new file for an added line, else in the old one */
    const char *text; /* without its LF or CRLF; not always UTF-8 */
} sq_diff_line;

typedef struct sq_diff_lines {
    sq_diff_line *items; /* in order */
    size_t len;
} sq_diff_lines;

/* Has no context lines. With a count of 0, `start` is the line before the place. */
typedef struct sq_diff_hunk {
    int old_start, old_count, new_start, new_count;
} sq_diff_hunk;

typedef struct sq_diff_file {
    char status;                 /* A(dded), M(odified), D(eleted), R(enamed) or T(ype changed) */
    const char *path;            /* the new one; for a deleted file, the old one */
    const char *old_path;        /* NULL for an added file */
    const char *blob, *old_blob; /* NULL where that side has no regular file */
    unsigned mode;               /* 0 for a deleted file */
    bool binary;                 /* it has no lines or hunks then */
    bool large;                  /* a side is over 16 MiB, and so it counts as binary */
    sq_diff_lines added, removed;
    sq_diff_hunk *hunks;
    size_t hunk_count;
} sq_diff_file;

typedef struct sq_diff {
    sq_diff_file *files;
    size_t len;
} sq_diff;

/* `folder` is any folder of the repository, such as job.gitDir; `base` and `head` name commits or
 * trees. Renames are found. No attribute or setting of the repository can hide a change. */
int sq_diff_load(sq_diff *out, sq_pool *pool, const char *folder, const char *base,
                 const char *head, sq_error *err);

const sq_diff_file *sq_diff_find(const sq_diff *diff, const char *path); /* or NULL */
/* The index of the first hunk that does not start before this line of the new file, or the old. */
size_t sq_diff_hunk_from(const sq_diff_file *file, int line, bool is_old);
/* Whether lines between `first` and `last` of the new file were removed, with none in their place.
 */
bool sq_diff_removes(const sq_diff_file *file, int first, int last);
/* Whether any line from `first` to `last` of the new file was added. */
bool sq_diff_adds(const sq_diff_file *file, int first, int last);
/* Either of the two. */
bool sq_diff_touches(const sq_diff_file *file, int first, int last);

/* The bytes of a blob, named by its id or as COMMIT:PATH. */
int sq_diff_blob(sq_buf *out, sq_pool *pool, const char *folder, const char *name, sq_error *err);

#endif
