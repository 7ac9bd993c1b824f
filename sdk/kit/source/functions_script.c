/* Finding functions in JavaScript and TypeScript. Callbacks have no name, and are left out. */
#include <string.h>

#include "sdk/kit/source/syntax.h"

static size_t after_word(const char *code, size_t at)
{
    return sq_code_skip_space(code, sq_code_skip_word(code, at));
}

static char previous_char(const char *code, size_t at)
{
    at = sq_code_back_space(code, at);
    return (char)(at ? code[at - 1] : ';');
}

/* From the colon at `at` to the "{" or "=>" that follows the return type. */
static size_t skip_return_type(const char *code, size_t at, bool arrow)
{
    while (code[at] && !strchr(";,)}", code[at])) {
        if (arrow && sq_starts(code + at, "=>"))
            break;
        if (code[at] == '{' && !strchr(":|&?", previous_char(code, at)))
            break;
        if (code[at] == '\n' && sq_code_is_word(code[sq_code_skip_space(code, at)]) &&
            !strchr(":|&?", previous_char(code, at)))
            break;
        at = strchr("([{<", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    }
    return at;
}

/* Past `<T>(parameters): type`, or 0 if that is not what is at `at`. */
static size_t skip_signature(const sq_functions *found, size_t at, bool arrow)
{
    const char *code = found->code;
    bool typed = found->language->syntax & SQ_SYNTAX_TYPES;
    if (typed && code[at] == '<' && sq_code_is_word(code[at + 1]))
        at = sq_code_skip_space(code, sq_code_skip_group(code, at));
    if (code[at] != '(')
        return 0;
    at = sq_code_skip_space(code, sq_code_skip_group(code, at));
    return typed && code[at] == ':' ? skip_return_type(code, at, arrow) : at;
}

static size_t expression_end(const char *code, size_t at)
{
    while (code[at] && !strchr(";,)]}", code[at])) {
        if (code[at] == '\n' && !strchr(".?:&|", code[sq_code_skip_space(code, at)]) &&
            !strchr("?:&|+-*", previous_char(code, at)))
            break;
        at = strchr("([{", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    }
    return at;
}

static void add_arrow(sq_functions *found, size_t name, size_t value)
{
    const char *code = found->code;
    size_t arrow =
        sq_code_is_word(code[value]) ? after_word(code, value) : skip_signature(found, value, true);
    if (!arrow || !sq_starts(code + arrow, "=>"))
        return;
    size_t body = sq_code_skip_space(code, arrow + 2);
    sq_function *function = sq_functions_add(found, name, code[body] == '{' ? body : arrow + 1);
    if (code[body] == '{')
        return;
    function->end = expression_end(code, body);
    function->after = found->language->syntax & SQ_SYNTAX_TYPES ? " ? (null as never) :" : " ? 0 :";
}

static void add_with_body(sq_functions *found, size_t name, size_t signature)
{
    size_t brace = skip_signature(found, signature, false);
    if (brace && found->code[brace] == '{')
        sq_functions_add(found, name, brace);
}

/* `name`, whose value starts at `value`. A function with a name of its own is found later. */
static void add_value(sq_functions *found, size_t name, size_t value, bool arrows)
{
    const char *code = found->code;
    if (sq_code_word_in(code, value, "async"))
        value = after_word(code, value);
    if (sq_code_word_in(code, value, "function")) {
        value = after_word(code, value);
        add_with_body(found, name, sq_code_skip_space(code, value + (code[value] == '*')));
    } else if (arrows) {
        add_arrow(found, name, value);
    }
}

static bool may_name_method(const char *code, size_t name)
{
    if (sq_code_word_in(code, name, "if for while switch catch with function await async return"))
        return false;
    char previous = previous_char(code, name);
    return strchr("{};,*#", previous) ||
           sq_code_follows(code, name,
                           "function async static get set public private protected override") ||
           (!strchr("?:.=(", previous) &&
            sq_code_back_space(code, name) < sq_code_line_start(code, name));
}

/* Past the `: Type` of a declared variable. */
static size_t skip_annotation(const char *code, size_t at)
{
    while (code[at] && !strchr(";\n", code[at]) && (code[at] != '=' || code[at + 1] == '>'))
        at = strchr("([{", code[at]) ? sq_code_skip_group(code, at) : at + 1;
    return at;
}

/* Returns where to look next. */
static size_t look_at_word(sq_functions *found, size_t name)
{
    const char *code = found->code;
    bool typed = found->language->syntax & SQ_SYNTAX_TYPES;
    size_t next = after_word(code, name);
    if (typed && code[next] == ':' && sq_code_follows(code, name, "const let var"))
        next = skip_annotation(code, next);
    if (code[next] == '=' && !strchr("=>", code[next + 1])) {
        if (!sq_code_follows(code, name, "type"))
            add_value(found, name, sq_code_skip_space(code, next + 1), true);
    } else if (code[next] == ':' && strchr("{,", previous_char(code, name))) {
        add_value(found, name, sq_code_skip_space(code, next + 1), !typed);
    } else if (sq_code_word_in(code, name, "default") && sq_code_follows(code, name, "export")) {
        add_value(found, name, next, true);
    } else if ((code[next] == '(' || code[next] == '<') && may_name_method(code, name)) {
        add_with_body(found, name, next);
    }
    return next;
}

void sq_find_in_script(sq_functions *found)
{
    for (size_t at = 0; found->code[at];)
        at = sq_code_is_word(found->code[at]) ? look_at_word(found, at) : at + 1;
}
