/* The stacks that we know, with those that take only a few lines to describe. */
#include <string.h>

#include <sequant/kit/file.h>

#include "lib/checks/stacks/detect.h"

static bool describe_go(sq_project *project)
{
    if (strstr(sq_project_text(project, "go.mod"), "\nrequire") &&
        !sq_project_has(project, "vendor/"))
        project->setup = "go mod download";
    project->build = "go build -o /dev/null ./...";
    bool golangci =
        sq_project_find(project, "/.golangci.*") && sq_path_which(project->pool, "golangci-lint");
    project->lint = golangci ? "golangci-lint run" : "go vet ./...";
    project->test = "go test ./...";
    project->runner = "go";
    return sq_project_find(project, "*.go");
}

static bool describe_rust(sq_project *project)
{
    project->has_members = strstr(sq_project_text(project, "Cargo.toml"), "[workspace");
    if (sq_project_has(project, "Cargo.lock"))
        project->setup = "cargo fetch --locked";
    else
        project->setup = sq_project_ignores(project, "Cargo.lock") ? "cargo fetch"
                                                                   : "cargo fetch && rm Cargo.lock";
    if (!sq_project_mentions(project, "Cargo.toml", "dependencies"))
        project->setup = NULL;
    project->build = project->has_members ? "cargo build --workspace" : "cargo build";
    project->test = project->has_members ? "cargo test --workspace" : "cargo test";
    if (sq_project_find(project, "/clippy.toml /.clippy.toml") ||
        sq_project_mentions(project, "Cargo.toml", "lints.clippy"))
        project->lint = "cargo clippy --workspace --all-targets --message-format short";
    project->runner = project->package_manager = "cargo";
    /* A folder that checkouts share would let one answer for another. Within one, cargo rebuilds
     * whatever has changed; the programs that it last linked are not kept. */
    sq_json_put(sq_json_need_obj(project->commands, "env"), "CARGO_TARGET_DIR:b", false);
    for (const char *const *part = SQ_STRINGS("deps", "build", "incremental", ".fingerprint");
         *part; part++)
        sq_project_keep(project, sq_fmt(project->pool, "**/target/*/%s/", *part));
    return true;
}

/* Maven and Gradle fetch as they build, but in the sandbox only set-up has their logins. The script
 * is one of sq_stack_files, so with no sandbox it is not there. */
static void fetch_beforehand(sq_project *project, const char *program)
{
    const char *script = sq_fmt(project->pool, "~/.setup/%s-setup.sh", project->stack->name);
    project->setup = sq_fmt(project->pool, "[ ! -f %s ] || sh %s %s", script, script, program);
}

static bool describe_maven(sq_project *project)
{
    const char *program = sq_project_has(project, "mvnw") ? "sh mvnw" : "mvn";
    fetch_beforehand(project, program);
    project->test = sq_fmt(project->pool, "%s --batch-mode --fail-at-end test", program);
    project->runner = project->package_manager = "maven";
    return project->has_members = true;
}

static bool describe_gradle(sq_project *project)
{
    const char *program = sq_project_has(project, "gradlew") ? "sh gradlew" : "gradle";
    fetch_beforehand(project, program);
    project->test =
        sq_fmt(project->pool, "%s --no-daemon --console=plain --continue test", program);
    project->runner = project->package_manager = "gradle";
    return project->has_members = !sq_project_has(project, "pom.xml");
}

static const char *build_folder(const sq_project *project)
{
    return sq_project_has(project, "build/") ? "_build" : "build";
}

static bool describe_cmake(sq_project *project)
{
    const char *folder = build_folder(project), *files = "CMakeLists.txt *.cmake";
    project->build =
        sq_fmt(project->pool, "cmake -S . -B %s && echo '*' >%s/.gitignore && cmake --build %s",
               folder, folder, folder);
    if (sq_project_mentions(project, files, "add_test") ||
        sq_project_mentions(project, files, "ADD_TEST") ||
        sq_project_mentions(project, files, "_discover_tests")) {
        project->test = sq_fmt(project->pool, "ctest --test-dir %s --output-on-failure", folder);
        project->runner = "ctest";
    }
    return project->has_members = true;
}

static bool describe_meson(sq_project *project)
{
    const char *folder = build_folder(project);
    project->build = sq_fmt(project->pool, "meson setup %s && meson compile -C %s", folder, folder);
    if (sq_project_mentions(project, "meson.build", "test(")) {
        project->test = sq_fmt(project->pool, "meson test -C %s --print-errorlogs", folder);
        project->runner = "meson";
    }
    return project->has_members = true;
}

static bool describe_automake(sq_project *project)
{
    project->build = sq_project_has(project, "configure") ? "sh configure && make"
                                                          : "autoreconf -i && ./configure && make";
    if (sq_project_mentions(project, "Makefile.am *.mk", "TESTS") ||
        sq_project_mentions(project, "Makefile.am *.mk", "check-local")) {
        project->test = "make -k check";
        project->runner = "automake";
    }
    return project->has_members = true;
}

static const char *make_target(const sq_project *project, const char *const *names)
{
    const char *file = sq_project_find(project, "/GNUmakefile /Makefile /makefile");
    sq_list lines = sq_lines(project->pool, sq_project_text(project, file));
    for (; *names; names++)
        for (size_t i = 0; i < lines.len; i++) {
            const char *line = lines.items[i];
            size_t colon = strcspn(line, ":=#\t");
            if (line[colon] == ':' && line[colon + 1] != '=' &&
                sq_among(*names,
                         sq_split(project->pool, sq_dup_n(project->pool, line, colon), " ").items))
                return sq_fmt(project->pool, "make -k %s", *names);
        }
    return NULL;
}

static bool describe_make(sq_project *project)
{
    /* Elsewhere the first target could be anything, such as a deployment. */
    if (sq_project_find(project, "*.c *.cc *.cpp *.cxx"))
        project->build = "make";
    project->test = make_target(project, SQ_STRINGS("test", "check", "tests"));
    project->lint = make_target(project, SQ_STRINGS("lint"));
    return project->has_members = project->build || project->test;
}

static bool describe_bats(sq_project *project)
{
    const char *first = sq_project_find(project, "*.bats");
    if (!first)
        return false;
    project->test = sq_fmt(project->pool, "bats --tap --recursive %s",
                           sq_shell_quote(project->pool, sq_path_parent(project->pool, first)));
    project->runner = "bats";
    return true;
}

/* With no markers, a stack is looked for at the top only. */
const sq_stack sq_stacks[] = {
    {"node", "package.json", sq_describe_node, SQ_STACK_PRIMARY},
    {"python", "pyproject.toml setup.py setup.cfg requirements.txt pytest.ini manage.py",
     sq_describe_python, SQ_STACK_PRIMARY},
    {"go", "go.mod", describe_go, SQ_STACK_PRIMARY},
    {"rust", "Cargo.toml", describe_rust, SQ_STACK_PRIMARY},
    {"maven", "pom.xml", describe_maven, SQ_STACK_PRIMARY},
    {"gradle", "build.gradle build.gradle.kts settings.gradle settings.gradle.kts", describe_gradle,
     SQ_STACK_PRIMARY},
    {"cmake", "CMakeLists.txt", describe_cmake, SQ_STACK_NATIVE},
    {"automake", "Makefile.am", describe_automake, SQ_STACK_NATIVE},
    {"meson", "meson.build", describe_meson, SQ_STACK_NATIVE},
    {"make", "Makefile makefile GNUmakefile", describe_make, SQ_STACK_WRAPPER},
    {"python", NULL, sq_describe_python, SQ_STACK_WRAPPER},
    {"shell", NULL, describe_bats, SQ_STACK_WRAPPER},
};

const size_t sq_stack_count = SQ_COUNT(sq_stacks);
