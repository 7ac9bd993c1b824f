/* Files and folders. Errors name the path; a missing one is SQ_ENOTFOUND. */
#ifndef SEQUANT_KIT_FILE_H
#define SEQUANT_KIT_FILE_H

#include <sequant/kit/str.h>

#ifdef __APPLE__ /* its own names for the times of a struct stat */
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif

/* `name` in `folder`; an absolute `name` stands alone. */
SQ_NEVER_NULL char *sq_path(sq_pool *pool, const char *folder, const char *name);
SQ_NEVER_NULL char *sq_path_parent(sq_pool *pool, const char *path);
SQ_NEVER_NULL const char *sq_path_name(const char *path);
/* With links resolved; NULL if it does not exist. */
char *sq_path_real(sq_pool *pool, const char *path);
/* Whether it is relative and has no ".." in it, so that it stays inside its folder. */
bool sq_path_is_inside(const char *path);
/* Whether `path`, as it is written, is `folder` or lies in it. */
bool sq_path_within(const char *path, const char *folder);
/* The absolute path of a program, looked up in PATH unless it has a slash; else NULL. */
char *sq_path_which(sq_pool *pool, const char *program);

bool sq_exists(const char *path); /* a dangling link counts */
bool sq_is_file(const char *path);
bool sq_is_dir(const char *path);

/* Appends the file to `out`. One of more than `limit` bytes is refused. */
int sq_file_read(sq_buf *out, const char *path, size_t limit, sq_error *err);
/* A file that a person wrote, through sq_text_decode. */
char *sq_file_text(sq_pool *pool, const char *path, size_t limit, sq_error *err);
/* Replaces the file whole or not at all, keeping its mode and making its folders. A link at
 * `path` is replaced, not followed. */
int sq_file_write(const char *path, const char *data, size_t length, sq_error *err);
int sq_file_write_text(const char *path, const char *text, sq_error *err);
/* Adds to the end in one write, making the file and its folders. */
int sq_file_append(const char *path, const char *text, sq_error *err);
int sq_file_copy(const char *from, const char *to, sq_error *err); /* with its mode */
/* Writes it all, or returns -1 with errno set. */
int sq_fd_write(int fd, const char *data, size_t length);
/* Closes `*fd` if it is open, and sets it to -1. */
void sq_fd_close(int *fd);

int sq_dir_make(const char *path, sq_error *err); /* with its parents */
/* The names in a folder, sorted; none if it cannot be read. */
sq_list sq_dir_list(sq_pool *pool, const char *path);
/* Removes a file or a whole folder, never following a link. A missing one is no error. */
int sq_remove(const char *path, sq_error *err);
/* A new private folder under TMPDIR, which is removed when the pool is freed. */
char *sq_dir_temp(sq_pool *pool, const char *purpose, sq_error *err);
/* Removes such folders whose makers were killed. */
void sq_dir_temp_sweep(void);

/* Takes an exclusive lock that dies with the process, making the file if need be. Returns the
 * descriptor, to be closed to let go. Without `wait`, a held lock is SQ_EBUSY; with it, a signal
 * gives SQ_ESTOPPED. */
int sq_file_lock(const char *path, bool wait, sq_error *err);

#endif
