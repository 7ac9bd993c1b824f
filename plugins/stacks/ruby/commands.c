/* The commands of a Ruby project. */
#include <string.h>

#include <sequant/kit/file.h>

#include "ruby.h"

static const char gem_lists[] = "/Gemfile /gems.rb /*.gemspec";
static const char specs[] = "/spec/**/*_spec.rb";
static const char tests[] = "/test/**/*_test.rb /test/**/test_*.rb /test/**/spec_*.rb "
                            "/test/**/*_spec.rb /tests/**/*_test.rb /tests/**/test_*.rb";

/* Gems that the machine has are used where they are. If one is missing, all go into .bundle. */
static const char install[] =
    "{ bundle check >/dev/null 2>&1 || { bundle config set --local path .bundle && "
    "echo '*' >.bundle/.gitignore && bundle install; }; }";

static bool has_gemfile(const sq_project *project)
{
    return sq_project_has(project, "Gemfile") || sq_project_has(project, "gems.rb");
}

/* Bundler looks in the folders above too. */
static const char *launched(const sq_project *project, const char *command)
{
    sq_project top = *project;
    top.folder = "";
    bool bundled = has_gemfile(project) || has_gemfile(&top);
    return bundled ? sq_fmt(project->pool, "bundle exec %s", command) : command;
}

static bool lists_gem(const sq_project *project, const char *start)
{
    return sq_project_mentions(project, gem_lists, sq_fmt(project->pool, "\"%s", start)) ||
           sq_project_mentions(project, gem_lists, sq_fmt(project->pool, "'%s", start));
}

/* minitest has specs too, under the same names. */
static bool uses_rspec(const sq_project *project)
{
    if (!sq_project_find(project, specs))
        return false;
    return sq_project_has(project, ".rspec") || lists_gem(project, "rspec") ||
           !(lists_gem(project, "minitest") ||
             sq_project_mentions(project, "/Rakefile /spec/spec_helper.rb", "minitest") ||
             sq_project_mentions(project, "/Rakefile", "TestTask"));
}

static bool is_rails(const sq_project *project)
{
    return sq_project_has(project, "bin/rails") && sq_project_has(project, "config/application.rb");
}

static bool has_test_task(const sq_project *project)
{
    const char *rakefile = sq_project_text(project, "Rakefile");
    for (const char *const *sign =
             SQ_STRINGS("TestTask.new do", "TestTask.new {", "TestTask.new\n", "TestTask.create",
                        "TestTask.new(:test)", "TestTask.new :test ", "TestTask.new(\"test\")",
                        "TestTask.new('test')", "TestTask.new(test:", "task :test ", "task(:test)",
                        "task test:");
         *sign; sign++)
        if (strstr(rakefile, *sign))
            return !has_gemfile(project) || lists_gem(project, "rake") || lists_gem(project, "hoe");
    return false;
}

static const char *minitest_command(const sq_project *project, bool has_rspec)
{
    bool has_specs = !has_rspec && sq_project_find(project, specs);
    if (!has_specs && !sq_project_find(project, tests))
        return NULL;
    if (is_rails(project))
        return "ruby bin/rails test";
    if (has_test_task(project))
        return launched(project, "rake test");
    const char *folder = has_specs ? "spec" : sq_project_has(project, "test/") ? "test" : "tests";
    return launched(project, sq_fmt(project->pool,
                                    "ruby -Ilib -I%s -e 'Dir[\"./%s/**/{*_test,test_*,*_spec,"
                                    "spec_*}.rb\"].sort.each { |file| require file }'",
                                    folder, folder));
}

static void describe_tests(sq_project *project)
{
    const char *rspec = uses_rspec(project) ? launched(project, "rspec") : NULL;
    const char *minitest = minitest_command(project, rspec != NULL);
    project->runner = rspec ? "rspec" : minitest ? "minitest" : NULL;
    project->test = rspec ? rspec : minitest;
    if (rspec && minitest)
        project->test =
            sq_fmt(project->pool, "{ %s; specs=$?; %s && [ $specs = 0 ]; }", rspec, minitest);
}

static const struct tool {
    const char *gem, *program, *file, *command;
    bool types;
} tools[] = {
    {"standard", "standardrb", ".standard.yml", "standardrb", false},
    {"rubocop", "rubocop", ".rubocop.yml", "rubocop", false},
    {"sorbet", "srb", "sorbet/config", "srb tc", true},
    {"steep", "steep", "Steepfile", "steep check", true},
};

static void describe_tools(sq_project *project)
{
    /* Set-up leaves out an optional group, and that is where such tools often are. */
    bool may_lack = sq_project_mentions(project, gem_lists, "optional");
    for (size_t i = 0; i < SQ_COUNT(tools); i++) {
        const struct tool *tool = &tools[i];
        const char **command = tool->types ? &project->typecheck : &project->lint;
        if (*command || !sq_project_has(project, tool->file))
            continue;
        if (lists_gem(project, tool->gem) && !may_lack)
            *command = launched(project, tool->command);
        else if (!has_gemfile(project) && sq_path_which(project->pool, tool->program))
            *command = tool->command;
    }
}

int ruby_describe(sq_project *project)
{
    describe_tests(project);
    /* A Gemfile may be there only for a site's generator or a release tool. */
    if (!project->test && !sq_project_find(project, "/*.gemspec /config.ru"))
        return false;
    if (has_gemfile(project)) {
        project->package_manager = "bundler";
        project->setup = install;
        project->setup_ignores = ""; /* the project's own gems are used where they are */
        project->keep(project, ".bundle/");
    }
    if (sq_project_mentions(project, "/Rakefile", "ExtensionTask"))
        project->build = launched(project, "rake compile");
    if (is_rails(project))
        project->dev = "ruby bin/rails server --port \"$PORT\"";
    describe_tools(project);
    return true;
}

/* ---- Chosen tests ---- */

static const char *chosen_specs(const sq_project *project, const sq_chosen_test *chosen,
                                size_t count)
{
    sq_buf command = sq_buf_new(project->pool);
    sq_buf_fmt(&command, "rspec %s", sq_chosen_files(project->pool, chosen, count));
    bool all_named = sq_chosen_names(project->pool, chosen, count) != NULL;
    for (size_t i = 0; all_named && i < count; i++)
        sq_buf_fmt(&command, " --example=%s", sq_shell_quote(project->pool, chosen[i].name));
    return launched(project, command.data);
}

/* Rails makes a method of `test "a b"`, and calls it test_a_b. */
static const char *name_filter(sq_pool *pool, const sq_chosen_test *chosen, size_t count)
{
    const char *names = sq_chosen_names(pool, chosen, count);
    if (!names)
        return "";
    names = sq_fmt(pool, "/%s/", sq_replace(pool, names, " ", "[ _]*"));
    return sq_fmt(pool, " -n %s", sq_shell_quote(pool, names));
}

const char *ruby_test_command(const sq_project *project, const sq_chosen_test *chosen, size_t count)
{
    sq_pool *pool = project->pool;
    if (!project->runner || !sq_chosen_match(chosen, count, "*.rb"))
        return NULL;
    for (size_t i = 0; sq_eq(project->runner, "rspec") && i < count; i++)
        if (sq_starts(chosen[i].file, "spec/"))
            return sq_chosen_match(chosen, count, specs) ? chosen_specs(project, chosen, count)
                                                         : NULL;
    const char *files = sq_chosen_files(pool, chosen, count);
    const char *filter = name_filter(pool, chosen, count);
    if (is_rails(project))
        return sq_fmt(pool, "ruby bin/rails test %s%s", files, filter);
    const char *folder = sq_chosen_match(chosen, count, "/spec/")    ? "spec"
                         : sq_chosen_match(chosen, count, "/tests/") ? "tests"
                                                                     : "test";
    const char *loader =
        count > 1 ? " -e 'require \"./#{ARGV.shift}\" while ARGV[0] =~ /\\.rb$/'" : "";
    return launched(project, sq_fmt(pool, "ruby -Ilib -I%s%s %s%s", folder, loader, files, filter));
}
