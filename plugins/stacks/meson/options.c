/* Many projects build their tests only when asked to, each by an option of its own. */
#include <string.h>

#include <sequant/kit/stack.h>

#include "meson.h"

/* With no comments and no white space, a call has one spelling. */
static const char *squeezed(const sq_project *project, const char *file)
{
    sq_pool *pool = project->pool;
    sq_buf code = sq_buf_new(pool);
    for (const char **line = sq_lines(pool, sq_project_text(project, file)).items; *line; line++)
        for (const char *c = *line; *c && *c != '#'; c++)
            if (!strchr(" \t\r", *c))
                sq_buf_add_char(&code, *c);
    return code.data;
}

static const char *up_to(sq_pool *pool, const char *text, const char *end)
{
    const char *found = strstr(text, end);
    return found ? sq_dup_n(pool, text, (size_t)(found - text)) : text;
}

/* NULL if it is on already, or is left to what the machine has. */
static const char *value_to_turn_on(const char *call)
{
    if (sq_contains(call, "type:'boolean'") && sq_contains(call, "value:false"))
        return "true";
    if (sq_contains(call, "type:'feature'") && sq_contains(call, "value:'disabled'"))
        return "enabled";
    return NULL;
}

const char *meson_test_options(const sq_project *project)
{
    static const char declares[] = "option('", names[] = "project('";
    sq_pool *pool = project->pool;
    const char *top = squeezed(project, "meson.build");
    const char *owner = sq_starts(top, names) ? up_to(pool, top + strlen(names), "'") : "";
    const char *text = squeezed(
        project, sq_project_has(project, "meson.options") ? "meson.options" : "meson_options.txt");
    sq_buf arguments = sq_buf_new(pool);
    while ((text = strstr(text, declares))) {
        text += strlen(declares);
        const char *call = up_to(pool, text, declares);
        const char *name = up_to(pool, call, "'"), *value = value_to_turn_on(call);
        if (value && sq_option_adds_tests(pool, name, owner))
            sq_buf_fmt(&arguments, " %s",
                       sq_shell_quote(pool, sq_fmt(pool, "-D%s=%s", name, value)));
    }
    return arguments.data;
}
