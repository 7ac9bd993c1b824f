#include <criterion/criterion.h>

#include <sequant/kit/str.h>
#include <sequant/language.h>

#include "tests/unit/host.h"

static const sq_language *typescript(sq_pool *pool)
{
    const sq_host *host = host_with_stacks(pool);
    const sq_languages *languages = host->extension(host, SQ_LANGUAGES, NULL);
    const sq_language *const *language = languages->list(host, NULL);
    while (*language && !sq_eq((*language)->head.name, "typescript"))
        language++;
    cr_assert(*language);
    return *language;
}

Test(components, each_script_is_found)
{
    static const struct {
        const char *text, *scripts;
    } cases[] = {
        {"<script>a < b</script><p>c</p><script setup lang=\"ts\">d</script>", "a < b|d"},
        {"<!-- <script>a</script> --><script>b</script>", "b"},
        {"<!--><script>a</script>", "a"},
        {"<script>'<!--'</script><script>b</script>", "'<!--'|b"},
        {"<script generic=\"T extends List<U>\" title='>'>a</script>", "a"},
        {"<script src=\"a.js\" /><script-list>a</script-list><SCRIPT\n>b</SCRIPT\n>", "b"},
        {"<script></script><script>b", "|b"},
        {"<!-- <script>a</script>", ""},
        {"<script lang=\"ts>a</script>", ""},
        {"<script", ""},
    };
    sq_pool *pool = sq_pool_new();
    const sq_language *language = typescript(pool);
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        const char *text = cases[i].text;
        sq_list found = sq_list_new(pool);
        for (sq_range part = {0}; language->next_script("vue", text, part.end, &part) == 1;)
            sq_list_add(&found, sq_dup_n(pool, text + part.start, part.end - part.start));
        cr_expect_str_eq(sq_join(pool, found.items, "|"), cases[i].scripts, "%s", text);
    }
    sq_range part;
    cr_expect_eq(language->next_script("tsx", "<script>a</script>", 0, &part), -1);
    sq_pool_free(pool);
}
