#include "gradle.h"

static int describe(sq_project *project)
{
    const char *program = sq_project_has(project, "gradlew") ? "sh gradlew" : "gradle";
    /* It fetches as it builds, but in the sandbox only set-up has its logins. The script is one of
     * home_files, so with no sandbox it is not there. */
    project->setup =
        sq_fmt(project->pool, "[ ! -f ~/.setup/gradle-setup.sh ] || sh ~/.setup/gradle-setup.sh %s",
               program);
    project->setup_ignores = "*"; /* only what it downloaded is kept */
    project->test =
        sq_fmt(project->pool, "%s --no-daemon --console=plain --continue test", program);
    project->runner = project->package_manager = "gradle";
    project->has_members = !sq_project_has(project, "pom.xml");
    return project->has_members != 0;
}

static const sq_reader readers[] = {
    {"gradle", .file = sq_read_junit, .patterns = "**/test-results/**/TEST-*.xml"},
    {0},
};

/* The build cache does not know that a fault is selected, and would answer for the tests. */
static const sq_hook hooks[] = {
    {"gradle gradlew", .variable = "GRADLE_OPTS", .only_with_probes = 1,
     .value = "-Dorg.gradle.caching=false"},
    {0},
};

static const char setup_script[] = {
#include "gradle-setup.sh.inc"
};
static const char setup_task[] = {
#include "gradle-setup.gradle.inc"
};

static const sq_home_file home_files[] = {
    {".setup/gradle-setup.sh", setup_script, .for_setup_only = 1},
    {".setup/gradle-setup.gradle", setup_task, .for_setup_only = 1},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "GRADLE_OPTS"},
    {SQ_NEED_SECRET, .names = "ORG_GRADLE_PROJECT_*"},
    {SQ_NEED_PATH, .names = "GRADLE_HOME"},
    {SQ_NEED_LOGIN, .names = "gradle.properties init.gradle init.gradle.kts init.d/*", .folder = "~/.gradle", .variable = "GRADLE_USER_HOME"},
    {SQ_NEED_SET, .names = "GRADLE_USER_HOME=~/.gradle"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "gradle", .summary = "Gradle projects."},
    .order = 600,
    .markers = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts",
    .early_stops = (const char *const[]){"Compilation failed", NULL},
    .never_reports = ".gradle",
    .caches = (const char *const[]){".gradle", ".konan", NULL},
    .without_logins = gradle_without_logins,
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .home_files = home_files,
    .describe = describe,
    .test_command = gradle_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
