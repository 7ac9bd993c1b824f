#include "core/sandbox/view.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>

enum { LINKS_MAX = 40 };

sq_view sq_view_new(sq_pool *pool)
{
    return (sq_view){.pool = pool, .planted = sq_list_new(pool)};
}

/* In byte order a folder comes before all that is in it. */
static sq_rule *put(sq_view *view, sq_rule rule)
{
    sq_rule **place = &view->rules;
    while (*place && strcmp((*place)->path, rule.path) < 0)
        place = &(*place)->next;
    rule.next = *place && sq_eq((*place)->path, rule.path) ? (*place)->next : *place;
    *place = sq_alloc(view->pool, sizeof **place);
    **place = rule;
    return *place;
}

static const sq_rule *nearest(const sq_view *view, const char *path, const sq_rule *before)
{
    const sq_rule *found = NULL;
    for (const sq_rule *rule = view->rules; rule != before; rule = rule->next)
        if (!rule->link && sq_path_within(path, rule->path))
            found = rule;
    return found;
}

sq_access sq_view_access(const sq_view *view, const char *path)
{
    const sq_rule *rule = nearest(view, path, NULL);
    return rule ? rule->access : SQ_HIDDEN;
}

sq_access sq_view_around(const sq_view *view, const sq_rule *rule)
{
    const sq_rule *outer = nearest(view, rule->path, rule);
    return outer ? outer->access : SQ_HIDDEN;
}

bool sq_view_is_planted(const sq_view *view, const char *path)
{
    for (size_t i = 0; i < view->planted.len; i++)
        if (sq_path_within(path, view->planted.items[i]))
            return true;
    return false;
}

/* As realpath does, but it notes each link on the way. */
static const char *resolve(sq_view *view, const char *path)
{
    sq_pool *pool = view->pool;
    if (!sq_starts(path, "/") || access(path, F_OK) < 0)
        return NULL;
    const char *done = "/", *rest = path;
    for (int links = 0; *(rest += strspn(rest, "/"));) {
        const char *name = sq_dup_n(pool, rest, strcspn(rest, "/"));
        rest += strlen(name);
        if (sq_eq(name, ".") || sq_eq(name, "..")) {
            done = sq_eq(name, ".") ? done : sq_path_parent(pool, done);
            continue;
        }
        char target[PATH_MAX];
        const char *next = sq_path(pool, done, name);
        ssize_t length = readlink(next, target, sizeof target);
        if (length <= 0) {
            done = next;
            continue;
        }
        if (sq_view_is_planted(view, next) || ++links > LINKS_MAX)
            return NULL;
        const char *link = sq_dup_n(pool, target, (size_t)length);
        put(view, (sq_rule){.path = next, .link = link});
        done = *link == '/' ? "/" : done;
        rest = sq_fmt(pool, "%s%s", link, rest);
    }
    return sq_eq(done, "/") ? NULL : done;
}

sq_rule *sq_view_set(sq_view *view, const char *path, sq_access access)
{
    const char *real = resolve(view, path);
    if (real && access == SQ_WRITE)
        sq_list_add(&view->planted, real);
    return real ? put(view, (sq_rule){.path = real, .access = access}) : NULL;
}

void sq_view_show(sq_view *view, const char *path)
{
    const char *real = resolve(view, path);
    const sq_rule *rule = real ? nearest(view, real, NULL) : NULL;
    if (real && !(rule && (rule->access != SQ_HIDDEN || rule->is_final || sq_eq(rule->path, real))))
        put(view, (sq_rule){.path = real, .access = SQ_READ});
}

void sq_view_open(sq_view *view, const char *path)
{
    if (!sq_exists(path) && !sq_view_is_planted(view, path))
        sq_dir_make(path, NULL);
    sq_view_set(view, path, SQ_WRITE);
}

sq_alias *sq_view_alias(sq_view *view, const char *path, const char *place)
{
    if (sq_view_access(view, path) == SQ_HIDDEN || sq_view_access(view, place) != SQ_HIDDEN)
        return NULL;
    for (const sq_rule *rule = view->rules; rule; rule = rule->next)
        if (sq_path_within(rule->path, place) || (rule->link && sq_path_within(place, rule->path)))
            return NULL;
    sq_alias *alias = sq_alloc(view->pool, sizeof *alias);
    *alias = (sq_alias){.path = path, .place = place, .next = view->aliases};
    return view->aliases = alias;
}
