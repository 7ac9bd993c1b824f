#include <sequant/kit/readers.h>
#include <sequant/kit/stack.h>

/* clang-format off */
static const sq_need sandbox[] = {
    {SQ_NEED_SETTINGS, .names = ".tool-versions .asdfrc .nvmrc .node-version .python-version .ruby-version"},
    {SQ_NEED_VARIABLE, .names = "ASDF_* MISE_* !MISE_*_DIR !MISE_*_FILE !MISE_*TOKEN* !MISE_*KEY* HOMEBREW_PREFIX HOMEBREW_CELLAR HOMEBREW_REPOSITORY CONDA_PREFIX"},
    {SQ_NEED_READ, .names = "installs plugins shims", .folder = "~/.asdf", .variable = "ASDF_DATA_DIR"},
    {SQ_NEED_READ, .names = "bin lib version.txt", .folder = "~/.asdf", .variable = "ASDF_DIR"},
    {SQ_NEED_READ, .names = "installs plugins shims", .folder = "~/.local/share/mise", .variable = "MISE_DATA_DIR", .when = "MISE_DATA_DIR"},
    {SQ_NEED_READ, .names = "mise/installs mise/plugins mise/shims", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_SETTINGS, .names = "*.toml", .folder = "~/.config/mise", .variable = "MISE_CONFIG_DIR", .when = "MISE_CONFIG_DIR"},
    {SQ_NEED_SETTINGS, .names = "mise/*.toml", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_SET, .names = "MISE_TRUSTED_CONFIG_PATHS=."},

    /* Java, which takes its home from the system's list of users */
    {SQ_NEED_VARIABLE, .names = "JAVA_OPTS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS"},
    {SQ_NEED_PATH, .names = "JAVA_HOME ANDROID_HOME ANDROID_SDK_ROOT"},
    {SQ_NEED_READ, .names = ".sdkman/candidates .jdks"},
    {SQ_NEED_SET, .names = "JAVA_TOOL_OPTIONS+=\"-Duser.home=~\""},

    /* C and C++ */
    {SQ_NEED_VARIABLE, .names = "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CMAKE_* *SAN_OPTIONS SDKROOT DEVELOPER_DIR NIX_CFLAGS_* NIX_LDFLAGS*"},
    {SQ_NEED_PATH, .names = "PKG_CONFIG_PATH CPATH LIBRARY_PATH LD_LIBRARY_PATH CMAKE_PREFIX_PATH"},
    {0},
};
/* clang-format on */

static const sq_stack stack = {
    .head = {SQ_HEAD(sq_stack, SQ_KIND_STACK), .name = "toolchains",
             .summary = "What compilers and managers of toolchains need in the sandbox."},
    /* Those of languages that have no stack of their own. */
    .caches = (const char *const[]){".ivy2", ".sbt", ".gem", ".stack", ".cabal", ".hex",
                                    ".pub-cache", ".ccache", NULL},
    .sandbox = sandbox,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &stack.head;
}
