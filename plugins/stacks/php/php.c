#include "php.h"

#include <sequant/kit/json.h>

static const char hook[] = {
#include "hook.php.inc"
};

#define WORDS "php phpunit composer"

/* An empty entry in PHP_INI_SCAN_DIR stands for PHP's own folder, which loads its extensions. */
static const sq_hook hooks[] = {
    {WORDS, "php/hook.php", hook, "SEQUANT_PHP_HOOK", "@/php/hook.php", .separator = ""},
    {WORDS, "php/hook.ini", "auto_prepend_file = \"${SEQUANT_PHP_HOOK}\"\n", "PHP_INI_SCAN_DIR",
     "@/php:", .separator = ""},
    {0},
};

static const sq_reader readers[] = {
    {"phpunit", .file = php_read_log, .extension = "phpunit"},
    {0},
};

static void find_paths(const sq_manifest *manifest)
{
    sq_json *composer = sq_json_parse_loose(manifest->pool, manifest->text, NULL);
    sq_json *named = sq_json_obj(composer, "repositories");
    sq_json *all = named ? sq_json_new_arr(manifest->pool) : sq_json_arr(composer, "repositories");
    for (const char **name = sq_json_keys(manifest->pool, named).items; *name; name++)
        sq_json_push(all, sq_json_get(named, *name));
    SQ_JSON_EACH (repository, all)
        if (sq_json_is(repository, "type", "path"))
            manifest->depends_on(manifest, sq_json_str(repository, "url", "."));
}

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "PHPENV_ROOT PHPENV_VERSION XDEBUG_MODE COMPOSER_ALLOW_SUPERUSER COMPOSER_MEMORY_LIMIT "
                                "COMPOSER_PROCESS_TIMEOUT COMPOSER_ROOT_VERSION COMPOSER_IGNORE_PLATFORM_REQ*"},
    {SQ_NEED_SECRET, .names = "COMPOSER_AUTH"},
    {SQ_NEED_PATH, .names = "PHPRC PHP_INI_SCAN_DIR COMPOSER_CAFILE"},
    {SQ_NEED_READ, .names = "bin libexec plugins shims version versions", .folder = "~/.phpenv", .variable = "PHPENV_ROOT"},
    {SQ_NEED_READ, .names = ".phpbrew/php"},
    {SQ_NEED_READ, .names = "vendor", .folder = "~/.composer", .variable = "COMPOSER_HOME"},
    {SQ_NEED_READ, .names = "composer/vendor", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_LOGIN, .names = "auth.json config.json", .folder = "~/.composer", .variable = "COMPOSER_HOME"},
    {SQ_NEED_LOGIN, .names = "composer/auth.json composer/config.json", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    /* For an .htaccess it would make ~/.config/composer, which then hides a later ~/.composer. */
    {SQ_NEED_SET, .names = "COMPOSER_CACHE_DIR=~/.cache/composer COMPOSER_HTACCESS_PROTECT=0"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "php",
             .summary = "PHP projects, with or without Composer."},
    .traits = SQ_STACK_TRIES_TOP,
    .order = 800,
    .markers = "composer.json phpunit.xml phpunit.xml.dist phpunit.dist.xml",
    .describe = php_describe,
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .test_command = php_test_command,
    .lockfiles = (const sq_lockfile[]){{"composer.lock", "composer"}, {0}},
    .path_files = "composer.json",
    .find_paths = find_paths,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
