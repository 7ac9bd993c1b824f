#include "maven.h"

#include <sequant/kit/readers.h>

static int describe(sq_project *project)
{
    const char *program = sq_project_has(project, "mvnw") ? "sh mvnw" : "mvn";
    /* It fetches as it builds, but in the sandbox only set-up has its logins. The script is one of
     * home_files, so with no sandbox it is not there. */
    project->setup =
        sq_fmt(project->pool, "[ ! -f ~/.setup/maven-setup.sh ] || sh ~/.setup/maven-setup.sh %s",
               program);
    project->setup_ignores = "*"; /* it builds a copy, and keeps only what it downloaded */
    project->test = sq_fmt(project->pool, "%s --batch-mode --fail-at-end test", program);
    project->runner = project->package_manager = "maven";
    project->has_members = 1;
    return 1;
}

static const sq_reader readers[] = {
    {"maven", .file = sq_read_junit,
     .patterns = "**/surefire-reports/TEST-*.xml **/failsafe-reports/TEST-*.xml"},
    {0},
};

/* Probes pass no check of style, and these can run before the tests. */
static const sq_hook hooks[] = {
    {"mvn mvnw", .variable = "MAVEN_OPTS", .only_with_probes = 1,
     .value = "-Dcheckstyle.skip=true -Dspotless.check.skip=true -Dspotless.apply.skip=true "
              "-Dpmd.skip=true -Dcpd.skip=true -Dspotbugs.skip=true -Danimal.sniffer.skip=true "
              "-Dforbiddenapis.skip=true -Dmodernizer.skip=true -Dfmt.skip=true "
              "-Dformatter.skip=true -Dspring-javaformat.skip=true -Dimpsort.skip=true "
              "-Dlicense.skip=true -Drat.skip=true -Djacoco.haltOnFailure=false "
              "-Dmaven.build.cache.enabled=false"},
    {0},
};

static const char setup_script[] = {
#include "maven-setup.sh.inc"
};

static const sq_home_file home_files[] = {
    {".setup/maven-setup.sh", setup_script, .for_setup_only = 1},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "MAVEN_OPTS MAVEN_ARGS MVNW_REPOURL"},
    {SQ_NEED_SECRET, .names = "MVNW_USERNAME MVNW_PASSWORD"},
    {SQ_NEED_PATH, .names = "MAVEN_HOME M2_HOME"},
    {SQ_NEED_SETTINGS, .names = ".m2/toolchains.xml"},
    {SQ_NEED_LOGIN, .names = ".m2/settings.xml .m2/settings-security*.xml"},
    /* The first wins over the user's settings.xml, and the second over their own MAVEN_OPTS. */
    {SQ_NEED_SET, .names = "JAVA_TOOL_OPTIONS+=\"-Dmaven.repo.local=~/.m2/repository\" MAVEN_OPTS+=-Dmaven.repo.local=~/.m2/repository"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "maven", .summary = "Maven projects."},
    .order = 500,
    .markers = "pom.xml",
    .early_stops = (const char *const[]){"COMPILATION ERROR", "........ SKIPPED", NULL},
    .caches = (const char *const[]){".m2", NULL},
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .home_files = home_files,
    .describe = describe,
    .test_command = maven_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
