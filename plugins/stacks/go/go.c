#include "go.h"

#include <string.h>

#include <sequant/kit/file.h>

static int describe(sq_project *project)
{
    if (strstr(sq_project_text(project, "go.mod"), "\nrequire") &&
        !sq_project_has(project, "vendor/"))
        project->setup = "go mod download";
    project->setup_ignores = "*.go";
    project->build = "go build -o /dev/null ./...";
    bool golangci =
        sq_project_find(project, "/.golangci.*") && sq_path_which(project->pool, "golangci-lint");
    project->lint = golangci ? "golangci-lint run" : "go vet ./...";
    project->test = "go test ./...";
    project->runner = "go";
    return sq_project_find(project, "*.go") != NULL;
}

static const char shim[] = {
#include "go.sh.inc"
};

static const sq_hook hooks[] = {
    {"go", "go/go", shim, "PATH", "@/go", ":", .program = "go"},
    {0},
};

static const sq_reader readers[] = {
    {"go", .line = go_read, .end = go_read_end},
    {0},
};

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_VARIABLE, .names = "GOFLAGS GOPROXY GOPRIVATE GONOPROXY GONOSUMDB GONOSUMCHECK GOSUMDB GOINSECURE GOTOOLCHAIN "
                                "GO111MODULE GOEXPERIMENT GODEBUG GOOS GOARCH GOAMD64 GOMAXPROCS CGO_*"},
    {SQ_NEED_PATH, .names = "GOROOT"},
    {SQ_NEED_SETTINGS, .names = "go/env", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_SET, .names = "GOPATH=~/go GOMODCACHE=~/go/pkg/mod GOCACHE=~/.cache/go-build"},
    {0},
};
/* clang-format on */

static const sq_lockfile lockfiles[] = {
    {"go.sum", "go"},
    {0},
};

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "go", .summary = "Go modules."},
    .order = 300,
    .markers = "go.mod",
    .caches = (const char *const[]){"go", NULL},
    .sandbox = sandbox,
    .readers = readers,
    .hooks = hooks,
    .lockfiles = lockfiles,
    .path_files = "go.mod go.work",
    .find_paths = go_find_paths,
    .describe = describe,
    .test_command = go_test_command,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
