#include "core/sandbox/go_cache.h"

#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include <sequant/kit/call.h>
#include <sequant/kit/file.h>
#include <sequant/kit/proc.h>

#include "core/os/stop.h"
#include "core/sandbox/mirror.h"

enum {
    HASH_LENGTH = 64,
    ENTRY_BYTES = 1024,
    SECONDS = 30,
    LIST_SECONDS = 3600,
    LIST_BYTES = 1 << 22
};

typedef struct seeding {
    sq_pool *pool;
    const char *module; /* ours: no project's code is read */
    const char *from, *to;
} seeding;

static bool run_go(const seeding *self, const char *const *argv, sq_output *output)
{
    sq_proc go = {.argv = argv,
                  .folder = self->module,
                  .env = SQ_STRINGS("GOTOOLCHAIN=local", "GOWORK=off", "GOPROXY=off",
                                    "GODEBUG=gocachehash=1,goindex=0"),
                  .timeout_seconds = SECONDS};
    return sq_proc_run(self->pool, &go, output, NULL) == 0 && output->code == 0;
}

/* A package that imports all of the library. */
static bool write_module(const seeding *self)
{
    sq_pool *pool = self->pool;
    sq_output listed;
    if (!run_go(self,
                SQ_STRINGS("go", "list", "-f", "{{if .GoFiles}}{{.ImportPath}}{{end}}", "std"),
                &listed))
        return false;
    sq_buf code = sq_buf_new(pool);
    sq_buf_add(&code, "package seed\n");
    for (const char **name = sq_split(pool, listed.out.data, "\n").items; *name; name++)
        if (!sq_contains(*name, "internal") && !sq_starts(*name, "vendor/"))
            sq_buf_fmt(&code, "import _ \"%s\"\n", *name);
    return sq_file_append(sq_path(pool, self->module, "go.mod"), "module seed\n", NULL) == 0 &&
           sq_file_append(sq_path(pool, self->module, "seed_test.go"), code.data, NULL) == 0;
}

static bool is_hash(const char *word)
{
    return strlen(word) == HASH_LENGTH && strspn(word, "0123456789abcdef") == HASH_LENGTH;
}

static bool copy_file(const seeding *self, const char *name)
{
    const char *from = sq_path(self->pool, self->from, name);
    const char *to = sq_path(self->pool, self->to, name);
    return sq_is_file(from) && sq_dir_make(sq_path_parent(self->pool, to), NULL) == 0 &&
           sq_mirror_file(from, to, NULL) == 0;
}

/* An action's file reads "v1 ACTION OUTPUT SIZE TIME". */
static void copy_action(const seeding *self, const char *action)
{
    sq_pool *pool = self->pool;
    const char *name = sq_fmt(pool, "%.2s/%s-a", action, action);
    if (!copy_file(self, name))
        return;
    const char *text = sq_file_text(pool, sq_path(pool, self->to, name), ENTRY_BYTES, NULL);
    sq_list words = sq_split(pool, text ? text : "", " ");
    if (words.len > 2 && is_hash(words.items[2]))
        copy_file(self, sq_fmt(pool, "%.2s/%s-d", words.items[2], words.items[2]));
}

/* With -n Go builds nothing, and with gocachehash it names each action that it looks up. */
static void add_actions_of(sq_buf *actions, const seeding *self, const char *verb)
{
    sq_output output;
    const char *script =
        "go \"$0\" -n . 2>&1 | grep -e '^HASH subkey' -e '^HASH.[bv].*]: [0-9a-f]*$'";
    if (!run_go(self, SQ_STRINGS("sh", "-c", script, verb), &output))
        return;
    for (const char **line = sq_split(self->pool, output.out.data, "\n").items; *line; line++)
        if (strrchr(*line, ' ') && is_hash(strrchr(*line, ' ') + 1))
            sq_buf_fmt(actions, "%s\n", strrchr(*line, ' ') + 1);
}

/* Asking Go takes seconds, and an issue makes four homes. A stale list only leaves Go more to do.
 */
static const char *library_actions(const seeding *self, const char *note)
{
    struct stat status;
    if (stat(note, &status) == 0 && time(NULL) - status.st_mtime < LIST_SECONDS)
        return sq_or(sq_file_text(self->pool, note, LIST_BYTES, NULL), "");
    sq_buf actions = sq_buf_new(self->pool);
    if (!write_module(self))
        return "";
    add_actions_of(&actions, self, "test");
    add_actions_of(&actions, self, "vet");
    if (actions.len && !sq_stop_requested())
        sq_file_write_text(note, actions.data, NULL);
    return actions.data;
}

static const char *users_cache(const seeding *self)
{
    sq_output output;
    if (sq_dir_make(self->module, NULL) < 0 ||
        !run_go(self, SQ_STRINGS("go", "env", "GOCACHE"), &output))
        return NULL;
    const char *cache = sq_trim(self->pool, output.out.data);
    return *cache == '/' && sq_is_dir(cache) ? cache : NULL;
}

void sq_go_cache_seed(const sq_guest *guest)
{
    sq_pool *pool = guest->pool;
    seeding self = {.pool = pool,
                    .module = sq_path(pool, guest->scratch, "go"),
                    .to = sq_path(pool, guest->home, ".cache/go-build")};
    bool is_go = sq_exists(sq_path(pool, guest->folder, "go.mod")) ||
                 sq_exists(sq_path(pool, guest->folder, "go.work"));
    sq_list passed = sq_setting_list(pool, guest->sandbox->host, "sandbox.variables");
    if (!is_go || sq_exists(self.to) || sq_among("GOCACHE", passed.items) ||
        !(self.from = users_cache(&self)))
        return;
    const char *note = sq_path(pool, guest->sandbox->homes, "go-actions");
    for (const char **action = sq_split(pool, library_actions(&self, note), "\n").items; *action;
         action++)
        if (is_hash(*action))
            copy_action(&self, *action);
}
