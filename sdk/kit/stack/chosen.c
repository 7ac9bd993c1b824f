/* What the stacks' commands for chosen tests have in common. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/map.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/stack.h>

bool sq_chosen_match(const sq_chosen_test *tests, size_t count, const char *patterns)
{
    for (size_t i = 0; i < count; i++)
        if (!sq_path_matches_any(patterns, tests[i].file))
            return false;
    return true;
}

const char *sq_chosen_files(sq_pool *pool, const sq_chosen_test *tests, size_t count)
{
    sq_map *words = sq_map_new(pool);
    for (size_t i = 0; i < count; i++) {
        const char *file = tests[i].file;
        file = strchr("-+@", *file) ? sq_fmt(pool, "./%s", file) : file;
        sq_map_set(words, sq_shell_quote(pool, file), NULL);
    }
    return sq_join(pool, sq_map_keys(pool, words).items, " ");
}

static const char *escaped(sq_pool *pool, const char *name)
{
    sq_buf text = sq_buf_new(pool);
    for (; *name; name++) {
        if (strchr("\\^$.|?*+()[]{}", *name))
            sq_buf_add_char(&text, '\\');
        sq_buf_add_char(&text, *name);
    }
    return text.data;
}

const char *sq_chosen_names(sq_pool *pool, const sq_chosen_test *tests, size_t count)
{
    sq_map *names = sq_map_new(pool);
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name)
            return NULL;
        sq_map_set(names, escaped(pool, tests[i].name), NULL);
    }
    return sq_fmt(pool, "(%s)", sq_join(pool, sq_map_keys(pool, names).items, "|"));
}

const char *sq_chosen_stem(sq_pool *pool, const sq_chosen_test *test)
{
    const char *name = sq_path_name(test->file), *dot = strrchr(name, '.');
    return dot ? sq_dup_n(pool, name, (size_t)(dot - name)) : name;
}

const char *sq_chosen_class(sq_pool *pool, const sq_chosen_test *test)
{
    return *test->groups ? sq_join(pool, test->groups, "$") : sq_chosen_stem(pool, test);
}
