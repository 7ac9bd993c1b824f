/* Finding what is about tests in manifests and build files. */
#include <ctype.h>
#include <expat.h>
#include <limits.h>
#include <string.h>

#include <sequant/kit/text.h>
#include <sequant/kit/toml.h>

#include "parts.h"

static size_t next_line(const char *text, size_t at)
{
    at += strcspn(text + at, "\n");
    return at + (text[at] == '\n');
}

size_t past_line(const char *text, size_t at)
{
    size_t end = at + strspn(text + at, " \t\r");
    return text[end] == '\n' ? end + 1 : at;
}

static size_t skip_space(const char *text, size_t at)
{
    return at + strspn(text + at, " \t\r\n");
}

/* From an opening bracket to just past the `close` that ends it. */
static size_t skip_group(const char *code, size_t at, char close)
{
    char open = code[at];
    for (size_t depth = 0; code[at]; at++) {
        depth += code[at] == open;
        if (code[at] == close && --depth == 0)
            return at + 1;
    }
    return at;
}

/* A quote that is not closed ends with its line. */
char *blanked(sq_pool *pool, const char *text, const char *comment, bool strings)
{
    char *copy = sq_dup(pool, text);
    for (char *at = copy, *end; *at; at = end) {
        bool is_comment = sq_starts(at, comment) && (at == copy || isspace((unsigned char)at[-1]));
        end = at + (is_comment ? strcspn(at, "\n") : 1);
        if (*comment == '/' && sq_starts(at, "/*")) {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : strchr(at, '\0');
            is_comment = true;
        } else if (*at == '"' || *at == '\'') {
            while (*end && *end != *at && *end != '\n')
                end += *end == '\\' && end[1] ? 2 : 1;
            if (strings)
                memset(at + 1, ' ', (size_t)(end - at - 1));
            end += *end == *at;
        }
        if (is_comment)
            memset(at, ' ', (size_t)(end - at));
    }
    return copy;
}

/* ---- TOML and INI ---- */

static const char test_sections[] = "tool.pytest tool.pytest.* tool:pytest pytest test "
                                    "profile.test target.*.runner";
/* Sections that matter only if the project's own command goes through them, or that list tests. */
static const char indirect_sections[] = "testenv \\[test\\] tool.coverage.report coverage:report";
static const char test_keys[] = "test doctest autotests harness runner default-members pytest11";

static bool is_test_section(const char *table)
{
    return sq_path_matches_any(test_sections, table) || sq_ends(table, "pytest11");
}

static bool is_test_key(const sq_toml_entry *entry)
{
    if (is_test_section(entry->table)) /* by a dotted key, from a table above */
        return true;
    return sq_words_have(test_keys, entry->key, strlen(entry->key)) &&
           !sq_contains(entry->table, "depend") &&
           sq_path_matches_any("package lib workspace \\[bin\\] target.*", entry->table);
}

static void add_sections(part_list *parts, sq_toml outline, size_t length)
{
    test_part *open = NULL; /* the section that the next heading ends */
    SQ_EACH (entry, outline) {
        if (entry->key) {
            if (!open && is_test_key(entry))
                parts_add(parts, entry->start, entry->end,
                          sq_fmt(parts->pool, "%s.%s", entry->table, entry->key))
                    ->anchor = "";
            continue;
        }
        if (open)
            open->end = entry->start;
        open = NULL;
        bool indirect = sq_path_matches_any(indirect_sections, entry->table);
        if (indirect || is_test_section(entry->table)) {
            open =
                parts_add(parts, entry->start, length, sq_fmt(parts->pool, "[%s]", entry->table));
            open->indirect = indirect;
        }
    }
}

void parts_of_toml(part_list *parts, const char *text)
{
    add_sections(parts, sq_toml_read_plain(parts->pool, text), strlen(text));
}

void parts_of_ini(part_list *parts, const char *text)
{
    add_sections(parts, sq_ini_read(parts->pool, text), strlen(text));
}

/* These say what runs a script, and so `npm test`. */
static const char npm_keys[] = "script-shell node-options shell-emulator if-present workspace";

void parts_of_npmrc(part_list *parts, const char *text)
{
    for (size_t at = 0; text[at]; at = next_line(text, at)) {
        size_t start = at + strspn(text + at, " \t"), length = strcspn(text + start, " \t=[\n");
        if (sq_words_have(npm_keys, text + start, length))
            parts_add(parts, at, next_line(text, at), sq_dup_n(parts->pool, text + start, length));
    }
}

/* ---- pom.xml ---- */

typedef struct pom_reader {
    XML_Parser parser;
    part_list *parts;
    const char *text;
    size_t start; /* of the element that may be a part */
    int depth;    /* inside it */
} pom_reader;

static const char test_properties[] =
    "skipTests skipITs test groups excludedGroups testSourceDirectory testFailureIgnore "
    "maven.test.skip maven.test.skip.exec maven.test.failure.ignore surefire.excludes "
    "surefire.includes";

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes)
{
    pom_reader *reader = context;
    (void)attributes;
    if (reader->depth) {
        reader->depth++;
    } else if (sq_eq(name, "plugin") || sq_words_have(test_properties, name, strlen(name))) {
        reader->start = (size_t)XML_GetCurrentByteIndex(reader->parser);
        reader->depth = 1;
    }
}

static void on_end(void *context, const XML_Char *name)
{
    pom_reader *reader = context;
    if (!reader->depth || --reader->depth)
        return;
    sq_pool *pool = reader->parts->pool;
    size_t end = (size_t)XML_GetCurrentByteIndex(reader->parser) +
                 (size_t)XML_GetCurrentByteCount(reader->parser);
    const char *element = sq_dup_n(pool, reader->text + reader->start, end - reader->start);
    if (!sq_eq(name, "plugin")) {
        parts_add(reader->parts, reader->start, end, sq_dup(pool, name))->anchor =
            sq_eq(name, "testSourceDirectory") ? "</build>" : "</properties>";
        return;
    }
    for (const char *const *plugin = SQ_STRINGS("maven-surefire-plugin", "maven-failsafe-plugin");
         *plugin; plugin++)
        if (sq_contains(element, sq_fmt(pool, ">%s<", *plugin))) {
            parts_add(reader->parts, reader->start, end, *plugin)->anchor = "</plugins>";
            return;
        }
}

void parts_of_pom(part_list *parts, const char *text)
{
    pom_reader reader = {.parser = XML_ParserCreate(NULL), .parts = parts, .text = text};
    if (!reader.parser)
        return;
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_Parse(reader.parser, text, (int)strnlen(text, INT_MAX), XML_TRUE);
    XML_ParserFree(reader.parser);
}

/* ---- Make and Automake ---- */

static bool mentions_tests(const char *text)
{
    for (const char *const *word = SQ_STRINGS("test", "check", "LOG_COMPILER", "LOG_DRIVER"); *word;
         word++)
        for (const char *at = text; (at = strcasestr(at, *word)); at++)
            if (at == text || !isalnum((unsigned char)at[-1]))
                return true;
    return false;
}

static size_t next_statement(const char *text, size_t at)
{
    for (;;) {
        size_t end = next_line(text, at), last = end;
        while (last > at && isspace((unsigned char)text[last - 1]))
            last--;
        if (!text[end] || last <= at || text[last - 1] != '\\')
            return end;
        at = end;
    }
}

void parts_of_make(part_list *parts, const char *text)
{
    for (size_t at = 0, end; text[at]; at = end) {
        end = next_statement(text, at);
        size_t length = strcspn(text + at, ":=#\n");
        if (text[at] == '\t' || !text[at + length] || !strchr(":=", text[at + length]))
            continue;
        for (size_t next = end; text[next] && strchr("\t\r\n#", text[next]);) {
            bool recipe = text[next] == '\t';
            next = next_statement(text, next);
            end = recipe ? next : end;
        }
        const char *name = sq_text_line(parts->pool, sq_dup_n(parts->pool, text + at, length));
        if (mentions_tests(name) || sq_starts(name, ".IGNORE"))
            parts_add(parts, at, end, name);
    }
}

/* ---- CMake ---- */

static const char cmake_blocks[] = "if elseif else endif foreach endforeach while endwhile "
                                   "function endfunction macro endmacro project option";

void parts_of_cmake(part_list *parts, const char *text)
{
    sq_pool *pool = parts->pool;
    const char *code = blanked(pool, text, "#", true), *lower = sq_lower(pool, code);
    for (size_t at = skip_space(code, 0); code[at]; at = skip_space(code, at)) {
        size_t start = at, open = at + strcspn(code + at, "(");
        at = code[open] ? skip_group(code, open, ')') : open;
        const char *command = sq_text_line(pool, sq_dup_n(pool, text + start, at - start));
        if (sq_words_have(cmake_blocks, lower + start, strcspn(lower + start, " \t(")) ||
            (!mentions_tests(command) && !strcasestr(command, "(CTest)")))
            continue;
        sq_list words = sq_split(pool, command, "() ");
        size_t subject = words.len > 2 && sq_eq(words.items[1], "NAME") ? 2 : 1;
        parts_add(parts, start, at,
                  sq_fmt(pool, "%s(%s)", words.items[0],
                         subject < words.len ? words.items[subject] : ""));
    }
}

/* ---- Meson ---- */

static bool starts_with_word(const char *code, const char *words)
{
    return sq_words_have(words, code, strcspn(code, " \t\r\n("));
}

static size_t end_of_line(const char *code, size_t at)
{
    for (int depth = 0; code[at] && (depth > 0 || code[at] != '\n'); at++)
        depth += (strchr("([{", code[at]) != NULL) - (strchr(")]}", code[at]) != NULL);
    return at;
}

/* A loop is one statement, since its first line often lists the tests. */
static size_t end_of_statement(const char *code, size_t at)
{
    for (int loops = 0;; at = skip_space(code, at)) {
        loops += starts_with_word(code + at, "foreach") - starts_with_word(code + at, "endforeach");
        at = end_of_line(code, at);
        if (loops <= 0 || !code[at])
            return at;
    }
}

static const char *without_long_strings(sq_pool *pool, const char *text)
{
    static const char quote[] = "'''";
    char *copy = sq_dup(pool, text);
    for (char *at = copy, *end; (at = strstr(at, quote)) && (end = strstr(at + 3, quote));)
        memset(at, ' ', (size_t)(end + 3 - at));
    return copy;
}

/* What it sets, or what it calls and with what first. */
static const char *name_of_statement(sq_pool *pool, const char *whole)
{
    sq_list words = sq_split(pool, whole, "()[],:+= '");
    if (words.len > 1 && sq_eq(words.items[0], "foreach"))
        return sq_fmt(pool, "foreach %s", words.items[1]);
    if (words.len > 1 && whole[strcspn(whole, "(=")] == '(')
        return sq_fmt(pool, "%s(%s)", words.items[0], words.items[1]);
    return words.items[0];
}

void parts_of_meson(part_list *parts, const char *text)
{
    sq_pool *pool = parts->pool;
    const char *plain = blanked(pool, without_long_strings(pool, text), "#", false);
    const char *code = blanked(pool, plain, "#", true);
    for (size_t at = skip_space(code, 0), end; code[at]; at = skip_space(code, end)) {
        end = end_of_statement(code, at);
        const char *whole = sq_text_line(pool, sq_dup_n(pool, plain + at, end - at));
        /* Here a check is one of the compiler. */
        if (starts_with_word(whole, "if elif project") ||
            !mentions_tests(sq_replace(pool, whole, "check", "")))
            continue;
        /* A variable holds flags, or a list whose losses show in the suite's results. */
        parts_add(parts, at, end, name_of_statement(pool, whole))->indirect =
            !starts_with_word(whole, "foreach") && whole[strcspn(whole, "(=")] == '=';
    }
}

/* ---- Gradle ---- */

static bool configures_tests(const char *header)
{
    if (sq_words_have("test testing check", header, strcspn(header, " .({")))
        return true;
    static const char *const signs[] = {
        "tasks.test",   "tasks.check",       "<Test>",          "(Test)",
        "(Test::class", "type: Test",        "('test'",         "(\"test\"",
        "test.enabled", "excludedTaskNames", "sourceSets.test",
    };
    for (size_t i = 0; i < SQ_COUNT(signs); i++)
        if (strstr(header, signs[i]))
            return true;
    return false;
}

void parts_of_gradle(part_list *parts, const char *text)
{
    const char *code = blanked(parts->pool, text, "//", true);
    for (size_t at = skip_space(code, 0); code[at]; at = skip_space(code, at)) {
        size_t end = at + strcspn(code + at, "{\n");
        const char *header = sq_text_line(parts->pool, sq_dup_n(parts->pool, text + at, end - at));
        if (!configures_tests(header)) {
            at = end + (code[end] != '\0');
            continue;
        }
        if (code[end] == '{')
            end = skip_group(code, end, '}');
        parts_add(parts, at, past_line(code, end), header);
        at = end;
    }
}
