#include "core/sandbox/project.h"

#include <sequant/kit/file.h>

#include "core/sandbox/home.h"
#include "core/sandbox/mirror.h"
#include "core/sandbox/variables.h"
#include "lib/detect/path_links.h"
#include "lib/detect/programs.h"

/* A project keeps its history and its secrets under names that begin with a dot. Its top is read
 * again each time, as the user may add one during a run. */
static void show_without_secrets(sq_view *view, const sq_json *row, const char *real)
{
    sq_pool *pool = view->pool;
    sq_list hidden = sq_json_strings(pool, sq_json_arr(row, "hidden"));
    for (const char **name = sq_dir_list(pool, real).items; *name; name++)
        if (**name == '.')
            sq_list_add(&hidden, sq_path(pool, real, *name));
    for (const char **path = hidden.items; *path; path++)
        if (sq_eq(sq_path_real(pool, *path), *path) && sq_view_access(view, *path) == SQ_HIDDEN)
            sq_view_set(view, *path, SQ_HIDDEN);
    sq_view_show(view, sq_json_str(row, "source", ""));
    for (sq_rule *rule = view->rules; rule; rule = rule->next)
        rule->is_listed |= sq_eq(rule->path, real);
}

/* What the package has installed itself is large, so that is mounted in the copy, read-only. */
static int copy_entry(sq_guest *guest, const char *from, const char *to, sq_error *err)
{
    sq_pool *pool = guest->pool;
    if (sq_view_access(&guest->view, from) == SQ_HIDDEN)
        return 0;
    if (!sq_path_holds_others_code(pool, from) || !sq_is_dir(from) ||
        !sq_eq(sq_path_real(pool, from), from))
        return sq_mirror(from, to, err);
    if (sq_view_access(&guest->view, from) == SQ_READ)
        sq_view_set(&guest->view, from, SQ_READ);
    return sq_dir_make(to, err);
}

static const char *make_copy(sq_guest *guest, const char *real, sq_error *err)
{
    sq_pool *pool = guest->pool;
    const char *copy = sq_path(pool, guest->scratch, sq_digest(pool, real));
    sq_list names = sq_dir_list(pool, real);
    if (sq_dir_make(copy, err) < 0)
        return NULL;
    for (const char **name = names.items; *name; name++)
        if (copy_entry(guest, sq_path(pool, real, *name), sq_path(pool, copy, *name), err) < 0)
            return NULL;
    return copy;
}

/* The link on the disk is then out of sight. A mount also serves tools that resolve links, and
 * would write the other path into their lockfile. */
static int mount_beside(sq_guest *guest, const sq_json *row, const char *real, sq_error *err)
{
    const char *path = sq_json_str(row, "path", "");
    const char *place = sq_path_tidy(guest->pool, sq_path(guest->pool, guest->folder, path));
    sq_alias *alias = sq_view_alias(&guest->view, real, place);
    if (!alias || guest->asked.kind != SQ_GUEST_SETUP || !sq_json_bool(row, "copied", false) ||
        !sq_is_dir(real) || sq_view_access(&guest->view, real) == SQ_WRITE)
        return 0;
    alias->copy = make_copy(guest, real, err);
    return alias->copy ? 0 : -1;
}

int sq_project_show_dependencies(sq_guest *guest, sq_error *err)
{
    sq_json *found = sq_json_arr(guest->sandbox->project, "pathDependencies");
    SQ_JSON_EACH (row, found) {
        const char *real = sq_path_real(guest->pool, sq_json_str(row, "source", ""));
        if (!real)
            continue;
        show_without_secrets(&guest->view, row, real);
        if (guest->sandbox->mechanism == SQ_BUBBLEWRAP && mount_beside(guest, row, real, err) < 0)
            return -1;
    }
    return 0;
}

int sq_project_give_programs(sq_guest *guest, sq_error *err)
{
    sq_json *programs = sq_json_obj(guest->sandbox->project, "programs");
    if (!programs)
        return 0;
    const char *folder = sq_programs_write(guest->pool, sq_home_root(guest->pool), programs, err);
    if (!folder)
        return -1;
    sq_view_show(&guest->view, folder);
    sq_list_add(&guest->env, sq_fmt(guest->pool, "PATH=%s:%s", folder,
                                    sq_or(sq_guest_variable(guest, "PATH"), "/usr/bin:/bin")));
    return 0;
}
