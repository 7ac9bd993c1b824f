#include "core/plugin/extensions.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/checks.h>

#include "core/plugin/loader.h"
#include "lib/command/points.h"

static int by_rank_and_order(const void *left, const void *right)
{
    const sq_stack *a = *(const sq_stack *const *)left, *b = *(const sq_stack *const *)right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return strcmp(a->head.name, b->head.name);
}

const sq_stack *const *sq_stacks_loaded(sq_core *core)
{
    if (core->stacks)
        return core->stacks;
    size_t count = 0;
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_STACK); module;
         module = module->next)
        count++;
    core->stacks = sq_alloc(core->pool, (count + 1) * sizeof(sq_stack *));

    count = 0;
    for (sq_module *module = core->modules[SQ_KIND_STACK]; module; module = module->next)
        if (!module->error)
            core->stacks[count++] = &module->as.stack;
    qsort((void *)core->stacks, count, sizeof(sq_stack *), by_rank_and_order);
    return core->stacks;
}

static const sq_stack *const *list_stacks(const sq_host *host, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    for (sq_module *module = sq_plugins_load_all(core, SQ_KIND_STACK); module;
         module = module->next)
        if (module->error)
            return sq_fail_null(
                err, SQ_EPLUGIN,
                "the stack %s is broken, so its tests would be missed; repair or remove it (%s)",
                module->name, module->error);
    return sq_stacks_loaded(core);
}

const sq_language *const *sq_languages_list(const sq_host *host, sq_error *err)
{
    sq_core *core = sq_core_of(host);
    if (core->languages)
        return core->languages;
    size_t count = 0;
    sq_module *first = sq_plugins_load_all(core, SQ_KIND_LANGUAGE);
    for (const sq_module *module = first; module; module = module->next, count++)
        if (module->error)
            return sq_fail_null(
                err, SQ_EPLUGIN,
                "the language %s is broken, so its files would go unread; repair or remove it (%s)",
                module->name, module->error);
    core->languages = sq_alloc(core->pool, (count + 1) * sizeof(sq_language *));

    count = 0;
    for (const sq_module *module = first; module; module = module->next)
        core->languages[count++] = &module->as.language;
    return core->languages;
}

const void *sq_extension_load(sq_pool *pool, const char *name, const char *symbol, sq_error *err)
{
    const char *path = sq_fmt(pool, "%s/extensions/%s.so", sq_shipped_folder(pool), name);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const void *table = library ? dlsym(library, symbol) : NULL;
    return table ? table
                 : sq_fail_null(err, SQ_EPLUGIN,
                                "a part of Sequant is missing; install Sequant again (%s)",
                                dlerror());
}

const void *sq_extensions_find(const sq_host *host, const char *name, sq_error *err)
{
    static const sq_stacks stacks = {.size = sizeof stacks, .list = list_stacks};
    static const sq_languages languages = {.size = sizeof languages, .list = sq_languages_list};
    if (sq_eq(name, SQ_LANGUAGES))
        return &languages;
    if (sq_eq(name, SQ_STACKS))
        return &stacks;
    if (sq_eq(name, SQ_POINTS) && !sq_core_of(host)->job && sq_core_of(host)->points)
        return sq_core_of(host)->points;
    if (sq_eq(name, SQ_CHECKS))
        return sq_extension_load(sq_core_of(host)->pool, "checks", "sq_checks_extension", err);
    return sq_fail_null(err, SQ_EUNSUPPORTED, "this Sequant has no extension '%s'; upgrade it",
                        name);
}
