/* Whether a change to a file changes how tests are run or judged. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#include "parts.h"

/* What lets a failing test pass, or keeps it from running. A word that ends in * is a prefix. */
static const char muffles[] =
    "|| true exit -@* @-* -./* -$* -k -i .IGNORE* XFAIL_TESTS* DISABLED "
    "WILL_FAIL SKIP_* PASS_REGULAR_EXPRESSION *LOG_COMPILER "
    "*LOG_DRIVER filter-out | should_fail expected_fail disabler exclude_suites";

/* Keys of a runner's settings that only list markers or shape its output. */
static const char harmless_keys[] = "markers minversion required_plugins console_output_style "
                                    "log_* junit_* verbosity_*";

typedef struct judgement {
    config_change change;
    const char *what;
} judgement;

static void raise_to(judgement *judged, config_change change, const char *what)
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
        if (isalnum((unsigned char)*line) || *line == '[')
            harmless =
                sq_path_matches_any(harmless_keys, sq_dup_n(pool, line, strcspn(line, " =")));
        if (!harmless)
            sq_buf_fmt(&out, "%s\n", line);
    }
    return out.data;
}

/* The words of a part that have a meaning. */
static sq_list words_in(sq_pool *pool, const char *comment, const char *text)
{
    if (!comment) {
        text = without_between(pool, text, "<!--", "-->");
        text = without_between(pool, text, "<version>", "</version>");
        return sq_split(pool, text, " \t\r\n<>");
    }
    text = blanked(pool, text, comment, false);
    if (text[strspn(text, " \t\r\n")] == '[')
        text = without_harmless_keys(pool, text);
    return sq_split(pool, text, " \t\r\n\\,;()[]{}=:\"'");
}

/* Those of `words` that `known` lacks. */
static sq_list lacking(const sq_list *words, const sq_list *known)
{
    const sq_map *set = sq_map_of(words->pool, known->items);
    sq_list rest = sq_list_new(words->pool);
    for (size_t i = 0; i < words->len; i++)
        if (!sq_map_has(set, words->items[i]))
            sq_list_add(&rest, words->items[i]);
    return rest;
}

static bool has_muffle(sq_pool *pool, const sq_list *words, const sq_list *known)
{
    for (const char **word = lacking(words, known).items; *word; word++)
        if (sq_path_matches_any(muffles, sq_replace(pool, *word, "/", "./")))
            return true;
    return false;
}

static bool names_file(const char *word)
{
    return *word != '-' && (strchr(word, '/') || strchr(word, '.') || strcasestr(word, "test"));
}

static bool names_library(const char *word)
{
    return (sq_starts(word, "-l") && word[2]) || sq_eq(word, "-pthread");
}

/* Whether every word of `words` that `known` lacks could name a test, or what one is made of. */
static bool adds_only_files(const sq_list *words, const sq_list *known)
{
    for (const char **word = lacking(words, known).items; *word; word++)
        if (!names_file(*word) && !names_library(*word))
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
static config_change listing_change(sq_pool *pool, const sq_list *old, const sq_list *now)
{
    if (has_muffle(pool, now, old))
        return CONFIG_CHANGED;
    if (keeps_all(old, now))
        return CONFIG_SAME;
    sq_list lost = lacking(old, now);
    bool renamed = lost.len && now->len >= old->len && adds_only_files(&lost, now) &&
                   adds_only_files(now, old);
    return renamed ? CONFIG_MAYBE : CONFIG_CHANGED;
}

/* The words of all the parts that have this name. */
static sq_list words_named(const file_format *format, const part_list *parts, const char *text,
                           const char *name)
{
    sq_pool *pool = parts->pool;
    sq_list words = sq_list_new(pool);
    for (size_t i = 0; i < parts->len; i++) {
        const test_part *part = &parts->items[i];
        if (!sq_eq(part->name, name))
            continue;
        const char *own = part_text(pool, text, part);
        if (format->traits & FORMAT_LISTS) /* an argument's value is not the program `true` */
            own = sq_replace(pool, own, ": true", ": on");
        if (part->meaning)
            sq_list_add(&words, part->meaning);
        else
            sq_list_add_all(&words, words_in(pool, format->comment, own).items);
    }
    return words;
}

/* How often a variable is set anew, or a target is given a recipe: the last time wins. */
static size_t count_definitions(const part_list *parts, const char *text, const char *name)
{
    size_t count = 0;
    for (size_t i = 0; i < parts->len; i++) {
        if (!sq_eq(parts->items[i].name, name))
            continue;
        const char *part = part_text(parts->pool, text, &parts->items[i]);
        const char *sign = part + strcspn(part, ":=(");
        bool assigns = sq_starts(sign, "=") || sq_starts(sign, ":=");
        bool defines =
            assigns ? sign == part || sign[-1] != '+' : sq_contains(part, "\n\t") && *sign == ':';
        count += defines;
    }
    return count;
}

typedef struct versions {
    const file_format *format;
    const char *before, *after;
    part_list old, now;
} versions;

/* Whether some command of a recipe with this name is no longer there as it was. */
static bool alters_command(const versions *of, const char *name)
{
    sq_pool *pool = of->old.pool;
    sq_list commands = sq_list_new(pool);
    for (size_t n = 0; n < of->old.len; n++) {
        const char *part = sq_eq(of->old.items[n].name, name)
                               ? part_text(pool, of->before, &of->old.items[n])
                               : NULL;
        if (!part || part[strcspn(part, ":=(")] != ':')
            continue;
        sq_list lines = sq_lines(pool, part);
        for (size_t i = 1; i < lines.len; i++)
            if (*lines.items[i] == '\t' && !sq_ends(lines.items[i - 1], "\\"))
                sq_list_add(&commands, lines.items[i]);
    }
    sq_list now = sq_lines(pool, commands.len && of->after ? of->after : "");
    return lacking(&commands, &now).len > 0;
}

static config_change listed_part_change(const versions *of, const test_part *part)
{
    sq_pool *pool = of->old.pool;
    sq_list was = words_named(of->format, &of->old, of->before, part->name);
    sq_list is = words_named(of->format, &of->now, of->after, part->name);
    size_t definitions = count_definitions(&of->old, of->before, part->name);
    if (definitions && count_definitions(&of->now, of->after, part->name) > definitions)
        return CONFIG_CHANGED;
    if (is.len && !adds_only_files(&is, &was) && alters_command(of, part->name))
        return CONFIG_CHANGED;
    if (is.len)
        return listing_change(pool, &was, &is);
    /* A part that is gone may be there under another name. */
    return of->now.len >= of->old.len ? CONFIG_MAYBE : CONFIG_CHANGED;
}

static config_change part_change(const versions *of, const test_part *part)
{
    sq_list was = words_named(of->format, &of->old, of->before, part->name);
    sq_list is = words_named(of->format, &of->now, of->after, part->name);
    if (was.len == is.len && keeps_all(&was, &is))
        return CONFIG_SAME;
    return CONFIG_CHANGED;
}

static void judge_parts(judgement *judged, file_reader file, const file_format *format,
                        const char *before, const char *after)
{
    sq_pool *pool = file.pool;
    versions of = {format, before, after, parts_in(file, format, before),
                   parts_in(file, format, after)};
    bool lists = format->traits & FORMAT_LISTS;
    sq_map *seen = sq_map_new(pool); /* all the parts of one name are judged together */
    for (size_t i = 0; i < of.old.len + of.now.len; i++) {
        bool is_old = i < of.old.len;
        const test_part *part = is_old ? &of.old.items[i] : &of.now.items[i - of.old.len];
        const char *key = sq_fmt(pool, "%d %s", part->indirect, part->name);
        if (sq_map_has(seen, key))
            continue;
        sq_map_set(seen, key, NULL);
        config_change change = lists ? listed_part_change(&of, part) : part_change(&of, part);
        raise_to(judged, part->indirect && change == CONFIG_CHANGED ? CONFIG_MAYBE : change,
                 part->name);
    }
    if (lists && sq_contains(after, "NDEBUG") && !sq_contains(before, "NDEBUG"))
        raise_to(judged, CONFIG_CHANGED, "NDEBUG, which turns assert off");
}

/* As from `node a.js` to `node a.js && node b.js`, which fails whenever the old command does. */
static bool appends_a_run(sq_pool *pool, const char *old, const char *now)
{
    const char *start = sq_fmt(pool, "%s && ", old);
    if (!sq_starts(now, start) || strpbrk(now + strlen(start), "|;`$\n") || strstr(now, " & ") ||
        sq_ends(sq_trim(pool, now), "&"))
        return false;
    sq_list known = sq_split(pool, start, " \"'"), words = sq_split(pool, now, " \"'");
    return adds_only_files(&words, &known);
}

static config_change member_change(sq_pool *pool, sq_json *old, sq_json *now)
{
    if (sq_json_equal(old, now))
        return CONFIG_SAME;
    if (!sq_json_as_str(old, NULL) || !sq_json_as_str(now, NULL))
        return CONFIG_CHANGED;
    sq_list was = sq_split(pool, sq_json_as_str(old, ""), " \"'");
    sq_list is = sq_split(pool, sq_json_as_str(now, ""), " \"'");
    if (appends_a_run(pool, sq_json_as_str(old, ""), sq_json_as_str(now, "")))
        return CONFIG_SAME;
    /* A file added to a list of them. A first one would narrow the run. */
    const char *last = was.len ? was.items[was.len - 1] : "";
    bool listed = sq_path_matches_any("*.*[jt]s *.[jt]sx *.sh *.py", last);
    if (keeps_all(&was, &is) && (was.len == is.len || (listed && adds_only_files(&is, &was))))
        return CONFIG_SAME;
    return CONFIG_CHANGED;
}

static void judge_package(judgement *judged, sq_pool *pool, const char *before, const char *after)
{
    sq_json *old = package_tests(pool, before), *now = package_tests(pool, after ? after : "{}");
    sq_list names = sq_json_keys(pool, old);
    sq_list_add_all(&names, sq_json_keys(pool, now).items);
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i];
        raise_to(judged, member_change(pool, sq_json_get(old, name), sq_json_get(now, name)), name);
    }
}

static bool config_is_same(file_reader file, const char *before, const char *after)
{
    sq_pool *pool = file.pool;
    if (!before || !after)
        return false;
    if (sq_parser_knows(file.parser, file.path, NULL))
        return same_code(file, before, after);
    return sq_eq(sq_join(pool, words_in(pool, "#", before).items, " "),
                 sq_join(pool, words_in(pool, "#", after).items, " "));
}

config_change config_change_of(file_reader file, const char *before, const char *after,
                               const char **what)
{
    const char *path = file.path;
    judgement judged = {CONFIG_SAME, NULL};
    sq_file_kind kind = sq_file_kind_of(NULL, path);
    const file_format *format = format_of(path);
    if (kind == SQ_FILE_TEST_CONFIG || sq_path_sets_up_tests(path)) {
        if (!config_is_same(file, before, after))
            raise_to(&judged, kind == SQ_FILE_TEST ? CONFIG_MAYBE : CONFIG_CHANGED,
                     sq_path_name(path));
    } else if (kind == SQ_FILE_MANIFEST &&
               sq_path_matches_any("package.json composer.json", path)) {
        if (before) /* A new package brings its own tests. */
            judge_package(&judged, file.pool, before, after);
    } else if (format && !(format->traits & FORMAT_ONLY_TESTS) &&
               (kind == SQ_FILE_MANIFEST || !(format->traits & FORMAT_GRAFTS))) {
        judge_parts(&judged, file, format, before, after);
        /* A new module's manifest configures its own tests, but may be read for old ones too. */
        if (!before && kind == SQ_FILE_MANIFEST && strchr(path, '/') && *path != '.' &&
            judged.change == CONFIG_CHANGED)
            judged.change = CONFIG_MAYBE;
    }
    *what = judged.what;
    return judged.change;
}
