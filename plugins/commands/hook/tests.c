/* Running the tests that go with a file that was just edited. They are a hint to the agent, and no
 * part of the evidence. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "hook.h"

enum { TEST_SECONDS = 60, TESTS_MAX = 5, OUTPUT_BYTES = 2000, TEST_BYTES = 1 << 20 };

struct edit {
    sq_pool *pool;
    const char *top, *path;
    const char *extension;
};

static const char *const scripts[] = {"js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", NULL};

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(sq_path_name(path), '.');
    return dot ? dot + 1 : "";
}

/* What a test file is about, by its name: "cart" for cart.test.ts or test_cart.py. Else NULL. */
static const char *subject_of(sq_pool *pool, const char *path)
{
    const char *name = sq_path_name(path);
    if (sq_starts(name, "test_"))
        return sq_dup_n(pool, name + strlen("test_"), strcspn(name + strlen("test_"), "."));
    for (const char *const *mark = SQ_STRINGS(".test.", ".spec.", "_test."); *mark; mark++)
        if (strstr(name, *mark))
            return sq_dup_n(pool, name, (size_t)(strstr(name, *mark) - name));
    return NULL;
}

static sq_list find_tests(const struct edit *edit)
{
    sq_list files, tests = sq_list_new(edit->pool);
    if (subject_of(edit->pool, edit->path)) {
        sq_list_add(&tests, edit->path);
        return tests;
    }
    const char *name = sq_path_name(edit->path),
               *stem = sq_dup_n(edit->pool, name, strcspn(name, "."));
    sq_git_records(&files, edit->pool, edit->top,
                   SQ_STRINGS("ls-files", "-z", "--cached", "--others", "--exclude-standard"),
                   NULL);
    for (size_t i = 0; i < files.len && tests.len < TESTS_MAX; i++) {
        const char *extension = extension_of(files.items[i]);
        bool alike = sq_eq(extension, edit->extension) ||
                     (sq_among(extension, scripts) && sq_among(edit->extension, scripts));
        if (alike && sq_eq(subject_of(edit->pool, files.items[i]), stem))
            sq_list_add(&tests, sq_path(edit->pool, edit->top, files.items[i]));
    }
    return tests;
}

/* The nearest folder from the file's own up to the top that has `name`, else the top. */
static const char *folder_with(const struct edit *edit, const char *name)
{
    const char *folder = sq_path_parent(edit->pool, edit->path);
    while (strlen(folder) > strlen(edit->top) && !sq_exists(sq_path(edit->pool, folder, name)))
        folder = sq_path_parent(edit->pool, folder);
    return folder;
}

static const char *find_above(const struct edit *edit, const char *name)
{
    const char *path = sq_path(edit->pool, folder_with(edit, name), name);
    return sq_exists(path) ? path : NULL;
}

/* Fills `argv`, unless there is nothing to run, and returns the folder to run it in. */
static const char *choose_command(sq_list *argv, const struct edit *edit)
{
    if (sq_eq(edit->extension, "go")) {
        sq_list_add_all(argv, SQ_STRINGS("go", "test", "."));
        return sq_path_parent(edit->pool, edit->path);
    }
    if (sq_eq(edit->extension, "rs")) {
        sq_list_add_all(argv, SQ_STRINGS("cargo", "test", "--quiet"));
        return folder_with(edit, "Cargo.toml");
    }
    bool python = sq_eq(edit->extension, "py"), shell = sq_eq(edit->extension, "sh");
    sq_list tests = python || shell || sq_among(edit->extension, scripts) ? find_tests(edit)
                                                                          : sq_list_new(edit->pool);
    if (!tests.len)
        return NULL;
    const char *venv = find_above(edit, ".venv/bin/python");
    const char *vitest = find_above(edit, "node_modules/.bin/vitest");
    const char *jest = find_above(edit, "node_modules/.bin/jest");
    if (shell)
        sq_list_add_all(argv,
                        SQ_STRINGS("sh", "-c", "for test; do sh \"$test\" || exit; done", "sh"));
    else if (python)
        sq_list_add_all(argv, SQ_STRINGS(venv ? venv : "python3", "-B", "-m", "pytest", "-q", "-p",
                                         "no:cacheprovider"));
    else if (vitest || jest)
        sq_list_add_all(argv,
                        vitest ? SQ_STRINGS(vitest, "run") : SQ_STRINGS(jest, "--runTestsByPath"));
    else if (sq_contains(sq_file_text(edit->pool, tests.items[0], TEST_BYTES, NULL), "node:test"))
        sq_list_add_all(argv, SQ_STRINGS("node", "--test"));
    else
        return NULL; /* under the wrong runner, sound tests would fail */
    sq_list_add_all(argv, tests.items);
    return shell ? edit->top : folder_with(edit, python ? "pyproject.toml" : "package.json");
}

/* Outside an issue's worktree, the project's code runs unasked only for a user who opted in. */
static bool wanted(const hook *h)
{
    const char *choice = sq_env("CLAUDE_HOOKS_SMART_TESTS");
    return choice ? sq_eq(choice, "true")
                  : h->worktree && sq_setting_bool(h->host, "run.smartTests");
}

const char *run_related_tests(hook *h, const char *path)
{
    if (!wanted(h))
        return NULL;
    struct edit edit = {h->pool, NULL, resolve_path(h->pool, h->folder, path), extension_of(path)};
    edit.top =
        sq_git(h->pool, sq_path_parent(h->pool, edit.path), NULL, "rev-parse", "--show-toplevel");
    sq_list argv = sq_list_new(h->pool);
    const char *folder = edit.top ? choose_command(&argv, &edit) : NULL;
    if (!argv.len)
        return NULL;
    sq_excerpt output = sq_excerpt_new(h->pool, OUTPUT_BYTES);
    sq_sink sink = sq_excerpt_sink(&output);
    sq_spawn spawn = {.size = sizeof spawn,
                      .argv = argv.items,
                      .folder = folder,
                      .writable = SQ_STRINGS(edit.top),
                      .timeout_seconds = TEST_SECONDS,
                      .out = &sink,
                      .errors = &sink};
    sq_exit result;
    if (h->host->spawn(h->host, &spawn, &result, h->err) < 0 || result.code == 0 ||
        result.code == 127 || result.timed_out)
        return NULL;
    const char *said = sq_excerpt_text(h->pool, &output);
    if (sq_contains(said, "No module named pytest"))
        return NULL;
    return sq_fmt(h->pool, "The tests that go with %s fail (%s):\n%s", path,
                  sq_join(h->pool, argv.items, " "), said);
}
