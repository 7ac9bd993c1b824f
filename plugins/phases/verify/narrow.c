/* A check that is the whole suite would run it again on every tree. It is given trees without the
 * test files that the branch leaves alone: what fails in the rest would fail in the whole. */
#include "proof.h"

/* The words of a command, without those that only launch a runner or shape its output. */
static const char *essence_of(sq_pool *pool, const char *command)
{
    static const char *const incidental[] = {
        "npx",          "--no-install", "-q",         "--quiet",         "-s",
        "--silent",     "-v",           "--verbose",  "-count=1",        "-B",
        "--batch-mode", "--no-daemon",  "--continue", "--console=plain", "--fail-at-end",
        NULL,
    };
    static const char *const synonyms[][2] = {
        {"npm run ", "npm "},          {"pnpm run ", "pnpm "},
        {"yarn run ", "yarn "},        {"python3 -m pytest ", "pytest "},
        {"make -k ", "make "},         {"python -m pytest ", "pytest "},
        {"sh gradlew ", "./gradlew "}, {"sh mvnw ", "./mvnw "},
    };
    sq_buf text = sq_buf_new(pool);
    for (const char **word = sq_split(pool, command, " \t").items; *word; word++)
        if (!sq_among(*word, incidental))
            sq_buf_fmt(&text, "%s ", *word);
    for (size_t i = 0; i < SQ_COUNT(synonyms); i++)
        if (sq_starts(text.data, synonyms[i][0]))
            return sq_replace(pool, text.data, synonyms[i][0], synonyms[i][1]);
    return text.data;
}

bool spells_the_suite(const proof *p, const char *command)
{
    if (!p->suite)
        return false;
    const char *check = essence_of(p->pool, command), *suite = essence_of(p->pool, p->suite);
    if (sq_eq(check, suite))
        return true;
    if (!sq_among(suite, SQ_STRINGS("npm test ", "pnpm test ", "yarn test ", "bun run test ")))
        return false;
    const char *script = test_script_of(p, p->head);
    return script && sq_eq(check, essence_of(p->pool, script));
}

static void find_idle_tests(proof *p)
{
    sq_tree_entry *files;
    size_t count;
    sq_json *named = sq_json_new_obj(p->pool), *yes = sq_json_new_bool(p->pool, true);
    sq_json *touched = sq_json_new_obj(p->pool);
    p->halted = p->halted || p->checkout->files(p->checkout, p->head, &files, &count) < 0;
    if (p->halted)
        return;
    SQ_EACH_TEST (test, run_suite(p, p->base, "base", SQ_RUN_BASELINE)->tests)
        sq_json_set(named, sq_or(test->file, ""), yes);
    EACH_FILE (file, p)
        sq_json_set(touched, file->path, yes);
    p->idle_tests = files;
    for (size_t i = 0; i < count; i++) {
        const char *path = files[i].path;
        if ((sq_json_get(named, path) || sq_path_holds_test_cases(path)) &&
            !sq_json_get(touched, path) && sq_file_kind_of(p->commands, path) == SQ_FILE_TEST)
            files[p->idle_test_count++] = (sq_tree_entry){.path = path};
    }
}

bool can_narrow(proof *p)
{
    if (!p->idle_tests)
        find_idle_tests(p);
    return p->idle_test_count > 0;
}

bool is_whole_suite(proof *p, const claim *c)
{
    if (sq_eq(c->command, p->suite))
        return true;
    if (!c->on_head || !p->suite_on_head || !sq_test_results_known(p->suite_on_head->tests) ||
        sq_test_results_count(c->on_head->tests, SQ_TEST_PASSED) <
            sq_test_results_count(p->suite_on_head->tests, SQ_TEST_PASSED))
        return false;
    return can_narrow(p); /* or else it may be a narrow check in a small project */
}

/* Where there is a build, each further tree costs one, so all checks must be able to share these.
 */
bool may_narrow(proof *p, const claim *c)
{
    bool is_built = !sq_blank(sq_json_str(p->commands, "build", NULL));
    EACH_CLAIM (other, p)
        if ((other == c ||
             (is_built && !other->status && other->command && other->kind != SQ_KEEP)) &&
            (other->kind != SQ_CHANGE || !is_whole_suite(p, other)))
            return false;
    return can_narrow(p);
}
