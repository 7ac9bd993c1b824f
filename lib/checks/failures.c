#include "lib/checks/failures.h"

#include <string.h>

#include <sequant/kit/map.h>
#include <sequant/kit/text.h>

/* This decides only what is shown, so a runner that has other words just shows more. */
static bool tells_of_a_pass(const char *line)
{
    for (const char *const *start =
             SQ_STRINGS("ok ", "PASS", "--- PASS", "=== RUN", "=== PAUSE", "=== CONT", "=== NAME",
                        "✓", "✔", "(pass)", "[ RUN ", "[       OK ]", "# Subtest", "duration_ms");
         *start; start++)
        if (sq_starts(line, *start))
            return true;
    return sq_ends(line, " ... ok") || sq_contains(line, " PASSED ") ||
           sq_contains(line, "   Passed ") || sq_eq(line, "---") || sq_eq(line, "...");
}

/* TAP's plan, and its line for a failed test whose name has been told. */
static bool only_counts(const char *line, const sq_map *told)
{
    static const char digits[] = "0123456789";
    if (sq_starts(line, "1.."))
        return !line[strlen("1..") + strspn(line + strlen("1.."), digits)];
    if (!sq_starts(line, "not ok "))
        return false;
    const char *number = line + strlen("not ok "), *name = number + strspn(number, digits);
    return sq_map_has(told, name + strspn(name, " -"));
}

static const char *untold(sq_pool *pool, const char *output, const char *told)
{
    sq_map *seen = sq_map_new(pool);
    for (const char **line = sq_lines(pool, told).items; *line; line++)
        sq_map_set(seen, sq_trim(pool, *line), seen);
    sq_buf rest = sq_buf_new(pool);
    for (const char **line = sq_lines(pool, output).items; *line; line++) {
        const char *bare = sq_trim(pool, *line);
        const char *uncommented = sq_trim(pool, bare + (*bare == '#')); /* as TAP has a message */
        if (*uncommented && !sq_map_has(seen, bare) && !sq_map_has(seen, uncommented) &&
            !tells_of_a_pass(bare) && !(*told && only_counts(bare, seen)))
            sq_buf_fmt(&rest, "%s\n", *line);
    }
    return rest.data;
}

const char *sq_failures_first(sq_pool *pool, const sq_test_results *results, const char *output,
                              size_t limit)
{
    const char *told = sq_test_failures_text(pool, results);
    const char *rest = sq_text_ends(pool, untold(pool, output, told), limit);
    if (!*told || !*rest)
        return *told ? told : rest;
    return sq_fmt(pool, "%s\nThe rest of the output:\n%s", told, rest);
}
