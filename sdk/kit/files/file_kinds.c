/* What part a file plays, by its path. */
#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/paths.h>

static const char manifests[] =
    "package.json pnpm-workspace.yaml bunfig.toml .npmrc vite.config.* pyproject.toml setup.py "
    "setup.cfg tox.ini Pipfile *requirements*.txt **/requirements/*.txt go.mod go.work "
    "Cargo.toml **/.cargo/config.toml pom.xml *.gradle *.gradle.kts CMakeLists.txt *.cmake "
    "Makefile makefile GNUmakefile Makefile.am Makefile.in *.mk configure.ac meson.build "
    "Gemfile gems.rb Rakefile *.gemspec composer.json *.csproj *.sln *.slnx "
    "Directory.Packages.props *.versions.toml";

/* What a runner loads before every test. */
#define SET_UP_FILES                                                                               \
    "jest.setup.* vitest.setup.* setupTests.* spec_helper.rb rails_helper.rb "                     \
    "test_helper.rb **/test*/bootstrap.php"

/* What tests share. It judges as much as they do, in every language. */
#define HELPERS                                                                                    \
    "testutil/ testutils/ test[-_]utils/ testhelper/ testhelpers/ test[-_]helpers/ "               \
    "test[-_]utils.* test[-_]helpers.* testutil.*"

/* The first row that matches decides. */
static const struct rule {
    sq_file_kind kind;
    const char *patterns;
} rules[] = {
    {SQ_FILE_SEQUANT, "/.sequant/"},
    {SQ_FILE_CI, "/.github/workflows/ /.github/actions/ /.gitea/workflows/ /.forgejo/workflows/ "
                 "/.circleci/ /.buildkite/ /.woodpecker/ /.ci/ /.gitlab/ci/ /.gitlab-ci.yml "
                 "/.travis.yml /.drone.yml /.woodpecker.yml /.cirrus.yml /appveyor.yml "
                 "/.appveyor.yml /azure-pipelines.yml /bitbucket-pipelines.yml Jenkinsfile"},
    /* Inside these, even a manifest is only data. */
    {SQ_FILE_TEST, "testdata/ __fixtures__/ **/test*/**/fixtures/ **/src/test/resources/*/"},
    {SQ_FILE_TEST_CONFIG,
     "jest.config.* vitest.config.* vitest.workspace.* .mocharc* "
     "mocha.opts ava.config.* karma.conf.* playwright.config.* cypress.config.* .taprc .nycrc* "
     ".c8rc* pytest.ini .pytest.ini pytest.toml .pytest.toml noxfile.py .coveragerc "
     "sitecustomize.py usercustomize.py nextest.toml CTestCustom.cmake junit-platform.properties "
     "*.runsettings xunit.runner.json tox.toml "
     "testng.xml **/.mvn/maven.config .rspec .simplecov phpunit.xml* phpunit.dist.xml .proverc"},
    {SQ_FILE_LOCK, "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock "
                   "bun.lockb uv.lock poetry.lock pdm.lock Pipfile.lock go.sum go.work.sum "
                   "Cargo.lock gradle.lockfile Gemfile.lock gems.locked composer.lock "
                   "packages.lock.json"},
    {SQ_FILE_MANIFEST, manifests},
    {SQ_FILE_TEST,
     "test/ tests/ Test/ Tests/ __tests__/ __test__/ __mocks__/ __snapshots__/ e2e/ cypress/ "
     "testsuite/ /testing/ test-d/ *.*Tests/ *.Test/ *Tests.cs **/src/*Test/ **/src/testFixtures/ "
     "/t/ "
     "*.test.* *.spec.*[jt]s *.spec.[jt]sx *.test-d.ts *.snap *.bats *.test "
     "test.*[jt]s tests.*[jt]s test-*.*[jt]s *-test.*[jt]s *_test.* *_tests.* *_spec.rb "
     "*_unittest.* test_*.py test.py tests.py conftest.py tests.rs test_*.c test_*.cc test_*.cpp "
     "test-*.c test.c tests.c test.cpp tests.cpp test_*.sh test.sh run[-_]tests.* "
     "runtests.* /fixtures/ test[-_]data/ test[-_]fixtures/ *.golden *.approved.* " HELPERS
     " " SET_UP_FILES},
    {SQ_FILE_DOCS, "*.md *.mdx *.markdown *.rst *.adoc *.pod *.texi *.[1-8] /docs/ /doc/ /man/ "
                   "README* CHANGELOG* CHANGES* NEWS* HISTORY* LICEN[CS]E* COPYING* AUTHORS*"},
};

static const char test_cases[] = "*.test.* *.spec.* *_test.* *_spec.rb test_*.py test_*.sh *.bats "
                                 "*Test.* *Tests.* **/tests/*.rs";

/* These name a product's own files too, so each holds only for some languages. */
static const char spec_folders[] = "spec/ specs/";
static const char no_test_languages[] = "*.go **/src/main/";
static const char not_run[] = "*.d.ts *.d.[cm]ts *.config.*[jt]s .*rc.*js /docs/ /doc/";

/* All else is taken for code, since a check that only reads data is not refused. */
static const char data_extensions[] =
    /* Prose and translations */
    "txt text md mdx markdown rst adoc asciidoc pod texi texinfo org rdoc textile tex bib man roff "
    "rtf pdf doc docx odt xls xlsx ods ppt pptx epub po pot mo xlf xliff arb strings stringsdict "
    "xcstrings resx ftl srt vtt license dic aff "
    /* Templates and styles */
    "html htm xhtml in tmpl tpl template gotmpl gohtml j2 jinja jinja2 njk hbs handlebars mustache "
    "ejs erb eex heex haml slim pug jade liquid twig tera vm jsp cshtml mjml xsl xslt xaml ui "
    "storyboard xib example sample dist default stub css scss sass less styl pcss qss "
    /* Data and schemas */
    "json jsonc json5 jsonl ndjson geojson webmanifest har ipynb yaml yml toml ron edn xml xsd dtd "
    "rng wsdl rss atom rdf ttl csv tsv dat data log out expected snap golden diff patch map sum "
    "lock list lst proto textproto graphql gql avsc thrift prisma feature http ics eml dot gv mmd "
    "puml drawio excalidraw cff pem crt cer key pub asc sig "
    /* Settings */
    "ini cfg conf config cnf properties env rc options opts editorconfig ignore gitignore "
    "dockerignore dockerfile containerfile plist entitlements xcconfig pbxproj xcscheme sln props "
    "targets vcxproj fsproj iml code-workspace cabal opam nuspec rockspec spec service socket "
    "timer desktop pc tfvars hcl neon rules supp manifest typed version am ac "
    /* Images, sound, fonts and what else is no text */
    "svg png jpg jpeg gif webp avif bmp ico icns tif tiff heic psd eps xpm mp3 mp4 m4a wav ogg "
    "flac webm mov avi ttf otf woff woff2 eot glb gltf obj stl zip gz tgz bz2 xz zst tar 7z jar "
    "war whl bin exe dll so dylib a o class pyc wasm db sqlite sqlite3 parquet npy npz pkl onnx";
static const char data_names[] =
    "Dockerfile.* Containerfile.* Makefile.* COPYING.* LICEN[CS]E-* "
    "LICEN[CS]E.[A-Z]* README.[A-Z]* *.blade.php *.phtml *.[0-9] *.[0-9][0-9]";
/* Where a file with no extension is no script. */
static const char data_folders[] = ".*/ debian/ etc/ conf/ config/ data/ public/ static/ assets/ "
                                   "META-INF/ _headers _redirects gradlew mvnw";

static const char vendored[] = "node_modules/ vendor/ third_party/ .yarn/ /dist/ *.min.js "
                               "*.min.css *.map *.pb.go *_pb2.py *.generated.* gradlew mvnw";

static bool part_matches(const char *pattern, size_t pattern_length, const char *name,
                         size_t name_length)
{
    if (!strchr("*?[\\", *pattern) && *pattern != *name)
        return false; /* as nearly all do */
    char pattern_copy[NAME_MAX + 1], name_copy[NAME_MAX + 1];
    if (pattern_length > NAME_MAX || name_length > NAME_MAX)
        return false;
    memcpy(pattern_copy, pattern, pattern_length);
    memcpy(name_copy, name, name_length);
    pattern_copy[pattern_length] = name_copy[name_length] = '\0';
    return fnmatch(pattern_copy, name_copy, 0) == 0;
}

/* After a mismatch only the latest two stars take one more folder. Earlier ones could gain nothing
 * by it, and trying them takes exponential time. `anywhere` acts as two stars at the start. */
static bool parts_match(const char *pattern, const char *end, const char *path, bool anywhere)
{
    const char *after_stars = anywhere ? pattern : NULL, *tried = path;
    for (;;) {
        const char *slash = memchr(pattern, '/', (size_t)(end - pattern));
        size_t length = (size_t)((slash ? slash : end) - pattern), name = strcspn(path, "/");
        bool stars = length == 2 && sq_starts(pattern, "**");
        if (!stars && !(part_matches(pattern, length, path, name) && (!slash || path[name]))) {
            if (!after_stars || !(tried = strchr(tried, '/')))
                return false;
            pattern = after_stars;
            path = ++tried;
        } else if (!slash || slash + 1 == end) {
            return true;
        } else if (stars) {
            pattern = after_stars = slash + 1;
            tried = path;
        } else {
            pattern = slash + 1;
            path += name + 1;
        }
    }
}

static bool matches(const char *pattern, size_t length, const char *path)
{
    if (length < 1)
        return false;
    const char *end = pattern + length;
    if (!memchr(pattern, '/', length - 1))
        return parts_match(pattern, end, path, true);
    return parts_match(pattern + (sq_starts(pattern, "./") ? 2 : *pattern == '/'), end, path,
                       false);
}

bool sq_path_matches(const char *pattern, const char *path)
{
    return matches(pattern, strlen(pattern), path);
}

/* Most patterns spell a character that the path lacks, which is far quicker to see than a mismatch.
 * `possible` is indexed by character. */
static bool may_match(const char *pattern, size_t length, const bool *possible)
{
    for (size_t i = 0; i < length && pattern[i] != '[' && pattern[i] != '\\'; i++)
        if (!possible[(unsigned char)pattern[i]])
            return false;
    return true;
}

bool sq_path_matches_any(const char *patterns, const char *path)
{
    bool possible[UCHAR_MAX + 1] = {['*'] = true, ['?'] = true, ['.'] = true, ['/'] = true};
    for (const char *c = path; *c; c++)
        possible[(unsigned char)*c] = true;
    for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
        length = strcspn(patterns, " ");
        if (may_match(patterns, length, possible) && matches(patterns, length, path))
            return true;
    }
    return false;
}

bool sq_path_is_manifest(const char *path)
{
    return sq_path_matches_any(manifests, path);
}

bool sq_path_sets_up_tests(const char *path)
{
    return sq_path_matches_any(SET_UP_FILES, path);
}

bool sq_path_is_code(const char *path)
{
    const char *name = sq_path_name(path), *dot = strrchr(name, '.');
    if (!dot) /* A capital marks the likes of Dockerfile, CODEOWNERS and VERSION. */
        return !isupper((unsigned char)*name) && !sq_path_matches_any(data_folders, path);
    char extension[16] = "";
    for (size_t i = 0; dot[i + 1] && i + 1 < sizeof extension; i++)
        extension[i] = (char)tolower((unsigned char)dot[i + 1]);
    return *name != '.' && !sq_words_have(data_extensions, extension, strlen(extension)) &&
           !sq_path_matches_any(data_names, name);
}

bool sq_source_is_generated(sq_pool *pool, const char *text)
{
    enum { HEADER_BYTES = 600 };
    const char *top = text ? sq_dup_n(pool, text, strnlen(text, HEADER_BYTES)) : "";
    return sq_contains(top, "@generated") || sq_contains(top, "DO NOT EDIT");
}

bool sq_path_holds_test_cases(const char *path)
{
    return sq_path_matches_any(test_cases, path) && sq_path_is_code(path);
}

bool sq_path_is_vendored(const char *path)
{
    return sq_path_matches_any(vendored, path);
}

static bool is_usual_test(const struct rule *rule, const char *path)
{
    if (sq_path_matches_any(rule->patterns, path))
        return !sq_path_matches_any(no_test_languages, path) ||
               sq_path_matches_any("*_test.go testdata/ /test/ /tests/ /e2e/ " HELPERS, path);
    return sq_path_matches_any(spec_folders, path) && sq_path_matches_any("*.rb *.*[jt]s", path) &&
           !sq_path_matches_any("/src/ /lib/", path);
}

/* 1 if the settings call it a test, -1 if they say that it is none, else 0. The last one wins. */
static int declared_test(const sq_json *commands, const char *path)
{
    int declared = 0;
    SQ_JSON_EACH (item, sq_json_arr(commands, "testPaths")) {
        const char *pattern = sq_json_as_str(item, "");
        if (sq_path_matches(pattern + (*pattern == '!'), path))
            declared = *pattern == '!' ? -1 : 1;
    }
    return declared;
}

sq_file_kind sq_file_kind_of(const sq_json *commands, const char *path)
{
    int declared = declared_test(commands, path);
    bool source = sq_path_is_code(path) && !sq_path_matches_any(not_run, path);
    for (size_t i = 0; i < SQ_COUNT(rules); i++) {
        const struct rule *rule = &rules[i];
        if (rule->kind == SQ_FILE_DOCS && (declared > 0 || source))
            break;
        if (rule->kind == SQ_FILE_TEST ? declared >= 0 && is_usual_test(rule, path)
                                       : sq_path_matches_any(rule->patterns, path))
            return rule->kind;
    }
    return declared > 0 ? SQ_FILE_TEST : source ? SQ_FILE_SOURCE : SQ_FILE_DATA;
}
