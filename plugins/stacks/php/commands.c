/* The commands of a PHP project. */
#include <sequant/kit/file.h>
#include <sequant/kit/json.h>

#include "php.h"

#define INSTALL "composer install --no-interaction --no-progress"

static const char configs[] = "/phpunit.xml /phpunit.xml.dist /phpunit.dist.xml";

static sq_json *manifest_of(const sq_project *project)
{
    return sq_json_parse_loose(project->pool, sq_project_text(project, "composer.json"), NULL);
}

static bool requires(const sq_json *manifest, const char *package)
{
    return sq_json_get(sq_json_obj(manifest, "require-dev"), package) ||
           sq_json_get(sq_json_obj(manifest, "require"), package);
}

static const char *vendor_folder(const sq_json *manifest)
{
    return sq_json_str(sq_json_obj(manifest, "config"), "vendor-dir", "vendor");
}

static const char *bin_folder(sq_pool *pool, const sq_json *manifest)
{
    return sq_json_str(sq_json_obj(manifest, "config"), "bin-dir",
                       sq_path(pool, vendor_folder(manifest), "bin"));
}

static const char *installed(sq_pool *pool, const sq_json *manifest, const char *program)
{
    return sq_shell_quote(pool, sq_path(pool, bin_folder(pool, manifest), program));
}

/* If another package brings PHPUnit with it, PATH finds that one. */
static const char *phpunit_of(const sq_project *project, const sq_json *manifest)
{
    sq_pool *pool = project->pool;
    const char *program = "phpunit";
    if (requires(manifest, "phpunit/phpunit"))
        program = installed(pool, manifest, "phpunit");
    else if (requires(manifest, "symfony/phpunit-bridge"))
        program = installed(pool, manifest, "simple-phpunit");
    if (!manifest || sq_project_find(project, configs))
        return program;
    return sq_fmt(pool, "%s --bootstrap %s/autoload.php", program,
                  sq_shell_quote(pool, vendor_folder(manifest)));
}

static void describe_tests(sq_project *project, const sq_json *manifest)
{
    const char *first = sq_project_find(project, "/tests/**/*Test.php /test/**/*Test.php");
    const char *phpunit = phpunit_of(project, manifest);
    bool has_script = sq_json_get(sq_json_obj(manifest, "scripts"), "test") != NULL;
    if (requires(manifest, "pestphp/pest")) {
        project->runner = "pest";
        project->test = installed(project->pool, manifest, "pest");
    } else if (sq_project_find(project, configs)) {
        project->runner = "phpunit";
        project->test = phpunit;
    } else if (has_script) {
        project->test = "composer run-script --timeout=0 test";
    } else if (first) {
        project->runner = "phpunit";
        project->test =
            sq_fmt(project->pool, "%s %s", phpunit, sq_starts(first, "tests/") ? "tests" : "test");
    }
}

/* Scripts run the project's code, and a class map lists the classes of the tree. */
static bool only_downloads(const sq_project *project)
{
    const char *text = sq_project_text(project, "composer.json");
    for (const char *const *sign =
             SQ_STRINGS("\"pre-", "\"post-", "\"classmap", "\"optimize-autoloader\"", "\"path\"");
         *sign; sign++)
        if (sq_contains(text, *sign))
            return false;
    return true;
}

static void describe_setup(sq_project *project, const sq_json *manifest)
{
    sq_pool *pool = project->pool;
    const char *vendor = vendor_folder(manifest);
    project->package_manager = "composer";
    project->search(project, "PATH", bin_folder(pool, manifest));
    if (sq_project_has(project, sq_path(pool, vendor, "autoload.php")))
        return; /* the dependencies are committed */
    project->setup = INSTALL;
    if (!sq_project_has(project, "composer.lock"))
        project->setup = "if [ -f composer.lock ]; then " INSTALL "; else " INSTALL
                         " && rm -f composer.lock; fi";
    if (!sq_project_ignores(project, vendor))
        project->setup = sq_fmt(pool, "%s && echo '*' >%s/.gitignore", project->setup,
                                sq_shell_quote(pool, vendor));
    project->keep(project, sq_fmt(pool, "%s/", vendor));
    if (only_downloads(project))
        project->setup_ignores = "";
}

static const struct tool {
    const char *package, *files, *program, *arguments;
    bool types;
} tools[] = {
    {"laravel/pint", "/pint.json", "pint", " --test", false},
    {"friendsofphp/php-cs-fixer", "/.php-cs-fixer.php /.php-cs-fixer.dist.php", "php-cs-fixer",
     " fix --dry-run --diff --using-cache=no", false},
    {"squizlabs/php_codesniffer", "/phpcs.xml /phpcs.xml.dist /.phpcs.xml /.phpcs.xml.dist",
     "phpcs", " --report=emacs", false},
    {"phpstan/phpstan", "/phpstan.neon /phpstan.neon.dist /phpstan.dist.neon", "phpstan",
     " analyse --no-progress --error-format=raw", true},
    {"vimeo/psalm", "/psalm.xml /psalm.xml.dist", "psalm", " --no-progress --output-format=emacs",
     true},
};

static void describe_tools(sq_project *project, const sq_json *manifest)
{
    for (size_t i = 0; i < SQ_COUNT(tools); i++) {
        const struct tool *tool = &tools[i];
        const char **command = tool->types ? &project->typecheck : &project->lint;
        if (!*command && requires(manifest, tool->package) && sq_project_find(project, tool->files))
            *command = sq_fmt(project->pool, "%s%s",
                              installed(project->pool, manifest, tool->program), tool->arguments);
    }
}

int php_describe(sq_project *project)
{
    sq_json *manifest = manifest_of(project);
    if (!sq_project_find(project, "*.php"))
        return false;
    describe_tests(project, manifest);
    if (!manifest)
        return project->test != NULL;
    /* The packages inside a project, and its tools' own manifests, are tested from its top. */
    project->has_members = project->test != NULL;
    describe_setup(project, manifest);
    describe_tools(project, manifest);
    if (sq_project_has(project, "artisan"))
        project->dev = "php artisan serve --port=\"$PORT\"";
    return true;
}

/* Before version 10 PHPUnit takes only one path, so each file gets a run of its own. */
const char *php_test_command(const sq_project *project, const sq_chosen_test *tests, size_t count)
{
    sq_pool *pool = project->pool;
    if (!sq_eq(project->runner, "phpunit") || !sq_chosen_match(tests, count, "*Test.php"))
        return NULL;
    const char *phpunit = phpunit_of(project, manifest_of(project));
    sq_list runs = sq_list_new(pool);
    for (size_t first = 0, more; first < count; first += more) {
        for (more = 1; first + more < count && sq_eq(tests[first + more].file, tests[first].file);)
            more++;
        const char *run = sq_fmt(pool, "%s %s", phpunit, sq_chosen_files(pool, tests + first, 1));
        const char *names = sq_chosen_names(pool, tests + first, more);
        if (names)
            run = sq_fmt(pool, "%s --filter %s", run,
                         sq_shell_quote(pool, sq_fmt(pool, "/::%s\\b/", names)));
        sq_list_add(&runs, run);
    }
    if (runs.len == 1)
        return runs.items[0];
    return sq_fmt(pool, "{ failed=0; %s || failed=1; [ $failed = 0 ]; }",
                  sq_join(pool, runs.items, " || failed=1; "));
}
