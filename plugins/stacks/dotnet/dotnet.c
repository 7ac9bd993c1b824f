#include "dotnet.h"

static const sq_reader readers[] = {
    {"dotnet", .file = dotnet_read_trx, .extension = "trx", .patterns = "*.trx"},
    {0},
};

/* MSBuild takes each variable as a property. */
static const sq_hook hooks[] = {
    {"dotnet", .variable = "VSTestLogger", .value = "trx", .separator = ";"},
    {"dotnet", .variable = "VSTestResultsDirectory", .value = "@/reports"},
    /* Probes pass no check of style. */
    {"dotnet", .variable = "RunAnalyzers", .value = "false", .only_with_probes = 1},
    {0},
};

/* Without this mark NuGet takes a lock in /tmp, whatever TMPDIR says, which Landlock refuses. */
static const sq_home_file home_files[] = {
    {.place = ".local/share/NuGet/Migrations/1", .text = ""},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "DOTNET_ROLL_FORWARD* DOTNET_SYSTEM_* DOTNET_LTTNG NUGET_CERT_REVOCATION_MODE"},
    {SQ_NEED_SECRET, .names = "NuGetPackageSourceCredentials_* VSS_NUGET_* ARTIFACTS_CREDENTIALPROVIDER_*"},
    {SQ_NEED_PATH, .names = "DOTNET_ROOT"},
    {SQ_NEED_READ, .names = "dotnet host metadata packs sdk sdk-manifests shared tools", .folder = "~/.dotnet"},
    {SQ_NEED_LOGIN, .names = ".nuget/NuGet/NuGet.Config .config/NuGet/NuGet.Config"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "dotnet", .summary = ".NET projects."},
    .traits = SQ_STACK_TRIES_TOP,
    .order = 680,
    .markers = SOLUTION_FILES " " PROJECT_FILES,
    .reads = "global.json",
    .setup_files = SOLUTION_FILES " " PROJECT_FILES " Directory.*.props Directory.*.targets "
                                  "global.json [Nn]u[Gg]et.[Cc]onfig packages.lock.json",
    .lockfiles = (const sq_lockfile[]){{"packages.lock.json", "dotnet"}, {0}},
    .describe = dotnet_describe,
    .test_command = dotnet_test_command,
    .early_stops = (const char *const[]){"): error CS", "Test Run Aborted", NULL},
    .caches = (const char *const[]){".nuget", NULL},
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .home_files = home_files,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
