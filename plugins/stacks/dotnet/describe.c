/* The commands of a solution, or of projects that are in none. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

#include "dotnet.h"

static const char *const settings[][2] = {
    /* Each of these servers would outlive the command. */
    {"MSBUILDDISABLENODEREUSE", "1"},
    {"DOTNET_CLI_USE_MSBUILD_SERVER", "0"},
    {"UseSharedCompilation", "false"},
    {"UseRazorBuildServer", "false"},
    /* An audit asks the feeds at every build, but only set-up has their logins. */
    {"NuGetAudit", "false"},
    {"MSBUILDTERMINALLOGGER", "off"},
    {"DOTNET_CLI_UI_LANGUAGE", "en"},
    /* Every new home folder is a first use. */
    {"DOTNET_NOLOGO", "1"},
    {"DOTNET_CLI_TELEMETRY_OPTOUT", "1"},
    {"DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1"},
    {"DOTNET_GENERATE_ASPNET_CERTIFICATE", "false"},
    {"DOTNET_ADD_GLOBAL_TOOLS_TO_PATH", "false"},
};

static const char others_code[] = "example*/ sample*/ template*/ fixtures/ testdata/ external/";

/* The files that match, as paths from the project's folder. */
static sq_list files_like(const sq_project *project, const char *patterns)
{
    sq_list found = sq_list_new(project->pool);
    size_t skipped = *project->folder ? strlen(project->folder) + 1 : 0;
    for (size_t i = 0; i < project->file_count; i++) {
        const char *path = project->files[i].path;
        if ((!skipped || sq_path_within(path, project->folder)) &&
            sq_path_matches_any(patterns, path + skipped) && !sq_path_is_vendored(path) &&
            !sq_path_matches_any(others_code, path + skipped))
            sq_list_add(&found, path + skipped);
    }
    return found;
}

static bool is_for_tests(const char *path, const char *text)
{
    for (const char *const *sign = SQ_STRINGS("Microsoft.NET.Test.Sdk", "<IsTestProject>true",
                                              "\"MSTest", "\"xunit.v3\"", "\"TUnit\"");
         *sign; sign++)
        if (sq_contains(text, *sign))
            return true;
    /* Its packages may be named in a Directory.Build.props. */
    return sq_path_matches_any("*Tests.??proj *.Test.??proj", sq_path_name(path));
}

static bool names_tests(const sq_project *project, const char *solution)
{
    const char *text = sq_project_text(project, solution);
    for (size_t i = 0; i < project->file_count; i++) {
        const sq_project_file *file = &project->files[i];
        if (sq_ends(file->path, "proj") && sq_contains(text, sq_path_name(file->path)) &&
            is_for_tests(file->path, file->text))
            return true;
    }
    return false;
}

/* Of several, one with tests, and then the shortest name: Shop.sln before Shop.Samples.sln. */
static const char *main_solution(const sq_project *project)
{
    const char *best = NULL;
    bool best_has_tests = false;
    for (const char **name = files_like(project, "/*.sln /*.slnx").items; *name; name++) {
        bool has_tests = names_tests(project, *name);
        if (!best || has_tests > best_has_tests ||
            (has_tests == best_has_tests && strlen(*name) < strlen(best))) {
            best = *name;
            best_has_tests = has_tests;
        }
    }
    return best;
}

/* Where there is a solution, a project is either part of it or not meant to be built with it. */
static bool is_left_to_solutions(const sq_project *project, const char *path)
{
    sq_project top = *project;
    top.folder = "";
    sq_list solutions = files_like(&top, SOLUTION_FILES);
    for (const char **name = solutions.items; *name; name++)
        if (strstr(sq_project_text(&top, *name), sq_path_name(path)))
            return true;
    return solutions.len && !is_for_tests(path, sq_project_text(project, path));
}

static bool uses_testing_platform(const sq_project *project)
{
    sq_project top = *project;
    top.folder = "";
    return sq_project_mentions(&top, "global.json", "Microsoft.Testing.Platform");
}

static const char *as_argument(sq_pool *pool, const char *path)
{
    return sq_shell_quote(pool, isalnum((unsigned char)*path) ? path : sq_fmt(pool, "./%s", path));
}

/* With `goes_on`, a failure does not keep the rest from running. */
static const char *for_each(sq_pool *pool, const char *verb, const sq_list *files, bool goes_on)
{
    sq_list commands = sq_list_new(pool);
    for (const char **file = files->items; *file; file++)
        sq_list_add(&commands, sq_fmt(pool, "dotnet %s %s", verb, as_argument(pool, *file)));
    if (commands.len < 2)
        return commands.items[0];
    if (!goes_on)
        return sq_join(pool, commands.items, " && ");
    return sq_fmt(pool, "failed=0; %s || failed=1; [ $failed = 0 ]",
                  sq_join(pool, commands.items, " || failed=1; "));
}

int dotnet_describe(sq_project *project)
{
    sq_pool *pool = project->pool;
    sq_list built = sq_list_new(pool), tested = sq_list_new(pool);
    const char *solution = main_solution(project);
    if (solution) {
        sq_list_add(&built, solution);
        sq_list_add_all(&tested, names_tests(project, solution) ? built.items : NULL);
    }
    /* Folders of tests are not searched for projects, so the top answers for those. */
    const char *own = *project->folder
                          ? "/*.csproj /*.fsproj /*.vbproj"
                          : "/*.[cf]sproj /*.vbproj /test/**/*.[cf]sproj /tests/**/*.[cf]sproj";
    for (const char **path = files_like(project, solution ? "" : own).items; *path; path++) {
        bool has_tests = is_for_tests(*path, sq_project_text(project, *path));
        if (is_left_to_solutions(project, *path) || (strchr(*path, '/') && !has_tests))
            continue;
        sq_list_add(&built, *path);
        if (has_tests)
            sq_list_add(&tested, *path);
    }
    if (!built.len)
        return 0;
    const char *test = !uses_testing_platform(project) ? "test"
                       : solution                      ? "test --solution"
                                                       : "test --project";
    project->setup = for_each(pool, "restore", &built, false);
    project->build = for_each(pool, "build", &built, false);
    project->test = for_each(pool, test, &tested, true);
    project->runner = project->test ? "dotnet" : NULL;
    project->package_manager = "nuget";
    project->has_members = solution != NULL;
    for (size_t i = 0; i < SQ_COUNT(settings); i++)
        project->set(project, settings[i][0], settings[i][1]);
    return 1;
}

/* The nearest one in the file's folder or above, or NULL. */
static const char *project_file_of(const sq_list *projects, const char *file)
{
    const char *nearest = NULL;
    size_t longest = 0;
    for (const char **path = projects->items; *path; path++) {
        size_t length = (size_t)(sq_path_name(*path) - *path);
        if (strncmp(*path, file, length) == 0 && (!nearest || length > longest)) {
            nearest = *path;
            longest = length;
        }
    }
    return nearest;
}

/* The class is left out, since an inherited test runs under the name of another. */
static const char *filter_for(sq_pool *pool, const sq_chosen_test *tests, size_t count)
{
    sq_buf filter = sq_buf_new(pool);
    for (size_t i = 0; i < count; i++) {
        if (!tests[i].name || strpbrk(tests[i].name, "@\\"))
            return "";
        sq_buf_fmt(&filter, "%sFullyQualifiedName~.%s", i ? "|" : "", tests[i].name);
    }
    return sq_fmt(pool, " --filter %s", sq_shell_quote(pool, filter.data));
}

const char *dotnet_test_command(const sq_project *project, const sq_chosen_test *tests,
                                size_t count)
{
    sq_pool *pool = project->pool;
    /* Under Microsoft.Testing.Platform, each framework has flags of its own. */
    if (!sq_chosen_match(tests, count, "*.cs") || sq_contains(project->test, "dotnet test --"))
        return NULL;
    sq_list all = files_like(project, PROJECT_FILES), chosen = sq_list_new(pool);
    for (size_t i = 0; i < count; i++) {
        const char *file = project_file_of(&all, tests[i].file);
        if (!file || !is_for_tests(file, sq_project_text(project, file)))
            return NULL;
        sq_list_add_once(&chosen, file);
    }
    return for_each(pool, sq_fmt(pool, "test%s", filter_for(pool, tests, count)), &chosen, true);
}
