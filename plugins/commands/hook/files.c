/* The guards of files: credentials are not read, and edits stay in the worktree. */
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>

#include "hook.h"
#include "setup/chat.h"
#include "util/file.h"

static const char *const credential_names[] = {".env",
                                               ".env.*",
                                               "*.pem",
                                               "*.key",
                                               "*.p12",
                                               "*.pfx",
                                               "id_rsa",
                                               "id_dsa",
                                               "id_ecdsa",
                                               "id_ed25519",
                                               ".netrc",
                                               ".pypirc",
                                               ".git-credentials",
                                               NULL};
static const char *const harmless_names[] = {"*.example",  "*.sample", "*.template",  "*.dist",
                                             "*.defaults", "*.pub",    "known_hosts", NULL};
static const char *const credentials_at_home[] = {".ssh",
                                                  ".aws",
                                                  ".gnupg",
                                                  ".azure",
                                                  ".config/gh",
                                                  ".config/gcloud",
                                                  ".config/tea",
                                                  ".kube/config",
                                                  ".npmrc",
                                                  ".docker/config.json",
                                                  ".cargo/credentials.toml",
                                                  ".claude/.credentials.json",
                                                  ".codex/auth.json",
                                                  ".local/share/opencode/auth.json",
                                                  NULL};

/* Nothing is below what does not exist, and only a link needs resolving. */
static void descend(sq_buf *path, size_t *existing, const char *name)
{
    bool may_exist = *existing == path->len;
    sq_buf_add_char(path, '/');
    sq_buf_add(path, name);
    struct stat status;
    if (!may_exist || lstat(path->data, &status) < 0)
        return;
    const char *real = S_ISLNK(status.st_mode) ? sq_path_real(path->pool, path->data) : NULL;
    if (real) {
        sq_buf_truncate(path, 0);
        sq_buf_add(path, real[1] ? real : "");
    }
    *existing = path->len;
}

const char *resolve_path(sq_pool *pool, const char *folder, const char *path)
{
    sq_list names = sq_split(pool, sq_path(pool, folder, path), "/");
    sq_buf resolved = sq_buf_new(pool);
    size_t existing = 0; /* its length, as far as it exists */
    for (size_t i = 0; i < names.len; i++) {
        if (sq_eq(names.items[i], "..")) {
            size_t length = resolved.len;
            while (length && resolved.data[--length] != '/')
                continue;
            sq_buf_truncate(&resolved, length);
            existing = existing < length ? existing : length;
        } else if (!sq_eq(names.items[i], ".")) {
            descend(&resolved, &existing, names.items[i]);
        }
    }
    return resolved.len ? resolved.data : "/";
}

static bool is_within(const char *path, const char *folder)
{
    return sq_starts(path, folder) && strchr("/", path[strlen(folder)]);
}

static bool is_at_home(sq_pool *pool, const char *path, const char *const *places)
{
    const char *home = sq_env("HOME") ? sq_path_real(pool, sq_env("HOME")) : NULL;
    for (; home && *places; places++)
        if (is_within(path, sq_path(pool, home, *places)))
            return true;
    return false;
}

static bool matches_any(const char *name, const char *const *patterns)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static bool is_credential(sq_pool *pool, const char *path)
{
    const char *name = sq_path_name(path);
    if (matches_any(name, harmless_names))
        return false;
    return (matches_any(name, credential_names) && !sq_is_dir(path)) ||
           fnmatch("/proc/*/environ", path, 0) == 0 || is_at_home(pool, path, credentials_at_home);
}

static const char *with_home(sq_pool *pool, const char *path)
{
    return sq_starts(path, "~/") && sq_env("HOME") ? sq_path(pool, sq_env("HOME"), path + 2) : path;
}

int guard_read(hook *h, const char *folder, const char *path)
{
    sq_pool *scratch = sq_pool_new(); /* a script may name very many */
    const char *full = sq_path(scratch, folder, with_home(scratch, path));
    bool is_secret =
        is_credential(scratch, full) || is_credential(scratch, resolve_path(scratch, "/", full));
    sq_pool_free(scratch);
    if (!is_secret)
        return 0;
    return hook_block(h, "%s may hold credentials. Ask the user for what you need from it.", path);
}

const char *find_worktree(const hook *h)
{
    const char *named = sq_env("SEQUANT_WORKTREE");
    named = named ? named : sq_chat_worktree(h->pool, sq_json_str(h->event, "session_id", NULL));
    if (named)
        return resolve_path(h->pool, h->folder, named);
    /* A chat that was opened in an issue's worktree. */
    static const char place[] = "/worktrees/feature/";
    const char *found = strstr(h->folder, place);
    if (!found)
        return NULL;
    const char *end = found + strlen(place) + strcspn(found + strlen(place), "/");
    const char *top = sq_dup_n(h->pool, h->folder, (size_t)(end - h->folder));
    return sq_is_file(sq_path(h->pool, top, ".git")) ? resolve_path(h->pool, "/", top) : NULL;
}

/* A temporary folder that holds the worktree holds the user's checkout too. */
static bool is_temporary(const hook *h, const char *path, const char *folder)
{
    const char *real = folder ? sq_path_real(h->pool, folder) : NULL;
    return real && is_within(path, real) && !is_within(h->worktree, real);
}

int guard_write(hook *h, const char *folder, const char *path)
{
    if (!h->worktree || sq_starts(path, "/dev/"))
        return 0;
    const char *full = resolve_path(h->pool, folder, with_home(h->pool, path));
    bool is_answer = sq_contains(full, SQ_CHAT_ANSWERS) && !sq_env("SEQUANT_WORKTREE");
    if (is_answer || is_within(full, h->worktree) || is_temporary(h, full, sq_env("TMPDIR")) ||
        is_temporary(h, full, "/tmp") ||
        is_at_home(h->pool, full, SQ_STRINGS(".claude/plans", ".claude/projects", ".cache")))
        return 0;
    return hook_block(h, "%s is outside this issue's worktree. Make the change in %s.%s", full,
                      h->worktree,
                      sq_env("SEQUANT_WORKTREE")
                          ? ""
                          : " If the user has dropped the phase, run: sequant phase --cancel");
}

static void free_matches(void *matches)
{
    globfree(matches);
}

/* To a program that we do not know, only a file that exists is a file, and not, say, a pattern. */
static int guard_argument(hook *h, const char *folder, const char *word, bool is_file)
{
    const char *path = sq_path(h->pool, folder, word);
    if (is_file || sq_exists(path))
        if (guard_read(h, folder, word) < 0)
            return -1;
    glob_t *matches = sq_alloc(h->pool, sizeof *matches);
    if (!strpbrk(word, "*?[") || strchr(word, ' ') || glob(path, GLOB_NOSORT, NULL, matches) != 0)
        return 0;
    sq_pool_defer(h->pool, free_matches, matches);
    for (size_t i = 0; i < matches->gl_pathc; i++)
        if (guard_read(h, folder, matches->gl_pathv[i]) < 0)
            return -1;
    return 0;
}

static int guard_arguments(hook *h, const shell_command *command)
{
    static const char *const readers[] = {"cat",    "head",    "tail",   "less", "more",
                                          "bat",    "nl",      "tac",    "od",   "xxd",
                                          "base64", "strings", "source", ".",    NULL};
    static const char *const searchers[] = {"grep", "egrep", "rg", "sed", "awk", "jq", NULL};
    /* These name a file, or use it, without showing what is in it. */
    static const char *const discreet[] = {"ls",     "test", "[",     "[[",    "stat", "echo",
                                           "printf", "find", "touch", "chmod", "rm",   "mkdir",
                                           "ssh",    "git",  "tee",   NULL};
    const char *program = command->program;
    if (sq_among(program, discreet))
        return 0;
    sq_list files =
        args_operands(h->pool, command->args, SQ_STRINGS("--env-file", "--exclude", "--glob"));
    bool searches = sq_among(program, searchers),
         copies = sq_among(program, SQ_STRINGS("cp", "mv"));
    for (size_t i = searches; i + copies < files.len; i++) {
        const char *word = files.items[i] + (files.items[i][0] == '@'); /* as curl spells it */
        if (guard_argument(h, command->folder, word, sq_among(program, readers)) < 0)
            return -1;
    }
    return 0;
}

static sq_list files_written(sq_pool *pool, const shell_command *command)
{
    const char *program = command->program;
    sq_list written = sq_list_new(pool);
    sq_list files = args_operands(pool, command->args, SQ_STRINGS("-m", "-S"));
    sq_list_add_all(&written, command->writes.items);
    if (sq_among(program, SQ_STRINGS("rm", "rmdir", "mv", "tee", "touch", "mkdir"))) {
        sq_list_add_all(&written, files.items);
    } else if (sq_among(program, SQ_STRINGS("cp", "ln", "install")) && files.len > 1) {
        sq_list_add(&written, files.items[files.len - 1]);
    } else if (sq_eq(program, "sed") && args_have(command->args, "i", SQ_STRINGS("--in-place"))) {
        /* Its script is among them, and is no file. */
        for (size_t i = 0; i < files.len; i++)
            if (sq_is_file(sq_path(pool, command->folder, files.items[i])))
                sq_list_add(&written, files.items[i]);
    }
    return written;
}

int guard_files(hook *h, const shell_command *command)
{
    for (size_t i = 0; i < command->reads.len; i++)
        if (guard_read(h, command->folder, command->reads.items[i]) < 0)
            return -1;
    if (sq_eq(command->program, "gh") && sq_eq(command->args[0], "auth") &&
        (sq_eq(command->args[1], "token") ||
         args_have(command->args, "t", SQ_STRINGS("--show-token"))))
        return hook_block(h, "that would print the forge's token.");
    sq_list written = files_written(h->pool, command);
    for (size_t i = 0; i < written.len; i++) {
        const char *path = written.items[i];
        bool known = !strchr(path, '$') && (path[0] == '/' || !command->folder_unknown);
        if (known && guard_write(h, command->folder, path) < 0)
            return -1;
    }
    return guard_arguments(h, command);
}
