/* Python projects, under pip, uv or Poetry. Each checkout gets a .venv of its own. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>
#include <sequant/kit/toml.h>

#include "python.h"

#define SETTINGS_FILES                                                                             \
    "/pyproject.toml /setup.cfg /setup.py /tox.ini /pytest.ini /tox.toml /noxfile.py"

static const char test_files[] = "test_*.py *_test.py test.py tests.py";
static const char config_files[] = SETTINGS_FILES " /*requirements*.txt /requirements/*.txt";
static const char *const groups[] = {"test", "tests", "testing", "dev", NULL};
static const char *const requirement_files[] = {
    "requirements.txt",
    "requirements-dev.txt",
    "requirements_dev.txt",
    "requirements-test.txt",
    "requirements_test.txt",
    "dev-requirements.txt",
    "test-requirements.txt",
    "requirements/base.txt",
    "requirements/dev.txt",
    "requirements/test.txt",
    "requirements/tests.txt",
    "tests/requirements.txt",
    NULL,
};
static const char native_sources[] = "*.c *.cc *.cpp *.cxx *.m *.pyx *.rs *.f *.f90 *.cu *.i";
static const char ignore_leavings[] = " && for d in .venv *.egg-info src/*.egg-info; do "
                                      "[ ! -d \"$d\" ] || echo '*' >\"$d/.gitignore\"; done";

#define REINSTALL ".venv/bin/python -m pip install --quiet --no-deps -e ."
/* A module that set-up compiled from Python source would hide that source in the next tree. */
#define IF_COMPILED "[ -z \"$(find . -name '.?*' -prune -o -name '*.so' -print)\" ] || "

typedef struct python {
    sq_project *project;
    sq_pool *pool;
    const char *pyproject, *legacy; /* the latter is setup.py and setup.cfg */
    sq_toml toml;                   /* of pyproject */
    sq_list extras, groups, files;
    python_session session;
    sq_buf wanted; /* the text of all that would be installed */
    bool pytest;
} python;

static bool has_table(const python *of, const char *prefix)
{
    SQ_EACH (entry, of->toml)
        if (sq_starts(entry->table, prefix))
            return true;
    return false;
}

static bool want(python *of, const char *table, const char *key)
{
    const char *value = sq_toml_value(of->toml, table, key);
    if (!value || !strpbrk(value, "\"'"))
        return false;
    sq_buf_add(&of->wanted, value);
    return true;
}

static bool names_extra(const python *of, const char *name)
{
    const char *extras = strstr(of->legacy, "extras_require");
    return extras && (strstr(extras, sq_fmt(of->pool, "'%s':", name)) ||
                      strstr(extras, sq_fmt(of->pool, "\"%s\":", name)) ||
                      strstr(extras, sq_fmt(of->pool, "\n%s =", name)));
}

static void gather_requirements(python *of)
{
    want(of, "project", "dependencies");
    for (const char *const *name = groups; *name; name++) {
        if (want(of, "project.optional-dependencies", *name) || names_extra(of, *name))
            sq_list_add(&of->extras, *name);
        if (want(of, "dependency-groups", *name))
            sq_list_add(&of->groups, *name);
    }
    want(of, "tool.uv", "dev-dependencies");
    for (const char *const *name = requirement_files; *name; name++) {
        const char *text = sq_project_text(of->project, *name);
        if (sq_blank(text))
            continue;
        sq_list_add(&of->files, *name);
        sq_buf_add(&of->wanted, text);
    }
    if (of->extras.len ||
        (strstr(of->legacy, "install_requires") && !strstr(of->legacy, "install_requires=[]")))
        sq_buf_add(&of->wanted, of->legacy);
    const char *of_poetry = "tool.poetry.dependencies* tool.poetry.dev-dependencies* "
                            "tool.poetry.group.dev.dependencies* "
                            "tool.poetry.group.test.dependencies*";
    SQ_EACH (entry, of->toml)
        if (entry->key && sq_path_matches_any(of_poetry, entry->table))
            sq_buf_fmt(&of->wanted, "%s = %s\n", entry->key, entry->value);
}

/* An extra or a group that the project does not have would stop the installer. */
static void gather_session(python *of)
{
    python_session *session = &of->session;
    for (const char **name = session->extras.items; *name; name++)
        if (want(of, "project.optional-dependencies", *name) || names_extra(of, *name)) {
            sq_list_add_once(&of->extras, *name);
            sq_buf_add(&of->wanted, of->legacy);
        }
    for (const char **name = session->groups.items; *name; name++)
        if (want(of, "dependency-groups", *name))
            sq_list_add_once(&of->groups, *name);
}

/* They come last and by themselves, since they may pin other versions than the project's files. */
static const char *session_arguments(const python *of)
{
    sq_buf words = sq_buf_new(of->pool);
    for (const char **file = of->session.files.items; *file; file++)
        if (!sq_among(*file, of->files.items))
            sq_buf_fmt(&words, " -r %s", sq_shell_quote(of->pool, *file));
    for (const char **name = of->session.requirements.items; *name; name++)
        if (!of->pytest || !sq_eq(*name, "pytest")) /* that is seen to anyway */
            sq_buf_fmt(&words, " %s", sq_shell_quote(of->pool, *name));
    return words.data;
}

/* A list of all that a developer may want can have plugins of pytest that tox or nox does without.
 */
static sq_list stray_plugins(const python *of)
{
    sq_pool *pool = of->pool;
    sq_list stray = sq_list_new(pool);
    if (!sq_among("pytest", of->session.requirements.items) || of->session.files.len)
        return stray;
    for (const char **file = of->files.items; *file; file++) {
        const char *text = strstr(*file, "dev") ? sq_project_text(of->project, *file) : "";
        for (const char **line = sq_lines(pool, text).items; *line; line++) {
            const char *name = sq_dup_n(pool, *line, strcspn(*line, " \t\r[<>=!~;@#"));
            if (sq_starts(name, "pytest-") &&
                !sq_project_mentions(of->project, SETTINGS_FILES, name))
                sq_list_add_once(&stray, name);
        }
    }
    return stray;
}

static bool is_installable(const python *of)
{
    return sq_project_has(of->project, "setup.py") ||
           (has_table(of, "build-system") && !strstr(of->pyproject, "package-mode = false"));
}

/* Many projects leave `ext_modules` empty unless a release is built with mypyc or Cython. */
static bool has_extensions(const python *of)
{
    return strstr(of->legacy, "ext_modules") &&
           (strstr(of->legacy, "Extension(") || sq_project_find(of->project, native_sources));
}

/* Its commands, its generated version or its compiled parts exist only once it is installed. */
static bool needs_installing(const python *of)
{
    return is_installable(of) &&
           (has_table(of, "project.scripts") || has_table(of, "project.entry-points") ||
            strstr(of->pyproject, "version_file") || strstr(of->pyproject, "version-file") ||
            strstr(of->pyproject, "write_to") || has_extensions(of) ||
            strstr(of->legacy, "entry_points"));
}

static void add_each(sq_buf *command, const char *flag, const sq_list *names)
{
    for (size_t i = 0; i < names->len; i++)
        sq_buf_fmt(command, " %s %s", flag, sq_shell_quote(command->pool, names->items[i]));
}

/* A pytest from outside the environment would not see what is installed in it. */
static void add_runner(const python *of, sq_buf *command, const char *start)
{
    if (!of->pytest)
        return;
    bool coverage = sq_project_mentions(of->project, config_files, "--cov");
    sq_buf_fmt(command, "%s pytest%s", start, coverage ? " pytest-cov" : "");
}

static void add_listed(const python *of, sq_buf *command, const char *table, const char *key)
{
    sq_list listed = sq_toml_strings(of->pool, sq_toml_value(of->toml, table, key));
    for (size_t i = 0; i < listed.len; i++)
        sq_buf_fmt(command, " %s", sq_shell_quote(of->pool, listed.items[i]));
}

/* pytest loads every plugin that is installed, and one that is out of date keeps it from starting.
 */
static void drop_stray_plugins(const python *of, sq_buf *command)
{
    sq_list stray = stray_plugins(of);
    if (!stray.len)
        return;
    sq_buf_add(command, " && { .venv/bin/pytest -VV --noconftest -c /dev/null >/dev/null 2>&1 || "
                        ".venv/bin/python -m pip uninstall --quiet --yes");
    for (size_t i = 0; i < stray.len; i++)
        sq_buf_fmt(command, " %s", sq_shell_quote(of->pool, stray.items[i]));
    sq_buf_add(command, "; }");
}

static void install_with_pip(const python *of, sq_buf *command)
{
    sq_pool *pool = of->pool;
    const char *pip = " && .venv/bin/python -m pip install --quiet";
    sq_buf_add(command, "python3 -m venv .venv");
    if (of->groups.len)
        sq_buf_fmt(command, "%s 'pip>=25.1'", pip);
    sq_buf_add(command, pip);
    size_t bare = command->len;
    add_each(command, "-r", &of->files);
    add_each(command, "--group", &of->groups);
    if (is_installable(of)) {
        const char *extras = sq_join(pool, of->extras.items, ",");
        sq_buf_fmt(command, " -e %s",
                   *extras ? sq_shell_quote(pool, sq_fmt(pool, ".[%s]", extras)) : ".");
    } else { /* An application, whose folder need not make a package. */
        add_listed(of, command, "project", "dependencies");
        for (size_t i = 0; i < of->extras.len; i++)
            add_listed(of, command, "project.optional-dependencies", of->extras.items[i]);
    }
    sq_list of_poetry = python_poetry_requirements(pool, of->pyproject, !is_installable(of));
    for (const char **wanted = of_poetry.items; *wanted; wanted++)
        sq_buf_fmt(command, " %s", sq_shell_quote(pool, *wanted));
    add_runner(of, command, "");
    if (command->len == bare)
        sq_buf_truncate(command, bare - strlen(pip));
    drop_stray_plugins(of, command);
}

static void install_with_uv(const python *of, sq_buf *command)
{
    sq_buf_add(command, "uv sync --frozen");
    if (has_table(of, "tool.uv.workspace"))
        sq_buf_add(command, " --all-packages");
    add_each(command, "--extra", &of->extras);
    add_each(command, "--group", &of->groups);
    if (!strstr(of->wanted.data, "pytest"))
        add_runner(of, command, " && uv pip install");
}

static void install_with_poetry(const python *of, sq_buf *command)
{
    /* Poetry installs into whichever environment is active. */
    of->project->set(of->project, "POETRY_VIRTUALENVS_IN_PROJECT", "true");
    of->project->set(of->project, "POETRY_VIRTUALENVS_CREATE", "true");
    of->project->set(of->project, "CONDA_PREFIX", NULL);
    sq_buf_add(command, "poetry install --no-interaction");
    add_each(command, "--extras", &of->extras);
    if (!sq_project_has(of->project, "poetry.lock"))
        sq_buf_add(command, " && rm poetry.lock");
    if (!strstr(of->wanted.data, "pytest"))
        add_runner(of, command, " && .venv/bin/python -m pip install --quiet");
}

#define PROSE "README* LICEN[CS]E* COPYING* CHANGE* HISTORY* AUTHORS* *.md *.rst"

/* An editable install points at the code, so the code has no say in it, unless the project takes
 * part in its own build or installs another folder as a copy. */
static const char *setup_ignores(const python *of)
{
    const sq_project *project = of->project;
    if (sq_project_find(project, "/hatch_build.py /pdm_build.py /build.py") ||
        strstr(of->pyproject, "backend-path") || strstr(of->pyproject, "hooks.custom") ||
        sq_project_mentions(project, config_files, "cmdclass"))
        return NULL;
    for (const char *const *sign = SQ_STRINGS("file:", "\n./", "\n../"); *sign; sign++)
        if (sq_contains(sq_fmt(of->pool, "\n%s", of->wanted.data), *sign))
            return NULL;
    bool has_sources = has_table(of, "tool.uv.sources") || strstr(of->wanted.data, "path =");
    return has_sources || sq_project_has(project, "setup.py") ? PROSE : PROSE " *.py";
}

static void describe_setup(python *of)
{
    sq_project *project = of->project;
    bool uv = sq_project_has(project, "uv.lock") && sq_path_which(of->pool, "uv");
    bool poetry = (sq_project_has(project, "poetry.lock") || has_table(of, "tool.poetry")) &&
                  sq_path_which(of->pool, "poetry");
    project->package_manager = uv ? "uv" : poetry ? "poetry" : "pip";
    /* A lockfile that has the runner has what the tests need. */
    const char *more =
        (uv || poetry) && strstr(of->wanted.data, "pytest") ? "" : session_arguments(of);
    if (sq_blank(of->wanted.data) && !*more && !needs_installing(of) &&
        !has_table(of, "tool.uv.workspace") && !(of->pytest && !sq_path_which(of->pool, "pytest")))
        return;
    sq_buf command = sq_buf_new(of->pool);
    (uv ? install_with_uv : poetry ? install_with_poetry : install_with_pip)(of, &command);
    if (*more)
        sq_buf_fmt(&command, " && %s install --quiet%s", uv ? "uv pip" : ".venv/bin/python -m pip",
                   more);
    sq_buf_add(&command, ignore_leavings);
    project->setup = command.data;
    project->setup_ignores = setup_ignores(of);
    project->set(project, "VIRTUAL_ENV", NULL);
    project->set(project, "UV_PROJECT_ENVIRONMENT", NULL);
    if (strstr(of->legacy, "ext_modules") && !uv)
        project->build = has_extensions(of) ? REINSTALL : IF_COMPILED REINSTALL;
}

static bool uses_pytest(const sq_project *project)
{
    if (sq_project_has(project, "pytest.ini") || sq_project_find(project, "conftest.py") ||
        sq_project_mentions(project, config_files, "pytest") ||
        sq_project_mentions(project, test_files, "pytest") ||
        sq_project_mentions(project, test_files, "\ndef test"))
        return true;
    return !sq_project_mentions(project, test_files, "TestCase");
}

static const char *unittest_command(const python *of)
{
    sq_project *project = of->project;
    if (sq_project_has(project, "manage.py"))
        return "python3 manage.py test";
    const char *first = sq_project_find(project, test_files);
    const char *pattern = sq_ends(first, "_test.py") ? " -p '*_test.py'" : "";
    const char *folder = sq_dup_n(of->pool, first, strcspn(first, "/"));
    if (!strchr(first, '/') || sq_project_has(project, sq_fmt(of->pool, "%s/__init__.py", folder)))
        return sq_fmt(of->pool, "python3 -m unittest discover%s", pattern);
    return sq_fmt(of->pool, "python3 -m unittest discover -s %s%s",
                  sq_shell_quote(of->pool, folder), pattern);
}

static const struct tool {
    const char *program, *files, *section, *command;
    bool types;
} tools[] = {
    {"ruff", "/ruff.toml /.ruff.toml", "[tool.ruff", "ruff check .", false},
    {"flake8", "/.flake8", "[flake8]", "flake8 --extend-exclude .venv", false},
    {"mypy", "/mypy.ini /.mypy.ini", "mypy]", "mypy .", true},
    {"pyright", "/pyrightconfig.json", "[tool.pyright", "pyright", true},
};

/* A path on mypy's command line would override this choice. */
static bool chooses_files_for_mypy(const python *of)
{
    const char *const *keys = SQ_STRINGS("files", "packages", "modules");
    for (const char *const *name = SQ_STRINGS("mypy.ini", ".mypy.ini", "setup.cfg"); *name; name++)
        SQ_EACH (entry, sq_ini_read(of->pool, sq_project_text(of->project, *name)))
            if (sq_eq(entry->table, "mypy") && sq_among(entry->key, keys))
                return true;
    SQ_EACH (entry, of->toml)
        if (sq_eq(entry->table, "tool.mypy") && sq_among(entry->key, keys))
            return true;
    return false;
}

static void describe_tools(const python *of)
{
    sq_project *project = of->project;
    for (size_t i = 0; i < SQ_COUNT(tools); i++) {
        const struct tool *tool = &tools[i];
        const char **command = tool->types ? &project->typecheck : &project->lint;
        bool configured = sq_project_find(project, tool->files) ||
                          sq_project_mentions(project, config_files, tool->section);
        /* A type checker from outside the environment would miss every dependency. */
        bool outside = !(tool->types && project->setup) && sq_path_which(of->pool, tool->program);
        if (!*command && configured && (outside || strstr(of->wanted.data, tool->program)))
            *command = tool->command;
    }
    if (sq_eq(project->typecheck, "mypy .") && chooses_files_for_mypy(of))
        project->typecheck = "mypy";
}

/* The checkout's own code comes first, whatever is installed elsewhere under the same name. */
static void describe_paths(sq_project *project)
{
    /* Of several environments, that of the folder in which a command runs. */
    if (project->setup && project->index)
        project->local_path = ".venv/bin";
    project->search(project, "PATH", ".venv/bin");
    bool src =
        sq_project_find(project, "/src/**/*.py") && !sq_project_has(project, "src/__init__.py");
    if (src)
        project->search(project, "PYTHONPATH", "src");
    /* Inside a package, a module could hide one of the standard library. */
    if (!sq_project_has(project, "__init__.py"))
        project->search(project, "PYTHONPATH", "");
    project->keep(project, ".venv/");
}

int python_describe(sq_project *project)
{
    sq_pool *pool = project->pool;
    const char *pyproject = sq_project_text(project, "pyproject.toml");
    python of = {
        .project = project,
        .pool = pool,
        .pyproject = pyproject,
        .legacy = sq_fmt(pool, "%s\n%s", sq_project_text(project, "setup.py"),
                         sq_project_text(project, "setup.cfg")),
        .toml = sq_toml_read_plain(pool, pyproject),
        .extras = sq_list_new(pool),
        .groups = sq_list_new(pool),
        .files = sq_list_new(pool),
        .wanted = sq_buf_new(pool),
    };
    bool tested = sq_project_find(project, test_files);
    bool declared = has_table(&of, "project") || has_table(&of, "tool.poetry") ||
                    has_table(&of, "tool.pytest") || has_table(&of, "tool.uv") ||
                    sq_project_find(project, "/setup.py /pytest.ini /requirements.txt /manage.py");
    if (!sq_project_find(project, "*.py") ||
        (!declared && (!tested || sq_project_find(project, "/*/**/pyproject.toml"))))
        return false;
    project->has_members = true;
    project->only_tests = !has_table(&of, "project") && !is_installable(&of);
    of.pytest = tested && uses_pytest(project);
    gather_requirements(&of);
    of.session = python_read_session(project);
    gather_session(&of);
    describe_setup(&of);
    describe_tools(&of);
    describe_paths(project);
    if (tested) {
        project->runner = of.pytest ? "pytest" : "unittest";
        project->test = of.pytest ? "pytest" : unittest_command(&of);
    }
    if (sq_project_has(project, "manage.py"))
        project->dev = "python3 manage.py runserver \"$PORT\"";
    return true;
}
