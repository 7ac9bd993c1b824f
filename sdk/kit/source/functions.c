/* Finding functions, in the languages that declare them with a keyword or as C does. */
#include <string.h>

#include "sdk/kit/source/syntax.h"

sq_function *sq_functions_add(sq_functions *found, size_t name, size_t brace)
{
    if (found->len == found->capacity) {
        found->capacity = found->capacity * 2 + 16;
        found->items = sq_resize(found->pool, found->items, found->capacity * sizeof *found->items);
    }
    const char *code = found->code;
    bool group = code[brace] == '{' || code[brace] == '(';
    found->items[found->len] = (sq_function){
        .name = sq_dup_n(found->pool, code + name, sq_code_skip_word(code, name) - name),
        .start = name,
        .entry = brace + 1,
        .end = group ? sq_code_skip_group(code, brace) : brace + 1,
        .before = " ",
        .after = ";",
    };
    return &found->items[found->len++];
}

static size_t next_token(const char *code, size_t at)
{
    return sq_code_is_word(code[at]) ? sq_code_skip_word(code, at) : at + 1;
}

/* ---- func, fn and their kin ---- */

/* The brace that opens the body of a function whose name ends at `at`, or 0 if it has none. */
static size_t body_after_name(const sq_functions *found, size_t at)
{
    const char *code = found->code;
    const char *stops = found->language->syntax & SQ_SYNTAX_LINES ? ";}\n=" : ";}";
    while (code[at] && !strchr(stops, code[at])) {
        if (code[at] == '{' && !sq_code_follows(code, at, "interface struct"))
            return at;
        at = strchr("([{", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    }
    return 0;
}

static bool is_constant(const char *code, size_t keyword)
{
    size_t line = sq_code_line_start(code, keyword);
    return memmem(code + line, keyword - line, "const ", strlen("const "));
}

void sq_find_after_keyword(sq_functions *found)
{
    const char *code = found->code;
    for (size_t at = 0; code[at]; at = next_token(code, at)) {
        if (!sq_code_word_in(code, at, found->language->keyword))
            continue;
        size_t name = sq_code_skip_space(code, sq_code_skip_word(code, at));
        bool receiver = code[name] == '(' && (!at || code[at - 1] == '\n');
        if (receiver || code[name] == '<')
            name = sq_code_skip_space(code, sq_code_skip_group(code, name));
        size_t brace = sq_code_is_word(code[name]) ? body_after_name(found, name) : 0;
        if (!brace)
            continue;
        sq_function *function = sq_functions_add(found, name, brace);
        if ((found->language->syntax & SQ_SYNTAX_RUST) && is_constant(code, at))
            function->abort = "if true { panic!() }";
        at = name; /* past any receiver, so that functions are found in order */
    }
}

/* ---- C, C++, Java and C# ---- */

/* Skips a constructor's `: a(1), b{2}`. */
static size_t skip_initialisers(const char *code, size_t at)
{
    while (code[at] && code[at] != ';') {
        if (code[at] == '{' && strchr(")}", code[sq_code_back_space(code, at) - 1]))
            break;
        at = strchr("({", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    }
    return at;
}

/* The brace that opens the body after the parameters that end at `at`, or 0. */
static size_t body_after_parameters(const char *code, size_t at)
{
    at = sq_code_skip_space(code, at);
    while (sq_code_word_in(code, at, "const noexcept override final volatile")) {
        at = sq_code_skip_space(code, sq_code_skip_word(code, at));
        if (code[at] == '(')
            at = sq_code_skip_space(code, sq_code_skip_group(code, at));
    }
    if (code[at] == ':')
        at = skip_initialisers(code, at);
    else if (sq_code_word_in(code, at, "throws where") || sq_starts(code + at, "->"))
        at += strcspn(code + at, "{;=(");
    return code[at] == '{' ? at : 0;
}

static bool may_name_function(const char *code, size_t name)
{
    size_t previous = sq_code_back_space(code, name);
    size_t length = sq_code_skip_word(code, name) - name;
    /* A macro such as TEST(a, b), or a constant of a Java enum. */
    bool capitals = length > 1 && strspn(code + name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == length;
    return !capitals && !(previous && strchr(".@=,(", code[previous - 1])) &&
           !sq_code_follows(code, name, "new") &&
           !sq_code_word_in(code, name, "if for while switch catch try synchronized using lock");
}

/* Java lets nothing come before a constructor's call of another. */
static void enter_after_delegation(const char *code, sq_function *function)
{
    size_t first = sq_code_skip_space(code, function->entry);
    size_t arguments = sq_code_skip_space(code, sq_code_skip_word(code, first));
    if (!sq_code_word_in(code, first, "super this") || code[arguments] != '(')
        return;
    size_t end = sq_code_skip_space(code, sq_code_skip_group(code, arguments));
    if (code[end] == ';')
        function->entry = end + 1;
}

static size_t skip_directive(const char *code, size_t at)
{
    at = sq_code_line_end(code, at);
    while (code[at] && code[sq_code_back_space(code, at) - 1] == '\\')
        at = sq_code_line_end(code, at + 1);
    return at;
}

void sq_find_like_c(sq_functions *found)
{
    const char *code = found->code;
    for (size_t at = 0, next; code[at]; at = next) {
        next = code[at] == '#' ? skip_directive(code, at) : next_token(code, at);
        if (!sq_code_is_word(code[at]))
            continue;
        size_t parameters = sq_code_skip_space(code, next);
        if (code[parameters] != '(')
            continue;
        next = sq_code_skip_group(code, parameters);
        size_t brace = body_after_parameters(code, next);
        if (!brace || sq_code_follows(code, at, "record class struct"))
            continue;
        next = sq_code_skip_group(code, brace);
        if (may_name_function(code, at))
            enter_after_delegation(code, sq_functions_add(found, at, brace));
    }
}

/* ---- Python and Ruby ---- */

/* The end of the statement at `at`: the first of `stops` that is outside brackets. */
static size_t statement_end(const char *code, size_t at, const char *stops)
{
    while (code[at] && !strchr(stops, code[at]))
        at = strchr("([{", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    return at;
}

static size_t column_of(const char *code, size_t at)
{
    return at - sq_code_line_start(code, at);
}

static size_t indented_end(const char *code, size_t header_end, size_t indent)
{
    size_t end = statement_end(code, header_end, "\n");
    for (;;) {
        size_t next = sq_code_skip_space(code, end);
        /* A quote may close a long string, in any column. */
        if (!code[next] || (column_of(code, next) <= indent && !strchr("\"'", code[next])))
            return sq_code_word_in(code, next, "end") ? sq_code_skip_word(code, next) : end;
        end = statement_end(code, next, "\n");
    }
}

static void enter_python(sq_functions *found, sq_function *function, size_t colon)
{
    const char *code = found->code;
    size_t first = sq_code_skip_space(code, colon + 1);
    const char *docstring = sq_starts(code + first, "\"\"\"") ? code + first + 3 : NULL;
    const char *closer = docstring ? strstr(docstring, "\"\"\"") : NULL;
    function->entry = closer ? (size_t)(closer - code) + 3 : first;
    function->before = closer ? "; " : "";
    function->after = closer ? "" : "; ";
    size_t line = sq_code_line_start(code, first);
    if (!closer && line > colon)
        function->after = sq_fmt(found->pool, "\n%.*s", (int)(first - line), code + line);
}

void sq_find_indented(sq_functions *found)
{
    const char *code = found->code;
    bool python = found->language->syntax & SQ_SYNTAX_INDENTS;
    for (size_t at = 0; code[at]; at = next_token(code, at)) {
        if (!sq_code_word_in(code, at, found->language->keyword))
            continue;
        size_t name = sq_code_skip_space(code, sq_code_skip_word(code, at));
        name += sq_starts(code + name, "self.") ? strlen("self.") : 0;
        size_t header_end = statement_end(code, name, python ? ":" : "\n;=");
        if (!sq_code_is_word(code[name]) || !code[header_end] || code[header_end] == '=')
            continue;
        size_t line = sq_code_line_start(code, at);
        sq_function *function = sq_functions_add(found, name, header_end);
        function->end = indented_end(code, header_end, strspn(code + line, " \t"));
        if (python)
            enter_python(found, function, header_end);
    }
}

/* ---- Shell ---- */

void sq_find_in_shell(sq_functions *found)
{
    const char *code = found->code;
    for (size_t at = 0; code[at]; at = next_token(code, at)) {
        if (!sq_code_is_word(code[at]))
            continue;
        size_t brace = sq_code_skip_space(code, sq_code_skip_word(code, at));
        bool parentheses = sq_starts(code + brace, "()");
        if (parentheses)
            brace = sq_code_skip_space(code, brace + 2);
        if ((parentheses || sq_code_follows(code, at, "function")) &&
            (code[brace] == '{' || code[brace] == '('))
            sq_functions_add(found, at, brace);
    }
}

/* ---- Any language ---- */

/* Finding where a function ends reads all that is inside it, so nesting has to have a limit. What
 * lies beyond that is blanked. */
static char *without_deep_nesting(char *code)
{
    enum { DEPTH_LIMIT = 200 };
    static const char brackets[] = "()[]{}";
    size_t depths[3] = {0};
    for (char *at = code; (at = strpbrk(at, brackets)); at++) {
        size_t which = (size_t)(strchr(brackets, *at) - brackets), *depth = &depths[which / 2];
        if (which % 2)
            *depth -= *depth > 0;
        else if (++*depth > DEPTH_LIMIT)
            memset(at, ' ', strlen(at));
    }
    return code;
}

sq_functions sq_functions_of(sq_pool *pool, const sq_lexicon *language, const char *text)
{
    sq_functions found = {.pool = pool, .language = language};
    found.code = without_deep_nesting(
        sq_source_blank(pool, language, text, SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS));
    if (language->find)
        language->find(&found);
    return found;
}

static int count_lines(const char *text, size_t from, size_t to)
{
    int count = 0;
    for (size_t at = from; at < to; at++)
        count += text[at] == '\n';
    return count;
}

sq_json *sq_source_functions(sq_pool *pool, const sq_lexicon *language, const char *text)
{
    sq_functions found = sq_functions_of(pool, language, text);
    sq_json *list = sq_json_new_arr(pool);
    size_t counted = 0;
    int line = 1;
    for (size_t i = 0; i < found.len; i++) {
        const sq_function *function = &found.items[i];
        line += count_lines(text, counted, function->start);
        counted = function->start;
        int last = line + count_lines(text, function->start, function->end);
        sq_json_push(list,
                     sq_json_make(pool, "name:s line:i endLine:i", function->name, line, last));
    }
    return list;
}
