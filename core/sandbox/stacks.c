#include "core/sandbox/stacks.h"

#include <sequant/kit/secrets.h>

/* clang-format off */
static const sq_need of_every_tool[] = {
    {SQ_NEED_PATH, .names = "SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE GIT_SSL_CAINFO NIX_SSL_CERT_FILE"},
    {SQ_NEED_READ, .names = "git/ignore git/attributes", .folder = "~/.config", .variable = "XDG_CONFIG_HOME"},
};
/* clang-format on */

static const sq_need *all_needs(sq_pool *pool, const sq_stack *const *stacks)
{
    size_t count = SQ_COUNT(of_every_tool);
    for (const sq_stack *const *stack = stacks; *stack; stack++)
        for (const sq_need *need = (*stack)->sandbox; need && need->kind; need++)
            count++;

    sq_need *all = sq_alloc(pool, (count + 1) * sizeof *all), *next = all;
    for (size_t i = 0; i < SQ_COUNT(of_every_tool); i++)
        *next++ = of_every_tool[i];
    for (const sq_stack *const *stack = stacks; *stack; stack++)
        for (const sq_need *need = (*stack)->sandbox; need && need->kind; need++)
            *next++ = *need;
    return all;
}

sq_stack_wishes sq_stack_wishes_of(sq_pool *pool, const sq_stack *const *stacks)
{
    static const sq_stack *const none[] = {NULL};
    sq_stack_wishes wishes = {.stacks = stacks ? stacks : none,
                              .caches = sq_list_new(pool),
                              .system_settings = sq_list_new(pool)};
    wishes.needs = all_needs(pool, wishes.stacks);
    sq_list_add_all(&wishes.caches, SQ_STRINGS(".cache", "Library"));
    sq_list_add_all(&wishes.system_settings, sq_secret_system_files);
    for (const sq_stack *const *stack = wishes.stacks; *stack; stack++) {
        sq_list_add_all(&wishes.caches, (*stack)->caches);
        sq_list_add_all(&wishes.system_settings, (*stack)->system_settings);
    }
    return wishes;
}

const char *sq_stack_without_logins(sq_pool *pool, const sq_stack_wishes *wishes, const char *path,
                                    const char *text)
{
    sq_buf rest = sq_buf_new(pool);
    sq_sink sink = sq_buf_sink(&rest);
    for (const sq_stack *const *stack = wishes->stacks; *stack; stack++)
        if ((*stack)->without_logins && (*stack)->without_logins(path, text, &sink) > 0)
            return rest.data;
    return NULL;
}
