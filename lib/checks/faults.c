/* What a run on a tree with probes is given, and what it leaves. */
#include <stdlib.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/stack.h>

#include "lib/checks/hooks.h"
#include "lib/checks/scratch.h"

/* Each process writes each id once, and a suite may start many. */
enum { RECORD_LIMIT = 64 << 20 };

static const char *record_path(const sq_runner *runner, sq_pool *pool)
{
    return sq_path(pool, runner->slot, "reports/reached");
}

int sq_faults_prepare(const sq_runner *runner, sq_list *env, int fault)
{
    const char *path = record_path(runner, env->pool);
    const sq_stack *const *stacks = sq_stacks_list(runner->host, runner->err);
    if (!stacks)
        return -1;
    sq_hooks_for_probes(env, stacks);
    sq_list_add(env, sq_fmt(env->pool, "SEQUANT_REACHED=%s", path));
    sq_list_add(env, sq_fmt(env->pool, "SEQUANT_FAULT=%d", fault));
    return sq_remove(path, runner->err) < 0 ? -1 : sq_file_write_text(path, "", runner->err);
}

sq_json *sq_faults_reached(const sq_runner *runner, sq_pool *pool)
{
    const char *path = record_path(runner, pool);
    const char *text = sq_is_file(path) ? sq_file_text(pool, path, RECORD_LIMIT, NULL) : NULL;
    sq_list lines = sq_split(pool, sq_or(text, ""), "\n");
    sq_list_sort(&lines); /* ids are all of one length */
    sq_json *ids = sq_json_new_arr(runner->pool);
    int64_t id;
    for (size_t i = 0; i < lines.len; i++)
        if ((!i || !sq_eq(lines.items[i], lines.items[i - 1])) && sq_parse_int(&id, lines.items[i]))
            sq_json_push(ids, sq_json_new_int(runner->pool, id));
    return ids;
}

/* The limit on data leaves alone the address space that Go, Java and Node only reserve. */
const char *sq_faults_cap(sq_pool *pool, const char *command)
{
    long kilobytes = sysconf(_SC_PHYS_PAGES) / 2 * (sysconf(_SC_PAGESIZE) / 1024);
    return sq_fmt(pool, "ulimit -d %ld 2>/dev/null; %s", kilobytes, command);
}
