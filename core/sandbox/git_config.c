#include "core/sandbox/git_config.h"

#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/secrets.h>

#include "core/sandbox/files.h"
#include "core/sandbox/home.h"
#include "core/sandbox/needs.h"

static const char shown[] =
    "user.name user.email author.* committer.* init.defaultbranch i18n.* index.* apply.* status.* "
    "core.* !core.bare !core.worktree !core.fsmonitor !core.sshcommand !core.askpass !core.editor "
    "!core.pager !core.gitproxy !core.alternaterefs* "
    "extensions.objectformat extensions.partialclone "
    "filter.* diff.* merge.* lfs.* !lfs.storage hook.* submodule.* protocol.* safe.* "
    "remote.* branch.*.remote branch.*.merge url.* "
    "http.sslcainfo http.sslcapath http.sslverify http.proxy http.version";
static const char logins[] = "credential.* http.* core.sshcommand";
static const char *const name_files[] = {"core.excludesfile", "core.attributesfile",
                                         "core.hookspath",    "http.sslcainfo",
                                         "http.sslcapath",    NULL};

typedef struct sq_git_config {
    const char *folder;
    sq_list records; /* a scope, then "KEY\nVALUE", and so on */
} sq_git_config;

static void add_quoted(sq_buf *text, const char *value, size_t length)
{
    sq_buf_add_char(text, '"');
    for (size_t i = 0; i < length; i++) {
        if (strchr("\"\\\n", value[i]))
            sq_buf_add_char(text, '\\');
        sq_buf_add_char(text, (char)(value[i] == '\n' ? 'n' : value[i]));
    }
    sq_buf_add_char(text, '"');
}

void sq_git_config_add(sq_buf *text, const char *key, const char *value)
{
    const char *first = strchr(key, '.'), *last = strrchr(key, '.');
    sq_buf_fmt(text, "[%.*s%s", (int)(first - key), key, first == last ? "" : " ");
    if (first != last)
        add_quoted(text, first + 1, (size_t)(last - first - 1));
    sq_buf_fmt(text, "]\n\t%s = ", last + 1);
    add_quoted(text, value, strlen(value));
    sq_buf_add_char(text, '\n');
}

static const sq_list *read_records(sq_sandbox *sandbox, const char *folder)
{
    sq_git_config *config = sandbox->git_config;
    bool serves =
        config && (sq_eq(config->folder, folder) || sq_eq(folder, sandbox->repo->checkout));
    if (serves)
        return &config->records;
    config = sandbox->git_config = sq_alloc(sandbox->pool, sizeof *config);
    config->folder = sq_dup(sandbox->pool, folder);
    sq_output output;
    /* That variable sends our own git's hooks into the sandbox. */
    sq_proc git = {.argv = SQ_STRINGS("config", "--list", "-z", "--show-scope"),
                   .folder = folder,
                   .env = SQ_STRINGS("GIT_CONFIG_PARAMETERS")};
    sq_git_run(sandbox->pool, &git, &output, NULL);
    config->records = sq_records(sandbox->pool, &output.out);
    return &config->records;
}

/* Shows the file that the value names, and returns its path as the guest must write it. */
static const char *show_file(sq_guest *guest, const char *value)
{
    if (*value != '/' && *value != '~')
        return value;
    const char *path = sq_expand_paths(guest->pool, guest->sandbox, SQ_STRINGS(value)).items[0];
    sq_view_show(&guest->view, path);
    return path ? path : value;
}

/* Hook managers write the full path of their program into the hook, often one in the checkout. */
static void show_programs_in(sq_guest *guest, const char *script)
{
    sq_list words = sq_split(guest->pool, script, " \t\n\"'=;()");
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i];
        const char *path =
            *word == '/' || sq_starts(word, "~/") || sq_starts(word, "$HOME/")
                ? sq_expand_paths(guest->pool, guest->sandbox, SQ_STRINGS(word)).items[0]
                : NULL;
        if (path && sq_is_file(path) && access(path, X_OK) == 0)
            sq_files_show_program(guest, path);
    }
}

/* Only for hooks of the user's own, which no guest can write. */
static void show_hooks(sq_guest *guest, const char *folder)
{
    sq_list names = sq_dir_list(guest->pool, folder);
    for (size_t i = 0; i < names.len && !sq_view_is_planted(&guest->view, folder); i++) {
        const char *script =
            sq_ends(names.items[i], ".sample")
                ? NULL
                : sq_file_text(guest->pool, sq_path(guest->pool, folder, names.items[i]), 1 << 16,
                               NULL);
        if (script)
            show_programs_in(guest, script);
    }
}

/* Git passes over a filter that fails. One that encrypts would, for want of the user's key. */
static void require_filter(sq_buf *first, sq_buf *last, const char *key)
{
    const char *name = sq_dup_n(first->pool, key, (size_t)(strrchr(key, '.') - key));
    sq_git_config_add(first, sq_fmt(first->pool, "%s.smudge", name), "cat");
    sq_git_config_add(last, sq_fmt(first->pool, "%s.required", name), "true");
}

const char *sq_git_config_give(sq_guest *guest, const char *folder)
{
    sq_pool *pool = guest->pool;
    const sq_list *records = read_records(guest->sandbox, folder);
    bool has_logins = sq_guest_has_git_logins(guest);
    sq_list allowed = sq_split(pool, sq_fmt(pool, "%s %s", shown, has_logins ? logins : ""), " ");
    sq_buf users = sq_buf_new(pool), local = sq_buf_new(pool);
    sq_buf first = sq_buf_new(pool), last = sq_buf_new(pool);
    bool runs_hooks = guest->asked.kind == SQ_GUEST_HOOK || guest->asked.kind == SQ_GUEST_AGENT;
    if (runs_hooks)
        show_hooks(guest, sq_path(pool, guest->sandbox->repo->git_dir, "hooks"));
    for (size_t i = 0; i + 1 < records->len; i += 2) {
        const char *entry = records->items[i + 1], *newline = strchr(entry, '\n');
        const char *key = sq_dup_n(pool, entry, strcspn(entry, "\n"));
        const char *value = newline ? newline + 1 : "true";
        if (!sq_needs_match(&allowed, key) ||
            (!has_logins && sq_secret_is_name(strrchr(key, '.') + 1)))
            continue;
        if (sq_among(key, name_files))
            value = show_file(guest, value);
        if (sq_starts(key, "filter.") && sq_ends(key, ".clean") && *value)
            require_filter(&first, &last, key);
        if (runs_hooks && sq_starts(key, "hook."))
            show_programs_in(guest, value);
        if (runs_hooks && sq_eq(key, "core.hookspath") && *value == '/')
            show_hooks(guest, value);
        /* Sequant has updated them, and a guest cannot write their git folders. */
        if (sq_starts(key, "submodule.") && sq_ends(key, ".url"))
            sq_git_config_add(
                &last, sq_fmt(pool, "%.*supdate", (int)(strlen(key) - strlen("url")), key), "none");
        bool is_local = sq_among(records->items[i], SQ_STRINGS("local", "worktree"));
        sq_git_config_add(is_local ? &local : &users, has_logins ? key : sq_secret_strip(pool, key),
                          has_logins ? value : sq_secret_strip(pool, value));
    }
    if (guest->asked.in_copy) /* it may call Sequant, and has no private repository to say this */
        sq_git_config_add(&users, "sequant.store", guest->sandbox->repo->store);
    sq_home_place(guest, (sq_placement){.place = ".gitconfig",
                                        .text = sq_fmt(pool, "%s%s", first.data, users.data)});
    return sq_fmt(pool, "%s%s", local.data, last.data);
}
