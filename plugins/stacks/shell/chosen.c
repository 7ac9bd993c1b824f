/* The command that runs chosen tests: those of Bats, and scripts that are each one test. */
#include <string.h>

#include <sequant/kit/file.h>

#include "shell.h"

static const char *shell_of(const sq_project *project, const char *file)
{
    const char *text = sq_project_text(project, file);
    const char *first_line = sq_dup_n(project->pool, text, strcspn(text, "\n"));
    return sq_ends(file, ".bash") || (sq_starts(text, "#!") && sq_contains(first_line, "bash"))
               ? "bash"
               : "sh";
}

/* Several scripts report in TAP, so that one run tells of each. */
static const char *run_scripts(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    sq_list calls = sq_list_new(pool);
    for (size_t i = 0; i < count; i++)
        if (!i || !sq_eq(tests[i].file, tests[i - 1].file))
            sq_list_add(&calls, sq_fmt(pool, "%s %s", shell_of(project, tests[i].file),
                                       sq_chosen_files(pool, &tests[i], 1)));
    if (calls.len == 1)
        return calls.items[0];
    return sq_fmt(pool,
                  "n=0 bad=0; try() { n=$((n + 1)); said=$(\"$@\" 2>&1) && is=ok || "
                  "{ is='not ok'; bad=1; }; printf '%%s\\n' \"$is $n - $2\"; "
                  "[ -z \"$said\" ] || printf '%%s\\n' \"$said\" | sed 's/^/#  /'; }; "
                  "try %s; echo 1..$n; [ $bad = 0 ]",
                  sq_join(pool, calls.items, "; try "));
}

const char *shell_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (sq_chosen_match(tests, count, "*.sh *.bash"))
        return run_scripts(project, tests, count);
    if (!sq_chosen_match(tests, count, "*.bats"))
        return NULL;
    const char *names = sq_chosen_names(pool, tests, count);
    const char *filter =
        names ? sq_fmt(pool, "--filter %s ", sq_shell_quote(pool, sq_fmt(pool, "^%s$", names)))
              : "";
    return sq_fmt(pool, "bats --tap %s%s", filter, sq_chosen_files(pool, tests, count));
}
