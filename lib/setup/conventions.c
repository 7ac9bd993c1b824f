#include <sequant/kit/markdown.h>

#include "lib/setup/setup.h"

char *sq_conventions_markdown(sq_pool *pool, const sq_json *conventions)
{
    sq_json *all = sq_json_new_obj(pool);
    for (const char *const *source = SQ_STRINGS("detected", "manual"); *source; source++)
        if (sq_json_obj(conventions, *source))
            sq_json_merge(all, sq_json_obj(conventions, *source));
    sq_list names = sq_json_keys(pool, all);
    sq_buf text = sq_buf_new(pool);
    for (size_t i = 0; i < names.len; i++) {
        sq_json *value = sq_json_get(all, names.items[i]);
        sq_buf_fmt(&text, "%s- %s: %s\n", i ? "" : "## Conventions\n\n",
                   sq_markdown_inline(pool, names.items[i]),
                   sq_markdown_code(pool, sq_json_as_str(value, sq_json_text(pool, value))));
    }
    return text.data;
}
