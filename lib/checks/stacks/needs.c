/* What the stacks' tools need inside the sandbox. Their caches are not here: a guest has a home of
 * its own for those, so the variables that would move them are left out or set. */
#include "lib/checks/stack.h"

/* clang-format off */
const char *const sq_stack_caches[] = {
    ".cache", ".npm", ".yarn", ".bun", "go", ".cargo", ".m2", ".gradle", ".konan", ".ivy2", ".sbt",
    ".nuget", ".gem", ".stack", ".cabal", ".hex", ".pub-cache", ".ccache", "Library", NULL};

const char *const sq_stack_system_settings[] = {
    "/etc/npmrc", "/usr/etc/npmrc", "/usr/local/etc/npmrc", "/etc/pip.conf", "/etc/xdg/pip/pip.conf",
    "/etc/uv/uv.toml", "/etc/maven/settings.xml", NULL};

const sq_need sq_stack_needs[] = {
    /* Certificates, git, and managers of many toolchains */
    {SQ_NEED_PATH, .names = "SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE"},
    {SQ_NEED_READ, .names = "git/ignore git/attributes", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_SETTINGS, .names = ".tool-versions .asdfrc .nvmrc .node-version .python-version .ruby-version"},
    {SQ_NEED_VARIABLE, .names = "ASDF_* MISE_* !MISE_*_DIR !MISE_*_FILE !MISE_*TOKEN* !MISE_*KEY* HOMEBREW_PREFIX HOMEBREW_CELLAR HOMEBREW_REPOSITORY CONDA_PREFIX"},
    {SQ_NEED_READ, .names = "installs plugins shims", .folder = "~/.asdf", .variable = "ASDF_DATA_DIR"},
    {SQ_NEED_READ, .names = "bin lib version.txt", .folder = "~/.asdf", .variable = "ASDF_DIR"},
    {SQ_NEED_READ, .names = "installs plugins shims", .folder = "~/.local/share/mise", .variable = "MISE_DATA_DIR", .when = "MISE_DATA_DIR"},
    {SQ_NEED_READ, .names = "mise/installs mise/plugins mise/shims", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_SETTINGS, .names = "*.toml", .folder = "~/.config/mise", .variable = "MISE_CONFIG_DIR", .when = "MISE_CONFIG_DIR"},
    {SQ_NEED_SETTINGS, .names = "mise/*.toml", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_SET, .names = "MISE_TRUSTED_CONFIG_PATHS=."},

    /* Node */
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

    /* Python */
    {SQ_NEED_VARIABLE, .names = "PYTHON* PYTEST_ADDOPTS PYENV_ROOT PYENV_VERSION PIP_* UV_* POETRY_* "
                                "!*_CACHE_DIR !*_CONFIG_DIR !*_CONFIG_FILE !PYTHONPYCACHEPREFIX !UV_PUBLISH_* !POETRY_PYPI_TOKEN_*"},
    {SQ_NEED_SECRET, .names = "UV_INDEX_*_USERNAME UV_INDEX_*_PASSWORD POETRY_HTTP_BASIC_*"},
    {SQ_NEED_PATH, .names = "VIRTUAL_ENV PIP_CERT PIP_CONSTRAINT PIP_FIND_LINKS UV_PYTHON_INSTALL_DIR"},
    {SQ_NEED_READ, .names = "bin libexec plugins pyenv.d shims version versions", .folder = "~/.pyenv", .variable = "PYENV_ROOT"},
    {SQ_NEED_READ, .names = "lib/python*", .folder = "~/.local", .variable = "PYTHONUSERBASE"},
    {SQ_NEED_READ, .names = "uv/python/*", .folder = "~/.local/share", .variable = "XDG_DATA_HOME"},
    {SQ_NEED_LOGIN, .folder = "~/.config/pip/pip.conf", .variable = "PIP_CONFIG_FILE"},
    {SQ_NEED_LOGIN, .folder = "~/.config/uv/uv.toml", .variable = "UV_CONFIG_FILE", .when = "UV_CONFIG_FILE"},
    {SQ_NEED_LOGIN, .names = "pip/pip.conf uv/uv.toml pypoetry/auth.toml pypoetry/config.toml", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_LOGIN, .names = ".pip/pip.conf"},
    {SQ_NEED_SET, .names = "PIP_CACHE_DIR=~/.cache/pip UV_CACHE_DIR=~/.cache/uv"},

    /* Go */
    {SQ_NEED_VARIABLE, .names = "GOFLAGS GOPROXY GOPRIVATE GONOPROXY GONOSUMDB GONOSUMCHECK GOSUMDB GOINSECURE GOTOOLCHAIN "
                                "GO111MODULE GOEXPERIMENT GODEBUG GOOS GOARCH GOAMD64 GOMAXPROCS CGO_*"},
    {SQ_NEED_PATH, .names = "GOROOT"},
    {SQ_NEED_SETTINGS, .names = "go/env", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
    {SQ_NEED_SET, .names = "GOPATH=~/go GOMODCACHE=~/go/pkg/mod GOCACHE=~/.cache/go-build"},

    /* Rust */
    {SQ_NEED_VARIABLE, .names = "RUST_* RUSTC* RUSTDOC* RUSTFLAGS RUSTUP_* CARGO_* !CARGO_HOME !CARGO_*TARGET_DIR !CARGO_BUILD_BUILD_DIR"},
    {SQ_NEED_SECRET, .names = "CARGO_REGISTRY_TOKEN CARGO_REGISTRIES_*_TOKEN"},
    {SQ_NEED_READ, .folder = "~/.rustup", .variable = "RUSTUP_HOME"},
    {SQ_NEED_READ, .names = "bin", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    {SQ_NEED_SETTINGS, .names = "config config.toml", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    {SQ_NEED_LOGIN, .names = "credentials credentials.toml", .folder = "~/.cargo", .variable = "CARGO_HOME"},
    /* sccache would hand the work to a server of the user's, with the user's cache. */
    {SQ_NEED_SET, .names = "RUSTC_WRAPPER="},

    /* Java, which takes its home from the system's list of users */
    {SQ_NEED_VARIABLE, .names = "JAVA_OPTS JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS MAVEN_OPTS MAVEN_ARGS MVNW_REPOURL GRADLE_OPTS"},
    {SQ_NEED_SECRET, .names = "ORG_GRADLE_PROJECT_* MVNW_USERNAME MVNW_PASSWORD"},
    {SQ_NEED_PATH, .names = "JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME ANDROID_HOME ANDROID_SDK_ROOT"},
    {SQ_NEED_READ, .names = ".sdkman/candidates .jdks"},
    {SQ_NEED_SETTINGS, .names = ".m2/toolchains.xml"},
    {SQ_NEED_LOGIN, .names = ".m2/settings.xml .m2/settings-security*.xml"},
    {SQ_NEED_LOGIN, .names = "gradle.properties init.gradle init.gradle.kts init.d/*", .folder = "~/.gradle", .variable = "GRADLE_USER_HOME"},
    {SQ_NEED_SET, .names = "JAVA_TOOL_OPTIONS+=\"-Duser.home=~\" GRADLE_USER_HOME=~/.gradle"},
    /* The first wins over the user's settings.xml, and the second over their own MAVEN_OPTS. */
    {SQ_NEED_SET, .names = "JAVA_TOOL_OPTIONS+=\"-Dmaven.repo.local=~/.m2/repository\" MAVEN_OPTS+=-Dmaven.repo.local=~/.m2/repository"},

    /* C and C++ */
    {SQ_NEED_VARIABLE, .names = "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS MAKEFLAGS CMAKE_* *SAN_OPTIONS SDKROOT DEVELOPER_DIR NIX_CFLAGS_* NIX_LDFLAGS*"},
    {SQ_NEED_PATH, .names = "PKG_CONFIG_PATH CPATH LIBRARY_PATH LD_LIBRARY_PATH CMAKE_PREFIX_PATH"},
    {0},
};
/* clang-format on */
