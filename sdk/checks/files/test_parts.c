/* Comparing and exchanging the parts of files that are about tests. */
#include <string.h>

#include "checks/files/parts.h"
#include "checks/languages/syntax.h"
#include "util/file.h"
#include "util/text.h"

enum trait {
    GRAFTS = 1 << 0,     /* its other parts are not about tests */
    ONLY_TESTS = 1 << 1, /* its parts are tests, not their configuration */
    LISTS = 1 << 2,      /* a new test has to be listed there */
};

static const struct format {
    const char *patterns;
    void (*find)(sq_parts *parts, const char *text);
    const char *like; /* a file whose language has the same comments */
    unsigned traits;
} formats[] = {
    {"*.rs", sq_parts_of_rust, "a.rs", GRAFTS | ONLY_TESTS},
    {"conftest.py", sq_parts_of_conftest, "a.py", 0},
    {"*_test.go", sq_parts_of_go_test, "a.go", 0},
    {"vite.config.*", sq_parts_of_vite, "a.ts", GRAFTS},
    {"*.gradle *.gradle.kts", sq_parts_of_gradle, "a.java", GRAFTS},
    {"pyproject.toml setup.cfg tox.ini Cargo.toml bunfig.toml **/.cargo/config.toml",
     sq_parts_of_sections, "a.py", GRAFTS},
    {"pom.xml", sq_parts_of_pom, NULL, GRAFTS},
    {"Makefile makefile GNUmakefile Makefile.am Makefile.in *.mk", sq_parts_of_make, "a.sh",
     GRAFTS | LISTS},
    {"CMakeLists.txt *.cmake", sq_parts_of_cmake, "a.sh", GRAFTS | LISTS},
};

/* What lets a failing test pass, or keeps it from running. A word that ends in * is a prefix. */
static const char muffles[] = "|| true exit -@* @-* -./* -$* -k -i .IGNORE* XFAIL_TESTS* DISABLED "
                              "WILL_FAIL SKIP_* PASS_REGULAR_EXPRESSION -DNDEBUG *LOG_COMPILER "
                              "*LOG_DRIVER filter-out |";

/* Keys of a runner's settings that only list markers or shape its output. */
static const char harmless_keys[] = "markers minversion required_plugins console_output_style "
                                    "log_* junit_* verbosity_*";

sq_part *sq_parts_add(sq_parts *parts, size_t start, size_t end, const char *name)
{
    if (parts->len == parts->capacity) {
        parts->capacity = parts->capacity * 2 + 8;
        parts->items = sq_resize(parts->pool, parts->items, parts->capacity * sizeof *parts->items);
    }
    parts->items[parts->len] = (sq_part){.start = start, .end = end, .name = name};
    return &parts->items[parts->len++];
}

static const struct format *format_of(const char *path)
{
    for (size_t i = 0; i < SQ_COUNT(formats); i++)
        if (sq_path_matches_any(formats[i].patterns, path))
            return &formats[i];
    return NULL;
}

static bool is_package(const char *path)
{
    return sq_eq(sq_path_name(path), "package.json");
}

static sq_parts parts_of(sq_pool *pool, const struct format *format, const char *text)
{
    sq_parts parts = {.pool = pool};
    if (text)
        format->find(&parts, text);
    return parts;
}

static char *text_of(sq_pool *pool, const char *text, const sq_part *part)
{
    return sq_dup_n(pool, text + part->start, part->end - part->start);
}

/* ---- Grafting ---- */

char *sq_tests_within(sq_pool *pool, const char *path, const char *text)
{
    if (is_package(path)) {
        sq_json *tests = sq_package_tests(pool, text);
        return sq_json_keys(pool, tests).len ? sq_json_pretty(pool, tests) : sq_dup(pool, "");
    }
    const struct format *format = format_of(path);
    if (!format || !(format->traits & GRAFTS))
        return NULL;
    sq_parts parts = parts_of(pool, format, text);
    sq_buf out = sq_buf_new(pool);
    for (size_t i = 0; i < parts.len; i++)
        sq_buf_fmt(&out, "%s\n", sq_trim(pool, text_of(pool, text, &parts.items[i])));
    return out.data;
}

/* Adds the first unused part of that name, if there is one, and marks it as used. */
static void add_namesake(sq_buf *out, sq_parts *wanted, const char *tests, const char *name)
{
    for (size_t i = 0; i < wanted->len; i++)
        if (sq_eq(wanted->items[i].name, name)) {
            const char *text = text_of(out->pool, tests, &wanted->items[i]);
            bool unended = !tests[wanted->items[i].end] && !sq_ends(text, "\n");
            sq_buf_fmt(out, "%s%s", text, unended ? "\n" : "");
            wanted->items[i].name = NULL;
            return;
        }
}

static char *add_where_it_belongs(sq_pool *pool, char *out, const char *tests, const sq_part *part)
{
    const char *text = text_of(pool, tests, part);
    if (!part->anchor)
        return sq_fmt(pool, "%s\n%s\n", out, text);
    const char *anchor = *part->anchor ? strstr(out, part->anchor) : NULL;
    return anchor ? sq_fmt(pool, "%.*s%s\n%s", (int)(anchor - out), out, text, anchor) : out;
}

const char *sq_tests_graft(sq_pool *pool, const char *path, const char *code, const char *tests)
{
    if (is_package(path))
        return sq_package_graft(pool, code, tests);
    const struct format *format = format_of(path);
    if (!format || !(format->traits & GRAFTS))
        return NULL;
    if (sq_eq(sq_tests_within(pool, path, code), sq_tests_within(pool, path, tests)))
        return code;
    sq_parts own = parts_of(pool, format, code), wanted = parts_of(pool, format, tests);
    sq_buf out = sq_buf_new(pool);
    size_t copied = 0;
    for (size_t i = 0; i < own.len; i++) {
        sq_buf_add_n(&out, code + copied, own.items[i].start - copied);
        add_namesake(&out, &wanted, tests, own.items[i].name);
        copied = own.items[i].end;
    }
    sq_buf_add(&out, code + copied);
    char *grafted = out.data;
    for (size_t i = 0; i < wanted.len; i++)
        if (wanted.items[i].name)
            grafted = add_where_it_belongs(pool, grafted, tests, &wanted.items[i]);
    return grafted;
}

/* ---- Judging a change ---- */

typedef struct judgement {
    sq_config_change change;
    const char *what;
} judgement;

static void raise_to(judgement *judged, sq_config_change change, const char *what)
{
    if (change > judged->change)
        *judged = (judgement){change, what};
}

static char *without_between(sq_pool *pool, const char *text, const char *open, const char *close)
{
    sq_buf out = sq_buf_new(pool);
    for (const char *start, *end; (start = strstr(text, open)) && (end = strstr(start, close));) {
        sq_buf_add_n(&out, text, (size_t)(start - text));
        text = end + strlen(close);
    }
    sq_buf_add(&out, text);
    return out.data;
}

static char *without_harmless_keys(sq_pool *pool, const char *text)
{
    sq_list lines = sq_lines(pool, text);
    sq_buf out = sq_buf_new(pool);
    bool harmless = false;
    for (size_t i = 0; i < lines.len; i++) {
        const char *line = lines.items[i];
        if (sq_code_is_word(*line) || *line == '[')
            harmless =
                sq_path_matches_any(harmless_keys, sq_dup_n(pool, line, strcspn(line, " =")));
        if (!harmless)
            sq_buf_fmt(&out, "%s\n", line);
    }
    return out.data;
}

/* The words of a part that have a meaning. */
static sq_list words_in(sq_pool *pool, const char *like, const char *text)
{
    if (!like) {
        text = without_between(pool, text, "<!--", "-->");
        text = without_between(pool, text, "<version>", "</version>");
        return sq_split(pool, text, " \t\r\n<>");
    }
    text = sq_source_blank(pool, sq_language_of(like, NULL), text, SQ_BLANK_COMMENTS);
    if (sq_starts(text, "["))
        text = without_harmless_keys(pool, text);
    return sq_split(pool, text, " \t\r\n\\,;()[]{}=:\"'");
}

static bool has_muffle(sq_pool *pool, const sq_list *words, const sq_list *known)
{
    for (size_t i = 0; i < words->len; i++)
        if (!sq_among(words->items[i], known->items) &&
            sq_path_matches_any(muffles, sq_replace(pool, words->items[i], "/", "./")))
            return true;
    return false;
}

static bool names_file(const char *word)
{
    return *word != '-' && (strchr(word, '/') || strchr(word, '.') || strcasestr(word, "test"));
}

/* Whether every word of `words` that `known` lacks could name a test. */
static bool adds_only_files(const sq_list *words, const sq_list *known)
{
    for (size_t i = 0; i < words->len; i++)
        if (!sq_among(words->items[i], known->items) && !names_file(words->items[i]))
            return false;
    return true;
}

static bool keeps_all(const sq_list *old, const sq_list *now)
{
    size_t kept = 0;
    for (size_t i = 0; i < now->len && kept < old->len; i++)
        kept += sq_eq(now->items[i], old->items[kept]);
    return kept == old->len;
}

/* In a build file, an addition is a new test unless it muffles. What is lost may be a renaming. */
static sq_config_change listing_change(sq_pool *pool, const sq_list *old, const sq_list *now)
{
    if (has_muffle(pool, now, old))
        return SQ_CONFIG_CHANGED;
    if (keeps_all(old, now))
        return SQ_CONFIG_SAME;
    sq_list lost = sq_list_new(pool);
    for (size_t i = 0; i < old->len; i++)
        if (!sq_among(old->items[i], now->items))
            sq_list_add(&lost, old->items[i]);
    bool renamed = lost.len && now->len >= old->len && adds_only_files(&lost, now) &&
                   adds_only_files(now, old);
    return renamed ? SQ_CONFIG_MAYBE : SQ_CONFIG_CHANGED;
}

/* The words of all the parts that have this name, or with NULL of all parts. */
static sq_list words_named(const struct format *format, const sq_parts *parts, const char *text,
                           const char *name)
{
    sq_pool *pool = parts->pool;
    sq_list words = sq_list_new(pool);
    for (size_t i = 0; i < parts->len; i++)
        if (!name || sq_eq(parts->items[i].name, name))
            sq_list_add_all(
                &words, words_in(pool, format->like, text_of(pool, text, &parts->items[i])).items);
    return words;
}

static void judge_parts(judgement *judged, sq_pool *pool, const struct format *format,
                        const char *before, const char *after)
{
    sq_parts old = parts_of(pool, format, before), now = parts_of(pool, format, after);
    sq_config_change listing = SQ_CONFIG_SAME;
    if (format->traits & LISTS) {
        sq_list was = words_named(format, &old, before, NULL);
        sq_list is = words_named(format, &now, after, NULL);
        listing = listing_change(pool, &was, &is);
    }
    for (size_t i = 0; i < old.len + now.len; i++) {
        const sq_part *part = i < old.len ? &old.items[i] : &now.items[i - old.len];
        sq_list was = words_named(format, &old, before, part->name);
        sq_list is = words_named(format, &now, after, part->name);
        if (was.len == is.len && keeps_all(&was, &is))
            continue;
        if (!(format->traits & LISTS))
            raise_to(judged, part->indirect ? SQ_CONFIG_MAYBE : SQ_CONFIG_CHANGED, part->name);
        else if (listing_change(pool, &was, &is) != SQ_CONFIG_SAME)
            raise_to(judged, listing, part->name);
    }
}

static sq_config_change member_change(sq_pool *pool, sq_json *old, sq_json *now)
{
    if (json_object_equal(old, now))
        return SQ_CONFIG_SAME;
    if (!sq_json_as_str(old, NULL) || !sq_json_as_str(now, NULL))
        return SQ_CONFIG_CHANGED;
    sq_list was = sq_split(pool, sq_json_as_str(old, ""), " \"'");
    sq_list is = sq_split(pool, sq_json_as_str(now, ""), " \"'");
    /* A file added to a list of them. A first one would narrow the run. */
    bool listed = was.len && sq_language_of(was.items[was.len - 1], NULL);
    if (keeps_all(&was, &is) && (was.len == is.len || (listed && adds_only_files(&is, &was))))
        return SQ_CONFIG_SAME;
    return SQ_CONFIG_CHANGED;
}

static void judge_package(judgement *judged, sq_pool *pool, const char *before, const char *after)
{
    sq_json *old = sq_package_tests(pool, before),
            *now = sq_package_tests(pool, after ? after : "{}");
    sq_list names = sq_json_keys(pool, old);
    sq_list_add_all(&names, sq_json_keys(pool, now).items);
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i];
        raise_to(judged, member_change(pool, sq_json_get(old, name), sq_json_get(now, name)), name);
    }
}

static bool config_is_same(sq_pool *pool, const char *path, const char *before, const char *after)
{
    if (!before || !after)
        return false;
    const sq_language *language = sq_language_of(path, NULL);
    if (language)
        return sq_source_same(language, before, after);
    return sq_eq(sq_join(pool, words_in(pool, "a.py", before).items, " "),
                 sq_join(pool, words_in(pool, "a.py", after).items, " "));
}

sq_config_change sq_test_config_change(sq_pool *pool, const char *path, const char *before,
                                       const char *after, const char **what)
{
    judgement judged = {SQ_CONFIG_SAME, NULL};
    sq_file_kind kind = sq_file_kind_of(NULL, path);
    const struct format *format = format_of(path);
    if (kind == SQ_FILE_TEST_CONFIG) {
        if (!config_is_same(pool, path, before, after))
            raise_to(&judged, SQ_CONFIG_CHANGED, sq_path_name(path));
    } else if (kind == SQ_FILE_MANIFEST && is_package(path)) {
        if (before) /* A new package brings its own tests. */
            judge_package(&judged, pool, before, after);
    } else if (format && !(format->traits & ONLY_TESTS) &&
               (kind == SQ_FILE_MANIFEST || !(format->traits & GRAFTS))) {
        judge_parts(&judged, pool, format, before, after);
        /* A new module's manifest configures its own tests, but may be read for old ones too. */
        if (!before && kind == SQ_FILE_MANIFEST && strchr(path, '/') &&
            judged.change == SQ_CONFIG_CHANGED)
            judged.change = SQ_CONFIG_MAYBE;
    }
    if (what)
        *what = judged.what;
    return judged.change;
}
