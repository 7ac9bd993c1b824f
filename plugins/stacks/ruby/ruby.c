#include "ruby.h"

#include <string.h>

static const char hook[] = {
#include "hook.rb.inc"
};

/* RubyGems loads a file of this name as Ruby starts, if there is one. An option in RUBYOPT would do
 * too, but its path could hold no space. */
static const sq_hook hooks[] = {
    {"ruby bundle rake rspec rails", "ruby/rubygems/defaults/ruby.rb", hook, "RUBYLIB", "@/ruby",
     ":", .survives_assignment = 1},
    {0},
};

static const sq_reader readers[] = {
    {"minitest", .file = sq_read_rows, .extension = "minitest"},
    {"rspec", .file = sq_read_rows, .extension = "rspec"},
    {"test-unit", .file = sq_read_rows, .extension = "testunit"},
    {0},
};

/* `bundle exec` must leave out the same groups of gems as set-up did. */
static int without_logins(const char *path, const char *text, const sq_sink *rest)
{
    if (!sq_ends(path, "/.bundle/config"))
        return 0;
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (sq_starts(text, "BUNDLE_WITHOUT:") || sq_starts(text, "BUNDLE_WITH:") ||
            sq_starts(text, "BUNDLE_FORCE_RUBY_PLATFORM:"))
            rest->write(rest->context, text, length);
    }
    return 1;
}

/* As in `gem "a", path: "../a"`, `:path => "../a"` and `path "../gems" do`. */
static void find_paths(const sq_manifest *manifest)
{
    for (const char **line = sq_lines(manifest->pool, manifest->text).items; *line; line++) {
        const char *code = sq_dup_n(manifest->pool, *line, strcspn(*line, "#"));
        for (const char *at = code; (at = strstr(at, "path"));) {
            bool is_word = at == code || strchr(" \t,(:", at[-1]);
            at += strlen("path");
            at += strspn(at, " :=>(");
            const char *end = is_word && (*at == '"' || *at == '\'') ? strchr(at + 1, *at) : NULL;
            if (end)
                manifest->depends_on(manifest,
                                     sq_dup_n(manifest->pool, at + 1, (size_t)(end - at - 1)));
        }
    }
}

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "RUBYOPT RUBYLIB RUBY_* RBENV_ROOT RBENV_VERSION BUNDLE_JOBS BUNDLE_RETRY BUNDLE_WITH BUNDLE_WITHOUT "
                                "BUNDLE_FORCE_RUBY_PLATFORM"},
    /* Bundler spells a host's login as BUNDLE_GEMS__EXAMPLE__COM. */
    {SQ_NEED_SECRET, .names = "BUNDLE_*__*"},
    {SQ_NEED_PATH, .names = "GEM_HOME GEM_PATH BUNDLE_SSL_CA_CERT"},
    {SQ_NEED_READ, .names = "bin libexec plugins rbenv.d shims version versions", .folder = "~/.rbenv", .variable = "RBENV_ROOT"},
    {SQ_NEED_READ, .names = ".rubies .rvm/rubies .rvm/gems .gem/ruby"},
    {SQ_NEED_READ, .names = "gem/ruby", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_LOGIN, .names = ".bundle/config .gemrc"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "ruby",
             .summary = "Ruby projects, with or without Bundler."},
    .traits = SQ_STACK_TRIES_TOP,
    .order = 700,
    .markers = "Gemfile gems.rb Rakefile .rspec",
    .samples = "spec_helper.rb",
    .drives = "/Rakefile",
    .describe = ruby_describe,
    .setup_files = "*.gemspec gems.rb gems.locked .ruby-version",
    .never_reports = ".bundle",
    .caches = (const char *const[]){".bundle/cache", NULL},
    .sandbox = sandbox,
    .without_logins = without_logins,
    .readers = readers,
    .hooks = hooks,
    .test_command = ruby_test_command,
    .lockfiles = (const sq_lockfile[]){{"Gemfile.lock", "bundle"}, {"gems.locked", "bundle"}, {0}},
    .path_files = "Gemfile gems.rb *.gemspec",
    .find_paths = find_paths,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
