#include "node.h"

static const char shim[] = {
#include "node.sh.inc"
};
static const char hook[] = {
#include "node-hook.cjs.inc"
};
static const char reporter[] = {
#include "node-reporter.cjs.inc"
};

static const sq_hook hooks[] = {
    {"node npm npx", "node/node", shim, "PATH", "@/node", ":", .program = "node"},
    {"node npm npx", "node-reporter.cjs", reporter, .program = "node"},
    {"node npm npx", "node-hook.cjs", hook, "NODE_OPTIONS", "--require \"@/node-hook.cjs\"", " ",
     .program = "node"},
    {0},
};

static const sq_line_format bun = {
    .first = "(",
    .pattern = "^\\((pass|fail|skip|todo)\\) (.+)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "pass",
    .skipped = "skip todo",
    .summary = "bun test v",
    .repeats = " tests? (skipped|todo|failed):",
    .file_headings = true,
};

/* What node:test prints from version 23, where our reporter could not be added. */
static const sq_line_format node_spec = {
    .first = "✔﹣",
    .pattern = "^ *(✔|✖|﹣|⚠) (.+) \\([0-9.]+ms\\)( # .*)?$",
    .name_group = 2,
    .status_group = 1,
    .passed = "✔",
    .skipped = "﹣ ⚠",
    .summary = "ℹ tests ",
    .repeats = "^✖ failing tests:",
};

static const sq_reader readers[] = {
    {"node:test", .file = sq_read_rows, .extension = "node"},
    {"jest", .file = node_read_jest, .extension = "jest"},
    {"vitest", .file = node_read_jest, .extension = "vitest"},
    {"mocha", .file = sq_read_rows, .extension = "mocha"},
    {"bun", 0, .line = sq_read_format, .data = &bun},
    {"node:test", SQ_READER_LAST, .line = sq_read_format, .data = &node_spec},
    {0},
};

/* With its home on another mount, pnpm would put its store in the checkout. A variable would do
 * too, but npm warns of it. */
static const sq_home_file home_files[] = {
    {".config/pnpm/rc", .text = "store-dir=~/.local/share/pnpm/store\n"},
    {".config/pnpm/config.yaml", .text = "storeDir: ~/.local/share/pnpm/store\n"},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "NODE_ENV NODE_OPTIONS NODE_PATH NODE_NO_WARNINGS NODE_TLS_* NODE_USE_* NVM_DIR VOLTA_HOME "
                                "npm_config_* NPM_CONFIG_* YARN_* COREPACK_* BUN_CONFIG_* NEXT_TELEMETRY_DISABLED "
                                "!*_userconfig !*_USERCONFIG !*_cache !*_CACHE !*_store_dir !*_STORE_DIR !YARN_*_FOLDER !COREPACK_HOME"},
    {SQ_NEED_SECRET, .names = "NPM_TOKEN NODE_AUTH_TOKEN npm_config_*auth* NPM_CONFIG_*AUTH* YARN_NPM_AUTH_*"},
    {SQ_NEED_PATH, .names = "NODE_EXTRA_CA_CERTS PLAYWRIGHT_BROWSERS_PATH npm_config_cafile NPM_CONFIG_CAFILE"},
    {SQ_NEED_READ, .names = "nvm.sh nvm-exec alias versions/*/*/bin versions/*/*/lib versions/*/*/include", .folder = "~/.nvm", .variable = "NVM_DIR"},
    {SQ_NEED_READ, .names = "bin tools layout.*", .folder = "~/.volta", .variable = "VOLTA_HOME"},
    {SQ_NEED_READ, .names = "v1/*/*", .folder = "~/.cache/node/corepack", .variable = "COREPACK_HOME"},
    {SQ_NEED_SETTINGS, .names = "lastKnownGood.json", .folder = "~/.cache/node/corepack", .variable = "COREPACK_HOME"},
    {SQ_NEED_READ, .names = "ms-playwright/* puppeteer/*/* Cypress/*", .folder = "~/.cache", .variable = "XDG_CACHE_HOME"},
    {SQ_NEED_LOGIN, .folder = "~/.npmrc", .variable = "npm_config_userconfig", .when = "npm_config_userconfig"},
    {SQ_NEED_LOGIN, .folder = "~/.npmrc", .variable = "NPM_CONFIG_USERCONFIG"},
    {SQ_NEED_LOGIN, .names = "versions/*/*/etc/npmrc", .folder = "~/.nvm", .variable = "NVM_DIR"},
    {SQ_NEED_LOGIN, .names = "installs/node*/*/etc/npmrc", .folder = "~/.asdf", .variable = "ASDF_DATA_DIR"},
    {SQ_NEED_LOGIN, .names = "mise/installs/node/*/etc/npmrc", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_LOGIN, .names = "pnpm/auth.ini", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_LOGIN, .names = ".yarnrc .yarnrc.yml .bunfig.toml"},
    {SQ_NEED_SET, .names = "npm_config_cache=~/.npm"},
    {0},
};
/* clang-format on */

static const sq_lockfile lockfiles[] = {
    {"pnpm-lock.yaml", "pnpm corepack"},
    {"yarn.lock", "yarn corepack"},
    {"bun.lock", "bun"},
    {"bun.lockb", "bun"},
    {"package-lock.json", "npm"},
    {"npm-shrinkwrap.json", "npm"},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "node",
             .summary = "Node projects, with npm, pnpm, Yarn or Bun."},
    .traits = SQ_STACK_LABELS_MEMBERS | SQ_STACK_BUILDS_IN_PLACE,
    .order = 100,
    .markers = "package.json",
    .reads = "pnpm-lock.yaml .yarnrc.yml",
    .drives = "/package.json",
    .lockfiles = lockfiles,
    .path_files = "package.json pnpm-workspace.yaml",
    .find_paths = node_find_paths,
    .describe = node_describe,
    .test_command = node_test_command,
    /* These make a runner report to a parent, or name only the failures for an agent. */
    .test_env = (const char *const[]){"NODE_TEST_CONTEXT", "CLAUDECODE", "AGENT", NULL},
    .never_reports = "node_modules",
    .caches = (const char *const[]){".npm", ".yarn", ".bun", ".local/share/pnpm", NULL},
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .home_files = home_files,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
