#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/stack.h>

#include "core/sandbox/stacks.h"
#include "lib/detect/commands.h"
#include "tests/unit/host.h"

static sq_pool *pool;
static sq_host *host;
static const char *folder;

static void set_up(void)
{
    pool = sq_pool_new();
    host = host_with_stacks(pool);
    folder = sq_dir_temp(pool, "stack", NULL);
    /* Detection asks what is installed, so each test gets git and these stand-ins alone. */
    const char *bin = sq_path(pool, folder, "bin"), *git = sq_path_which(pool, "git");
    for (const char *const *name = SQ_STRINGS("git", "pytest", "uv", "poetry", "pnpm", "yarn");
         *name; name++)
        cr_assert_eq(sq_file_copy(sq_path_which(pool, "true"), sq_path(pool, bin, *name), NULL), 0);
    cr_assert_eq(sq_remove(sq_path(pool, bin, "git"), NULL), 0);
    cr_assert_eq(symlink(git, sq_path(pool, bin, "git")), 0);
    setenv("PATH", bin, 1);
    unsetenv("PYTHONPATH");
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(stack, .init = set_up, .fini = tear_down, .timeout = 120);

/* `files` holds a path, its text, another path and so on. */
static sq_json *detect_in(const char *const *files)
{
    const char *repo = sq_path(pool, folder, "repo");
    cr_assert_eq(sq_remove(repo, NULL), 0);
    for (; *files; files += 2)
        cr_assert_eq(sq_file_write_text(sq_path(pool, repo, files[0]), files[1], NULL), 0);
    cr_assert(sq_git(pool, repo, NULL, "init", "-q", "--template="));
    cr_assert(sq_git(pool, repo, NULL, "add", "-f", "."));
    sq_error err;
    sq_json *commands =
        sq_project_commands(pool, host, repo, sq_git(pool, repo, NULL, "write-tree"), &err);
    cr_assert(commands, "%s", err.message);
    return commands;
}

#define detect(...) detect_in(SQ_STRINGS(__VA_ARGS__))
#define expect(commands, key, text) cr_expect_str_eq(sq_json_str(commands, key, "(none)"), text)
#define expect_start(commands, key, text)                                                          \
    cr_expect(sq_starts(sq_json_str(commands, key, ""), text), "%s", sq_json_str(commands, key, ""))

#define DEPENDENT "{\"scripts\": {\"test\": \"jest\"}, \"devDependencies\": {\"jest\": \"1\"}}"

Test(stack, nothing_to_install_means_no_set_up)
{
    sq_json *node =
        detect("package.json", "\xEF\xBB\xBF{\"scripts\": {\"test\": \"node --test\"}}");
    expect(node, "setup", "(none)");
    expect(node, "test", "npm run test");
    sq_json *python = detect("pyproject.toml", "[project]\ndependencies = []\n", "test_a.py", "");
    expect(python, "setup", "(none)");
    expect(python, "test", "pytest");
}

Test(stack, only_compiled_parts_are_installed_for_each_tree)
{
    const char *setup = "ext_modules = []\nsetup(ext_modules=ext_modules)\n";
    sq_json *pure = detect("setup.py", setup, "test_a.py", "");
    expect(pure, "setup", "(none)");
    expect(pure, "build", "(none)");
    expect_start(detect("setup.py", setup, "test_a.py", "", "a.pyx", ""), "build", ".venv/bin/");
}

#define expect_part(commands, key, text)                                                           \
    cr_expect(sq_contains(sq_json_str(commands, key, ""), text), "%s",                             \
              sq_json_str(commands, key, ""))

Test(stack, set_up_installs_what_tox_or_nox_would)
{
    const char *wanted = "--quiet -r more.txt 'mock>=4' six &&";
    const char *tox = "[base]\ndeps = six\n  {[base]none}\n[testenv]\ndeps =\n  pytest\n\n# why\n"
                      "  mock>=4  # old\n  py27,pypy: enum34\n  -r{toxinidir}/more.txt\n"
                      "  {[base]deps}\nsetenv =\n  MODE = test\n  OUT = {envdir}\n"
                      "[testenv:docs]\ndeps = sphinx\n";
    sq_json *ini = detect("test_a.py", "", "more.txt", "x", "tox.ini", tox);
    expect_part(ini, "setup", wanted);
    cr_expect(sq_json_is(sq_json_obj(ini, "env"), "MODE", "test"));
    cr_expect_null(sq_json_get(sq_json_obj(ini, "env"), "OUT"));
    expect_part(detect("test_a.py", "", "more.txt", "x", "pyproject.toml",
                       "[tool.tox.env_run_base]\ndeps = ['mock>=4', '-r more.txt', 'six']\n"),
                "setup", wanted);
    const char *nox = "MORE = ['six']\ndef docs(s):\n  s.install('sphinx')\ndef tests(s):\n"
                      "  s.install('-e', '.', '-c', 'pins.txt',  # it's (pinned\n    'mock>=4')\n"
                      "  s.install('-r', 'more.txt', *MORE)\n  s.run('pytest')\n";
    expect_part(detect("test_a.py", "", "more.txt", "x", "noxfile.py", nox), "setup", wanted);
}

Test(stack, only_a_plugin_that_tox_does_without_may_be_taken_out)
{
    const char *all = "pytest\npytest-mock\npytest-flake8>=1\n";
    const char *tox = "[testenv]\ndeps =\n  pytest\n  pytest-mock\n";
    expect_part(detect("test_a.py", "", "requirements-dev.txt", all, "tox.ini", tox), "setup",
                "|| .venv/bin/python -m pip uninstall --quiet --yes pytest-flake8; }");
    sq_json *plain = detect("test_a.py", "", "requirements-dev.txt", all);
    cr_expect_not(sq_contains(sq_json_str(plain, "setup", ""), "uninstall"));
}

Test(stack, mypy_checks_the_files_that_the_project_chose)
{
    expect(detect("a.py", "", "requirements.txt", "mypy", "setup.cfg", "[mypy]\nfiles=a.py\n"),
           "typecheck", "mypy");
    expect(detect("a.py", "", "requirements.txt", "mypy", "setup.cfg", "[mypy]\nstrict=True\n"),
           "typecheck", "mypy .");
}

Test(stack, a_solution_answers_for_its_projects)
{
    sq_json *whole =
        detect("Shop.sln", "\"src\\A\\A.csproj\" \"tests\\A.Tests\\A.Tests.csproj\"", "S.sln",
               "\"src\\A\\A.csproj\"", "src/A/A.csproj", "", "tests/A.Tests/A.Tests.csproj", "");
    expect(whole, "build", "dotnet build Shop.sln");
    expect(whole, "test", "dotnet test Shop.sln");
    cr_expect(sq_json_is(sq_json_obj(whole, "env"), "UseSharedCompilation", "false"));
    expect(detect("src/A/A.csproj", "", "tests/B/B.csproj", "Microsoft.NET.Test.Sdk"), "test",
           "dotnet test tests/B/B.csproj");
    expect(detect("my app.csproj", ""), "build", "dotnet build 'my app.csproj'");
}

Test(stack, the_lockfile_chooses_the_package_manager)
{
    static const char *const cases[][2] = {
        {"package-lock.json", "npm ci"},
        {"pnpm-lock.yaml", "pnpm install --frozen-lockfile"},
        {"yarn.lock", "yarn install --frozen-lockfile"},
        {"bun.lock", "bun install --frozen-lockfile"},
        {"README", "npm install --no-package-lock"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        sq_json *commands = detect("package.json", DEPENDENT, cases[i][0], "");
        expect_start(commands, "setup", cases[i][1]);
    }
    sq_json *berry = detect("package.json", DEPENDENT, "yarn.lock", "", ".yarnrc.yml", "");
    expect_start(berry, "setup", "yarn install --immutable");
}

Test(stack, a_workspace_answers_for_its_members)
{
    sq_json *commands =
        detect("package.json", "{\"workspaces\": [\"libs/*\"]}", "libs/a/package.json", DEPENDENT,
               "examples/b/go.mod", "", "examples/b/b.go", "");
    expect(commands, "test", "npm run test --workspaces --if-present");
    expect(commands, "build", "(none)");
    cr_assert_eq(sq_json_len(sq_json_arr(commands, "projects")), 1);
}

Test(stack, every_project_of_a_monorepo_is_tested_whatever_fails)
{
    sq_json *commands = detect("web app/package.json", DEPENDENT, "api/go.mod", "", "api/a.go", "",
                               "Makefile", "test:\n\tcd api && go test\n");
    expect(commands, "test",
           "failed=0; (cd './web app' && npm run test) || failed=1; "
           "(cd ./api && go test ./...) || failed=1; [ $failed = 0 ]");
}

Test(stack, a_makefile_counts_where_nothing_else_has_tests)
{
    sq_json *commands =
        detect("package.json", "{\"scripts\": {\"test\": \"echo no test specified\"}}", "Makefile",
               "deploy:\n\tscp\ntest := 1\nlint check: a\n");
    expect(commands, "test", "make -k check");
    expect(commands, "lint", "make -k lint");
    expect(commands, "build", "(none)");
}

static const char *stacks_of(const sq_json *commands)
{
    return sq_join(pool, sq_json_strings(pool, sq_json_arr(commands, "stacks")).items, " ");
}

Test(stack, compiled_code_is_a_project_unless_another_builds_it)
{
    sq_json *driven =
        detect("pytest.ini", "", "test_a.py", "", "Makefile.am", "", "Makefile", "", "a.c", "");
    cr_expect_str_eq(stacks_of(driven), "python automake");
    sq_json *beside = detect("package.json", DEPENDENT, "engine/CMakeLists.txt", "add_test(a)");
    cr_expect_str_eq(stacks_of(beside), "node cmake");
    sq_json *bound = detect("Cargo.toml", "cmake = '1'", "engine/CMakeLists.txt", "add_test(a)");
    cr_expect_str_eq(stacks_of(bound), "rust");
}

Test(stack, python_installs_into_the_checkout)
{
    const char *project =
        "[project]\ndependencies = [\n  \"a>=1; os_name == 'posix'\", # \"b\"\n]\n";
    sq_json *pip = detect("pyproject.toml", project, "src/a/__init__.py", "", "test_a.py", "");
    expect_start(
        pip, "setup",
        sq_fmt(pool,
               "python3 -m venv .venv && .venv/bin/python -m pip install --quiet %s pytest &&",
               sq_shell_quote(pool, "a>=1; os_name == 'posix'")));
    sq_list env = sq_project_env(pool, pip, "/w");
    cr_expect(sq_among("PYTHONPATH=/w/src:/w", env.items));
    cr_expect(sq_among("VIRTUAL_ENV", env.items));
    cr_expect(sq_among(sq_fmt(pool, "PATH=/w/.venv/bin:%s", getenv("PATH")), env.items));
    sq_json *uv = detect("pyproject.toml", project, "uv.lock", "", "a.py", "");
    expect_start(uv, "setup", "uv sync --frozen");
    sq_json *poetry = detect("pyproject.toml", project, "poetry.lock", "", "a.py", "");
    expect_start(poetry, "setup", "poetry install");
}

Test(stack, python_extras_are_found_however_they_are_written)
{
    const char *const *ways = SQ_STRINGS("[project.optional-dependencies]\ntests = ['a']\n",
                                         "[project]\noptional-dependencies.tests = ['a']\n",
                                         "[project]\noptional-dependencies = {tests = ['a']}\n");
    for (; *ways; ways++)
        expect_start(detect("pyproject.toml", *ways, "test_a.py", ""), "setup",
                     "python3 -m venv .venv && .venv/bin/python -m pip install --quiet a pytest");
}

Test(stack, pip_installs_what_poetry_would_where_that_is_missing)
{
    static const char *const cases[][2] = {
        {"'^6.1'", "a>=6.1,==6.*"},
        {"'^0.3.1'", "a>=0.3.1,==0.3.*"},
        {"'~1.2.3'", "a>=1.2.3,==1.2.*"},
        {"\">= 1, < 3\"", "a>=1,<3"},
        {"'1.2'", "a==1.2"},
        {"'^1 || ^2'", "a"},
        {"{version = '*', extras = ['b', 'c']}", "a[b,c]"},
        {"{version = '1', python = '<3.8'}\nz = '*'", "z"},
    };
    cr_assert_eq(sq_remove(sq_path(pool, folder, "bin/poetry"), NULL), 0);
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        const char *project = sq_fmt(pool,
                                     "[tool.poetry.dependencies]\npython = '^3.8'\n"
                                     "[tool.poetry.group.test.dependencies]\na = %s\n",
                                     cases[i][0]);
        expect_start(
            detect("pyproject.toml", project, "test_a.py", ""), "setup",
            sq_fmt(pool,
                   "python3 -m venv .venv && .venv/bin/python -m pip install --quiet %s pytest &&",
                   sq_shell_quote(pool, cases[i][1])));
    }
}

Test(stack, python_tests_need_no_manifest)
{
    sq_json *commands = detect("a.py", "", "tests/test_a.py", "class A(unittest.TestCase): pass");
    expect(commands, "test", "python3 -m unittest discover -s tests");
}

Test(stack, wrappers_and_tracked_folders_are_respected)
{
    sq_json *maven = detect("pom.xml", "", "a/pom.xml", "", "mvnw", "");
    expect(maven, "test", "sh mvnw --batch-mode --fail-at-end test");
    expect(maven, "setup",
           "[ ! -f ~/.setup/maven-setup.sh ] || sh ~/.setup/maven-setup.sh sh mvnw");
    sq_json *cmake =
        detect("CMakeLists.txt", "add_test(a)", "build/script", "", "Makefile", "test:\n");
    expect(cmake, "test", "ctest --test-dir _build --output-on-failure");
}

Test(stack, gradle_properties_keep_their_names_and_lose_their_logins)
{
    const char *text = "# word=one\norg.gradle.jvmargs=-Xmx2g\nrepo = https://a.example/m\n"
                       "own: https://me:two@a.example\nword=three\\\nfour=five\nsix seven=eight\n"
                       "systemProp.http.proxyPassword=nine\nquick=true\n";
    sq_stack_wishes wishes = sq_stack_wishes_of(pool, sq_stacks_list(host, NULL));
    cr_assert_null(sq_stack_without_logins(pool, &wishes, "/home/.npmrc", text));
    cr_assert_str_eq(sq_stack_without_logins(pool, &wishes, "/home/gradle.properties", text),
                     "org.gradle.jvmargs=-Xmx2g\nrepo=https://a.example/m\nown=withheld\n"
                     "word=withheld\nquick=true\n");
}

static void setting(const sq_host *asked, const char *key, const sq_sink *value)
{
    (void)asked;
    sq_sink_write(value, sq_eq(key, "commands.test")        ? "\"./t\""
                         : sq_eq(key, "commands.setup")     ? "\"\""
                         : sq_eq(key, "commands.testPaths") ? "[\"qa/\"]"
                                                            : "null");
}

Test(stack, settings_win_and_an_empty_one_means_none)
{
    host->setting = setting;
    sq_json *commands = detect("package.json", DEPENDENT);
    expect(commands, "test", "./t");
    expect(commands, "setup", "(none)");
    cr_expect_str_eq(sq_json_text(pool, sq_json_get(commands, "fromSettings")),
                     "[\"setup\",\"test\"]");
    cr_expect_eq(sq_json_len(sq_json_get(commands, "testPaths")), 1);
}

Test(stack, a_missing_commit_is_an_error)
{
    detect("a", "");
    sq_error err;
    cr_assert_null(sq_project_commands(pool, host, sq_path(pool, folder, "repo"), "nope", &err));
    cr_assert(sq_contains(err.message, "nope"));
}
