/* The lines of the project's source that a command's output names. Compilers and tracebacks write
 * them in much the same way, whatever their language and the user's. */
#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "proof.h"

/* By file name: an sq_list of the paths that have it. */
static sq_map *files_by_name(proof *p)
{
    sq_tree_entry *files;
    size_t count;
    if (p->by_name || p->halted)
        return p->by_name;
    p->by_name = sq_map_new(p->pool);
    p->halted = p->checkout->files(p->checkout, p->head, &files, &count) < 0;
    for (size_t i = 0; !p->halted && i < count; i++) {
        sq_list *paths = sq_map_get(p->by_name, sq_path_name(files[i].path));
        if (!paths) {
            *(paths = SQ_NEW(p->pool, sq_list)) = sq_list_new(p->pool);
            sq_map_set(p->by_name, sq_path_name(files[i].path), paths);
        }
        sq_list_add(paths, files[i].path);
    }
    return p->by_name;
}

bool names_a_file(proof *p, const char *stem)
{
    for (const char **name = sq_map_keys(p->pool, files_by_name(p)).items; *name; name++)
        if (sq_starts(*name, stem) && (*name)[strlen(stem)] == '.')
            return true;
    return false;
}

static bool ends_in_path(const char *whole, const char *end)
{
    size_t more = strlen(whole) - strlen(end);
    return sq_ends(whole, end) && (!more || whole[more - 1] == '/');
}

/* A tool may name a file from another folder than the top, or by its name alone. */
static void add_place(proof *p, mentions *found, const char *at, size_t length, int line)
{
    const char *word = sq_dup_n(p->pool, at, length);
    const sq_list *paths = sq_map_get(files_by_name(p), sq_path_name(word));
    while (sq_starts(word, "./") || sq_starts(word, "../"))
        word = strchr(word, '/') + 1;
    for (size_t i = 0; paths && i < paths->len; i++) {
        const char *path = paths->items[i];
        bool fits = sq_among(word, paths->items)
                        ? sq_eq(word, path)
                        : ends_in_path(path, word) ||
                              (ends_in_path(word, path) && !sq_path_is_vendored(word));
        if (!fits || sq_file_kind_of(p->commands, path) != SQ_FILE_SOURCE)
            continue;
        mention *named = SQ_NEW(p->pool, mention);
        *named = (mention){path, line, sq_dup_n(p->pool, at, strcspn(at, "\n"))};
        SQ_APPEND(p->pool, found, named);
    }
}

mentions places_named(proof *p, const char *output)
{
    static const char *const joints[] = {":", ": ", ":[", "(", "\", line ", ": line "};
    mentions found = {0};
    for (const char *at = output; *at;) {
        size_t length = strcspn(at, " \t\r\n\"'`:()[]<>,");
        for (size_t i = 0; length && i < SQ_COUNT(joints); i++)
            if (sq_starts(at + length, joints[i]) &&
                isdigit((unsigned char)at[length + strlen(joints[i])]))
                add_place(p, &found, at, length,
                          (int)strtol(at + length + strlen(joints[i]), NULL, 10));
        at += length + (at[length] != '\0');
    }
    return found;
}

static bool is_in_inline_test(proof *p, const mention *named)
{
    const char *text = p->checkout->entry(p->checkout, p->head, named->path).text;
    sq_pool *pool = sq_pool_new();
    sq_syntax *syntax = sq_parse(p->parser, pool, named->path, text);
    sq_tokens tokens = tokens_on(syntax, (size_t)named->line - 1, 1);
    bool inside = tokens.len && is_in_test(syntax, tokens.items[0].start);
    sq_pool_free(pool);
    return inside;
}

bool has_crashed(proof *p, const sq_check_result *result, const sq_check_result *calm)
{
    enum { SIGNALLED = 128, LAST_SIGNAL = 31, LOOKED_AT = 8 };
    int signal = result->code - SIGNALLED;
    /* C's `assert` aborts. */
    if (result->timed_out || (signal > 0 && signal <= LAST_SIGNAL && signal != SIGABRT))
        return true;
    mentions named = places_named(p, result_text(p, result));
    for (size_t i = 0; i < named.len && i < LOOKED_AT; i++)
        if (!sq_contains(calm->output, named.items[i]->said) &&
            !is_in_inline_test(p, named.items[i]))
            return true;
    return false;
}
