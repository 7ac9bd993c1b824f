#include "core/store/options.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/text.h>

static const struct {
    const char *name, *expected;
} types[] = {
    [SQ_OPTION_BOOL] = {"bool", "true or false"},
    [SQ_OPTION_COUNT] = {"count", "a whole number from 0 to 2147483647"},
    [SQ_OPTION_POSITIVE] = {"positive", "a whole number from 1 to 2147483647"},
    [SQ_OPTION_INTEGER] = {"integer", "a whole number"},
    [SQ_OPTION_NUMBER] = {"number", "a number from 0, such as 2.5"},
    [SQ_OPTION_STRING] = {"string", "a string"},
    [SQ_OPTION_LIST] = {"list", "a list of strings"},
    [SQ_OPTION_OBJECT] = {"object", "an object"},
};

char sq_option_letter(const sq_option *option)
{
    if (option->flag && option->flag[0] && option->flag[1] == ',')
        return option->flag[0];
    return '\0';
}

const char *sq_option_flag(const sq_option *option)
{
    return sq_option_letter(option) ? option->flag + 2 : option->flag;
}

const char *sq_option_type_name(const sq_option *option)
{
    return types[option->type].name;
}

char *sq_option_inert_notice(sq_pool *pool, const sq_option *option, const char *name)
{
    return sq_trim(pool,
                   sq_fmt(pool, "%s has no effect. %s", name, option->help ? option->help : ""));
}

static bool fits(sq_pool *pool, uint32_t type, sq_json *value)
{
    int64_t whole = sq_json_as_int(value, INT64_MIN);
    switch (type) {
    case SQ_OPTION_BOOL:
        return json_object_is_type(value, json_type_boolean);
    case SQ_OPTION_COUNT:
        return whole >= 0 && whole <= INT_MAX;
    case SQ_OPTION_POSITIVE:
        return whole >= 1 && whole <= INT_MAX;
    case SQ_OPTION_INTEGER:
        return whole >= INT_MIN && whole <= INT_MAX;
    case SQ_OPTION_NUMBER:
        return sq_json_as_num(value, -1) >= 0;
    case SQ_OPTION_STRING:
        return sq_json_as_str(value, NULL);
    case SQ_OPTION_LIST:
        return sq_json_is_arr(value) && sq_json_strings(pool, value).len == sq_json_len(value);
    default:
        return sq_json_is_obj(value);
    }
}

static bool are_ports(sq_json *list)
{
    SQ_JSON_EACH (item, list) {
        int64_t port = sq_json_as_int(item, 0);
        sq_parse_int(&port, sq_json_as_str(item, NULL));
        if (port < 1 || port > UINT16_MAX)
            return false;
    }
    return true;
}

int sq_option_check(sq_pool *pool, const sq_option *option, sq_json *value, sq_error *err)
{
    const char *expected = NULL;
    if ((option->traits & SQ_OPTION_WHOLE) && sq_json_as_str(value, NULL))
        return 0; /* stands for a list of one, as it does in a variable */
    if (option->type == SQ_OPTION_LIST && sq_eq(option->argument, SQ_PORTS_ARGUMENT)) {
        if (!sq_json_is_arr(value) || !are_ports(value))
            expected = "a list of ports from 1 to 65535, such as [5432]";
    } else if (!fits(pool, option->type, value)) {
        expected = types[option->type].expected;
    } else if (option->type == SQ_OPTION_STRING && sq_contains(option->argument, "|")) {
        sq_list choices = sq_split(pool, option->argument, "|");
        if (!sq_among(sq_json_as_str(value, NULL), choices.items))
            expected = sq_fmt(pool, "one of %s", sq_join(pool, choices.items, ", "));
    }
    if (!expected)
        return 0;
    return sq_fail(err, SQ_EINPUT, "expected %s, not %s", expected,
                   sq_text_clip(pool, sq_json_text(pool, value), 80));
}

static sq_json *parse_list(sq_pool *pool, const sq_option *option, const char *text)
{
    if (option->traits & SQ_OPTION_WHOLE)
        return sq_json_new_strings(pool, SQ_STRINGS(text));
    sq_list items = sq_split(pool, text, ",");
    for (size_t i = 0; i < items.len; i++)
        items.items[i] = sq_trim(pool, items.items[i]);
    return sq_json_new_strings(pool, items.items);
}

/* Text that does not parse stays a string, which sq_option_check then refuses. */
static sq_json *convert(sq_pool *pool, const sq_option *option, const char *text)
{
    int64_t whole;
    char *end = NULL;
    bool yes = sq_among(text, SQ_STRINGS("true", "1"));
    if (option->type == SQ_OPTION_LIST)
        return parse_list(pool, option, text);
    if (option->type == SQ_OPTION_BOOL && (yes || sq_among(text, SQ_STRINGS("false", "0"))))
        return sq_json_new_bool(pool, yes);
    if (option->type != SQ_OPTION_STRING && sq_parse_int(&whole, text))
        return sq_json_new_int(pool, whole);
    if (option->type == SQ_OPTION_NUMBER && *text && !text[strspn(text, "0123456789.")]) {
        double number = strtod(text, &end);
        if (!*end)
            return sq_json_new_num(pool, number);
    }
    return sq_json_new_str(pool, text);
}

sq_json *sq_option_parse(sq_pool *pool, const sq_option *option, const char *text, sq_error *err)
{
    sq_json *value = convert(pool, option, text);
    return sq_option_check(pool, option, value, err) == 0 ? value : NULL;
}
