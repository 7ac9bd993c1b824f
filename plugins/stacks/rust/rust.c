#include "rust.h"

static int describe(sq_project *project)
{
    project->has_members = sq_contains(sq_project_text(project, "Cargo.toml"), "[workspace");
    if (sq_project_has(project, "Cargo.lock"))
        project->setup = "cargo fetch --locked";
    else
        project->setup = sq_project_ignores(project, "Cargo.lock") ? "cargo fetch"
                                                                   : "cargo fetch && rm Cargo.lock";
    if (!sq_project_mentions(project, "Cargo.toml", "dependencies"))
        project->setup = NULL;
    project->setup_ignores = "*.rs";
    project->build = project->has_members ? "cargo build --workspace" : "cargo build";
    project->test = project->has_members ? "cargo test --workspace" : "cargo test";
    if (sq_project_find(project, "/clippy.toml /.clippy.toml") ||
        sq_project_mentions(project, "Cargo.toml", "lints.clippy"))
        project->lint = "cargo clippy --workspace --all-targets --message-format short";
    project->runner = project->package_manager = "cargo";
    /* A folder that checkouts share would let one answer for another. Within one, cargo rebuilds
     * whatever has changed; the programs that it last linked are not kept. */
    project->set(project, "CARGO_TARGET_DIR", NULL);
    for (const char *const *part = SQ_STRINGS("deps", "build", "incremental", ".fingerprint");
         *part; part++)
        project->keep(project, sq_fmt(project->pool, "**/target/*/%s/", *part));
    project->cache_notices = "*.rs *.md Cargo.toml Cargo.lock";
    return 1;
}

static const char shim[] = {
#include "cargo.sh.inc"
};

static const sq_hook hooks[] = {
    {"cargo", "cargo/cargo", shim, "PATH", "@/cargo", ":", .program = "cargo"},
    {0},
};

static const sq_line_format nextest = {
    .first = "PFSLT",
    .pattern = "^ +(PASS|FAIL|SKIP|LEAK|TIMEOUT|SIG[A-Z]+) \\[[^]]*\\] (\\([^)]*\\) )?(.+)$",
    .name_group = 3,
    .status_group = 1,
    .passed = "PASS LEAK",
    .skipped = "SKIP",
    .summary = " tests run: ",
    .repeats = "^ +Summary \\[",
};

static const sq_reader readers[] = {
    {"cargo", .line = cargo_read, .end = cargo_read_end},
    {"nextest", SQ_READER_GENERAL, .line = sq_read_format, .data = &nextest},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "RUST_* RUSTC* RUSTDOC* RUSTFLAGS RUSTUP_* CARGO_* !CARGO_HOME !CARGO_*TARGET_DIR !CARGO_BUILD_BUILD_DIR"},
    {SQ_NEED_SECRET, .names = "CARGO_REGISTRY_TOKEN CARGO_REGISTRIES_*_TOKEN"},
    {SQ_NEED_READ, .folder = "~/.rustup", .variable = "RUSTUP_HOME"},
    {SQ_NEED_READ, .names = "bin", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    {SQ_NEED_SETTINGS, .names = "config config.toml", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    {SQ_NEED_LOGIN, .names = "credentials credentials.toml", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    /* sccache would hand the work to a server of the user's, with the user's cache. */
    {SQ_NEED_SET, .names = "RUSTC_WRAPPER="},
    {0},
};
/* clang-format on */

static const sq_lockfile lockfiles[] = {
    {"Cargo.lock", "cargo"},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "rust",
             .summary = "Rust crates and workspaces, with Cargo."},
    .order = 400,
    .markers = "Cargo.toml",
    .drives = "/Cargo.toml",
    .early_stops = (const char *const[]){"could not compile", NULL},
    .never_reports = "incremental .fingerprint",
    .caches = (const char *const[]){".cargo", NULL},
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .lockfiles = lockfiles,
    .path_files = "Cargo.toml **/.cargo/config.toml",
    .find_paths = cargo_find_paths,
    .describe = describe,
    .test_command = cargo_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
