/* The world as a fuzz target sees it. The linker sends every start of a program here (see
 * local.mk), and target_forges.c takes every HTTP request in the same way, so that nothing which an
 * input names is ever run or contacted. */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "fuzz.h"

const char *fuzz_settings;
bool (*fuzz_program)(const fuzz_input *in, const char *const *argv, sq_buf *out);

static const fuzz_input *current;
static sq_pool *lasting;
static const char *folder;

int stand_in_run(sq_pool *pool, const sq_proc *proc, sq_output *output,
                 sq_error *err) __asm__("__wrap_sq_proc_run");
pid_t stand_in_start(const sq_proc *proc, const int *fds, int count,
                     sq_error *err) __asm__("__wrap_sq_proc_start");
int stand_in_exec(void) __asm__("__wrap_execve");
int stand_in_connect(void) __asm__("__wrap_connect");
int stand_in_runner(void) __asm__("__wrap_sq_step_checkout");

int stand_in_run(sq_pool *pool, const sq_proc *proc, sq_output *output, sq_error *err)
{
    *output = (sq_output){.out = sq_buf_new(pool), .errors = sq_buf_new(pool)};
    if (fuzz_program && fuzz_program(current, proc->argv, &output->out))
        return 0;
    return sq_fail(err, SQ_EIO, "a fuzz target starts no program");
}

pid_t stand_in_start(const sq_proc *proc, const int *fds, int count, sq_error *err)
{
    (void)proc, (void)fds, (void)count;
    return sq_fail(err, SQ_EIO, "a fuzz target starts no program");
}

int stand_in_exec(void)
{
    fuzz_fail("programs start only through util/proc.h", __FILE__, __LINE__);
}

int stand_in_connect(void)
{
    fuzz_fail("servers are reached only through forge/http.h", __FILE__, __LINE__);
}

int stand_in_runner(void)
{
    fuzz_fail("no target runs a project's commands", __FILE__, __LINE__);
}

static void remove_folder(void)
{
    sq_pool_free(lasting);
}

const char *fuzz_folder(void)
{
    if (!lasting) {
        lasting = sq_pool_new();
        folder = sq_dir_temp(lasting, "fuzz", NULL);
        HOLDS(folder && setenv("HOME", folder, 1) == 0 && atexit(remove_folder) == 0);
    }
    return folder;
}

/* In place, since a rename costs more than most targets do. */
const char *fuzz_file(sq_pool *pool, const char *name, const char *data, size_t size)
{
    const char *path = sq_path(pool, fuzz_folder(), name);
    HOLDS(sq_dir_make(sq_path_parent(pool, path), NULL) == 0);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0700);
    HOLDS(fd >= 0 && sq_fd_write(fd, data, size) == 0 && ftruncate(fd, (off_t)size) == 0);
    close(fd);
    return path;
}

static void host_setting(const sq_host *host, const char *key, const sq_sink *value)
{
    (void)host;
    bool is_set = strstr(fuzz_settings, key);
    sq_json *all = is_set ? sq_json_parse(current->pool, fuzz_settings, NULL) : NULL;
    sq_json_write(value, sq_json_get(all, key));
}

static void host_emit(const sq_host *host, const char *event, const char *fields)
{
    (void)host, (void)event;
    HOLDS(fuzz_is_utf8(fields));
}

static int host_read(const sq_host *host, const char *name, const sq_sink *document, sq_error *err)
{
    (void)host;
    if (!sq_eq(name, "repo"))
        return sq_fail(err, SQ_ENOTFOUND, "a fuzz target has no %s", name);
    sq_json_write(document, sq_json_make(current->pool, "checkout:s remote:s", fuzz_folder(),
                                         "https://forge.invalid/owner/repo"));
    return 0;
}

static int host_wait(const sq_host *host, int milliseconds, sq_error *err)
{
    (void)host, (void)err;
    HOLDS(milliseconds >= 0);
    return 0;
}

const sq_host fuzz_host = {
    .size = sizeof(sq_host),
    .version = "0.0.0",
    .setting = host_setting,
    .emit = host_emit,
    .read = host_read,
    .wait = host_wait,
    .extension = fuzz_extension,
};

void fuzz_stand_ins_reset(const fuzz_input *in)
{
    current = in;
    fuzz_settings = "{}";
    fuzz_program = NULL;
}
