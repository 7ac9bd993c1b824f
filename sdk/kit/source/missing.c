/* How compilers and interpreters say that something does not exist. */
#include <string.h>

#include <sequant/kit/text.h>

#include "sdk/kit/source/syntax.h"

enum place { UNNAMED, BEFORE, AFTER };

static const struct complaint {
    const char *words;
    enum place name; /* where the name stands */
} complaints[] = {
    /* JavaScript and TypeScript */
    {"Cannot find module ", AFTER},
    {"Cannot find package ", AFTER},
    {"Could not resolve ", AFTER},
    {"Failed to resolve import ", AFTER},
    {"Failed to load url ", AFTER},
    {"does not provide an export named ", AFTER},
    {"Named export ", AFTER},
    {"Export named ", AFTER},
    {"has no exported member ", AFTER},
    {"Cannot find name ", AFTER},
    {" does not exist on type", BEFORE},
    {" is not a function", BEFORE},
    {" is not a constructor", BEFORE},
    {" is not defined", BEFORE},
    {"Cannot read properties of undefined", UNNAMED},
    {"Could not find '", UNNAMED},
    /* Python */
    {"No module named ", AFTER},
    {"cannot import name ", AFTER},
    {"has no attribute ", AFTER},
    {"does not have the attribute ", AFTER},
    /* Go */
    {"undefined: ", AFTER},
    {" undefined (type ", BEFORE},
    {"no required module provides package ", AFTER},
    {"no non-test Go files", UNNAMED},
    {" is not in std", BEFORE},
    /* Rust */
    {"cannot find function ", AFTER},
    {"cannot find value ", AFTER},
    {"cannot find type ", AFTER},
    {"cannot find macro ", AFTER},
    {"cannot find struct", UNNAMED},
    {"unresolved import", UNNAMED},
    {"failed to resolve: ", UNNAMED},
    {"no method named ", AFTER},
    {"associated item named ", AFTER},
    /* Java and Kotlin */
    {"cannot find symbol", UNNAMED},
    {"symbol:   method ", AFTER},
    {"symbol:   class ", AFTER},
    {"symbol:   variable ", AFTER},
    {"error: package ", AFTER},
    {"Unresolved reference", UNNAMED},
    /* C and C++ */
    {"undefined reference to ", AFTER},
    {"undefined symbol: ", AFTER},
    {"implicit declaration of function ", AFTER},
    {"undeclared identifier ", AFTER},
    {"undeclared function ", AFTER},
    {" undeclared (first use", BEFORE},
    {" was not declared in this scope", BEFORE},
    {"has no member named ", AFTER},
    {" is not a member of ", BEFORE},
    {"No rule to make target ", AFTER},
    {"Cannot find source file", UNNAMED},
    {"Unable to find executable", UNNAMED}, /* CTest, after a build that failed */
    /* Shells, Ruby, PHP and Perl */
    {": not found", BEFORE},
    {": command not found", BEFORE},
    {"No such file", UNNAMED},
    {"no such file", UNNAMED},
    {"undefined method ", AFTER},
    {"uninitialized constant ", AFTER},
    {"cannot load such file", UNNAMED},
    {"Call to undefined ", UNNAMED},
    {"Undefined subroutine ", AFTER},
    {"Can't locate ", AFTER},
};

/* GCC's quotation marks are not ASCII, so neither is a name here. */
static bool is_name(char c)
{
    return sq_code_is_word(c) && (unsigned char)c < 0x80;
}

/* The last word of what ends at `end`, such as checkout in "(0 , cart.checkout)". */
static const char *last_word(sq_pool *pool, const char *start, const char *end)
{
    while (end > start && !is_name(end[-1]))
        end--;
    const char *word = end;
    while (word > start && is_name(word[-1]))
        word--;
    return sq_dup_n(pool, word, (size_t)(end - word));
}

static const char *name_in(sq_pool *pool, const char *output, const char *at,
                           const struct complaint *complaint)
{
    if (complaint->name == BEFORE)
        return last_word(pool, output + sq_code_line_start(output, (size_t)(at - output)), at);
    at += strlen(complaint->words);
    const char *token = sq_dup_n(pool, at, strcspn(at, " (\n"));
    if (!strchr(token, '/'))
        return last_word(pool, token, token + strlen(token));
    token += strspn(token, "'\"`");
    return sq_dup_n(pool, token, strcspn(token, "'\"`;"));
}

bool sq_output_lacks_name(sq_pool *pool, const char *output, sq_list *names)
{
    output = sq_text_plain(pool, output ? output : "");
    bool found = false;
    for (size_t i = 0; i < SQ_COUNT(complaints); i++) {
        const struct complaint *complaint = &complaints[i];
        for (const char *at = output; (at = strstr(at, complaint->words)); at++) {
            found = true;
            const char *name = complaint->name ? name_in(pool, output, at, complaint) : "";
            if (names && *name)
                sq_list_add_once(names, name);
        }
    }
    return found;
}
