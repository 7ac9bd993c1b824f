#include "python.h"

static const char unittest_hook[] = {
#include "sitecustomize.py.inc"
};

static const char sessions_hook[] = {
#include "sequant_sessions.py.inc"
};
static const char launcher[] = {
#include "launcher.sh.inc"
};

static const sq_hook hooks[] = {
    {"python python3 tox nox", .file = "python/sequant_sessions.py", .text = sessions_hook},
    {"tox", "tox/tox", launcher, "PATH", "@/tox", ":", .program = "tox"},
    {"nox", "nox/nox", launcher, "PATH", "@/nox", ":", .program = "nox"},
    {"python python3 tox nox", "python/sitecustomize.py", unittest_hook, "PYTHONPATH", "@/python",
     ":", .survives_assignment = 1},
    /* pytest expands $PWD, so the path of a report says where it ran. Under its default family of
     * reports, a test that uses record_property would get a warning. */
    {"python python3 pytest py.test tox nox", .variable = "PYTEST_ADDOPTS",
     .value = "\"--junitxml=@/reports$PWD/report.pytest\" -o junit_family=xunit1 --maxfail=0 "
              "--continue-on-collection-errors",
     .separator = " "},
    {0},
};

/* As in "2 passed in 0.01s". */
static const char *const pytest_summaries[] = {"ed in ",    "warning in ", "warnings in ",
                                               "error in ", "errors in ",  NULL};

static const sq_reader readers[] = {
    {"pytest", .file = python_read_pytest, .extension = "pytest", .last_lines = pytest_summaries},
    {"unittest", .file = sq_read_rows, .extension = "unittest"},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "PYTHON* PYTEST_ADDOPTS PYENV_ROOT PYENV_VERSION PIP_* UV_* POETRY_* TOXENV NOXSESSION "
                                "!*_CACHE_DIR !*_CONFIG_DIR !*_CONFIG_FILE !PYTHONPYCACHEPREFIX !UV_PUBLISH_* !POETRY_PYPI_TOKEN_*"},
    {SQ_NEED_SECRET, .names = "UV_INDEX_*_USERNAME UV_INDEX_*_PASSWORD POETRY_HTTP_BASIC_*"},
    {SQ_NEED_PATH, .names = "VIRTUAL_ENV PIP_CERT PIP_CONSTRAINT PIP_FIND_LINKS UV_PYTHON_INSTALL_DIR"},
    {SQ_NEED_READ, .names = "bin libexec plugins pyenv.d shims version versions", .folder = "~/.pyenv", .variable = "PYENV_ROOT"},
    {SQ_NEED_READ, .names = "lib/python*", .folder = "~/.local", .variable = "PYTHONUSERBASE"},
    {SQ_NEED_READ, .names = "uv/python/*", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_LOGIN, .folder = "~/.config/pip/pip.conf", .variable = "PIP_CONFIG_FILE"},
    {SQ_NEED_LOGIN, .folder = "~/.config/uv/uv.toml", .variable = "UV_CONFIG_FILE", .when = "UV_CONFIG_FILE"},
    {SQ_NEED_LOGIN, .names = "pip/pip.conf uv/uv.toml pypoetry/auth.toml pypoetry/config.toml", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_LOGIN, .names = ".pip/pip.conf"},
    {SQ_NEED_SET, .names = "PIP_CACHE_DIR=~/.cache/pip UV_CACHE_DIR=~/.cache/uv"},
    {0},
};
/* clang-format on */

static const sq_lockfile lockfiles[] = {
    {"uv.lock", "uv"},      {"poetry.lock", "poetry"}, {"pdm.lock", NULL},
    {"Pipfile.lock", NULL}, {"pixi.lock", NULL},       {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "python",
             .summary = "Python projects, with pip, uv or Poetry."},
    .traits = SQ_STACK_TRIES_TOP | SQ_STACK_BUILDS_IN_PLACE,
    .order = 200,
    .markers = "pyproject.toml setup.py setup.cfg requirements.txt pytest.ini manage.py",
    .reads = ".flake8 mypy.ini tox.toml noxfile.py **/requirements/**/*.txt",
    .samples = "test_*.py *_test.py test.py tests.py",
    .drives = "/pyproject.toml /setup.py",
    .lockfiles = lockfiles,
    .path_files = "pyproject.toml setup.py Pipfile *requirements*.txt **/requirements/*.txt",
    .find_paths = python_find_paths,
    .describe = python_describe,
    .test_command = python_test_command,
    .setup_files = "tox.toml noxfile.py",
    .early_stops = (const char *const[]){"! stopping after ", "! Interrupted: ", NULL},
    .never_reports = ".venv .tox .nox __pycache__",
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
