/* The guest gets namespaces of its own, in which only its view is mounted. */
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/sandbox/mechanisms.h"
#include "core/sandbox/network.h"
#include "core/sandbox/private_git.h"

static bool is_temporary(const char *path)
{
    return sq_path_within(path, "/tmp") || sq_path_within(path, "/var/tmp");
}

/* There a hidden folder needs a mount too, or what is written to it would vanish without a word. */
static bool lies_in_temporary(const sq_view *view, const sq_rule *rule)
{
    for (const sq_rule *outer = view->rules; outer != rule; outer = outer->next)
        if (!outer->link && sq_path_within(rule->path, outer->path))
            return false;
    return is_temporary(rule->path);
}

/* A rule that changes nothing is left out, since each mount costs bubblewrap a millisecond. */
static void add_mount(sq_list *argv, sq_list *last, const sq_view *view, const sq_rule *rule,
                      const char *place)
{
    sq_access around = sq_view_around(view, rule);
    if (rule->link) {
        if (around == SQ_HIDDEN)
            sq_list_add_all(argv, SQ_STRINGS("--symlink", rule->link, place));
    } else if (rule->stand_in) {
        sq_list_add_all(argv, SQ_STRINGS("--ro-bind", rule->stand_in, place));
    } else if (rule->access != SQ_HIDDEN) {
        const char *how = rule->access == SQ_READ ? "--ro-bind-try" : "--bind-try";
        if (rule->access != around)
            sq_list_add_all(argv, SQ_STRINGS(how, rule->path, place));
    } else if (!sq_is_dir(rule->path)) {
        if (around != SQ_HIDDEN)
            sq_list_add_all(argv, SQ_STRINGS("--dev-bind", "/dev/null", place));
    } else if (around != SQ_HIDDEN || lies_in_temporary(view, rule)) {
        sq_list_add_all(argv, SQ_STRINGS("--tmpfs", place));
        sq_list_add_all(last, SQ_STRINGS("--remount-ro", place));
    }
}

static void add_alias(sq_list *argv, sq_list *last, const sq_view *view, const sq_alias *alias)
{
    bool writes = alias->copy || sq_view_access(view, alias->path) == SQ_WRITE;
    sq_list_add_all(argv, SQ_STRINGS(writes ? "--bind-try" : "--ro-bind-try",
                                     sq_or(alias->copy, alias->path), alias->place));
    for (const sq_rule *rule = view->rules; rule; rule = rule->next) {
        if (!sq_path_within(rule->path, alias->path))
            continue;
        const char *rest = rule->path + strlen(alias->path);
        if (!*rest || (alias->copy && !sq_exists(sq_fmt(view->pool, "%s%s", alias->copy, rest))))
            continue;
        const char *place = sq_fmt(view->pool, "%s%s", alias->place, rest);
        if (alias->copy && rule->access == SQ_READ && !rule->link)
            sq_list_add_all(argv, SQ_STRINGS("--ro-bind-try", rule->path, place));
        else
            add_mount(argv, last, view, rule, place);
    }
}

/* Root could otherwise undo the mounts. It keeps what builds and tests expect of root, none of
 * which gets past a mount that is read-only. */
static void limit_root(sq_list *argv)
{
    static const char *const kept[] = {"CAP_CHOWN",  "CAP_DAC_OVERRIDE", "CAP_FOWNER",
                                       "CAP_SETUID", "CAP_SETGID",       "CAP_KILL"};
    sq_list_add_all(argv, SQ_STRINGS("--cap-drop", "ALL"));
    for (size_t i = 0; i < SQ_COUNT(kept); i++)
        sq_list_add_all(argv, SQ_STRINGS("--cap-add", kept[i]));
}

static sq_list command_line(const sq_guest *guest, const char *program, bool has_own_network)
{
    sq_list argv = sq_list_new(guest->pool), last = sq_list_new(guest->pool);
    /* Its own /proc, since ours holds the environment of every process, tokens included. */
    sq_list_add_all(&argv, SQ_STRINGS(program, "--unshare-pid", "--as-pid-1", "--unshare-ipc",
                                      "--dev", "/dev", "--proc", "/proc", "--perms", "1777",
                                      "--tmpfs", "/tmp", "--perms", "1777", "--tmpfs", "/var/tmp",
                                      has_own_network ? "--unshare-net" : NULL));
    if (geteuid() == 0)
        limit_root(&argv);
    for (const sq_rule *rule = guest->view.rules; rule; rule = rule->next)
        add_mount(&argv, &last, &guest->view, rule, rule->path);
    for (const sq_alias *alias = guest->view.aliases; alias; alias = alias->next)
        add_alias(&argv, &last, &guest->view, alias);
    sq_list_add_all(&argv, last.items);
    sq_list_add_all(&argv, SQ_STRINGS("--remount-ro", "/", "--chdir", guest->folder, "--"));
    sq_list_add_all(&argv,
                    sq_confined_keeper(guest, has_own_network ? "network" : "none", false).items);
    return argv;
}

int sq_bubblewrap_start(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    /* Looked up here, since the command's PATH may begin with a folder of the project's. */
    const char *program = sq_path_which(guest->pool, "bwrap");
    if (!program)
        return sq_fail(err, SQ_ENOTFOUND, "it is not installed");
    sq_rule *link =
        guest->git
            ? sq_view_set(&guest->view, sq_path(guest->pool, guest->git->worktree, ".git"), SQ_READ)
            : NULL;
    if (link)
        link->stand_in = guest->git->link;
    bool has_own_network = sq_network_is_own(guest);
    if (has_own_network && sq_network_prepare(guest, err) < 0)
        return -1;
    sq_list_add(&guest->env, "TMPDIR=/tmp");
    spec->env = guest->env.items;
    spec->keeper = command_line(guest, program, has_own_network).items;
    return has_own_network ? sq_network_start(guest, spec, err)
                           : sq_child_start(&guest->child, guest->pool, spec, err);
}
