#include <string.h>
#include <strings.h>

#include <sequant/language.h>

const void *tree_sitter_typescript(void);
const void *tree_sitter_tsx(void);

static const char javascript_outline[] = {
#include "../javascript/outline.scm.inc"
};
static const char javascript_sites[] = {
#include "../javascript/sites.scm.inc"
};
static const char javascript_gates[] = {
#include "../javascript/gates.scm.inc"
};
static const char javascript_harness[] = {
#include "../javascript/harness.scm.inc"
};
static const char harness[] = {
#include "harness.scm.inc"
};
static const char outline[] = {
#include "outline.scm.inc"
};
static const char sites[] = {
#include "sites.scm.inc"
};
static const char gates[] = {
#include "gates.scm.inc"
};
static const char typed[] = {
#include "typed.scm.inc"
};
static const char untyped[] = {
#include "../javascript/untyped.scm.inc"
};
static const char helper[] = {
#include "../javascript/helper.txt.inc"
};

static const sq_query queries[] = {
    {.topic = "outline", .text = javascript_outline},
    {.topic = "sites", .text = javascript_sites},
    {.topic = "gates", .text = javascript_gates},
    {.topic = "outline", .text = outline},
    {.topic = "harness", .text = javascript_harness},
    {.topic = "harness", .text = harness},
    {.topic = "sites", .text = sites},
    {.topic = "sites", .text = typed, .extensions = "ts cts mts tsx"},
    {.topic = "sites", .text = untyped, .extensions = "vue svelte"},
    {.topic = "gates", .text = gates},
    {0},
};

static const void *grammar(const char *extension)
{
    return strcmp(extension, "tsx") == 0 ? tree_sitter_tsx() : tree_sitter_typescript();
}

/* Whether the text starts with `tag`, such as "<script", and not with a longer name. */
static int is_tag(const char *text, const char *tag)
{
    size_t length = strlen(tag);
    return strncasecmp(text, tag, length) == 0 && strchr(" \t\r\n/>", text[length]);
}

/* The ">" of a tag, or NULL. An attribute may hold one too: generic="T extends List<U>". */
static const char *tag_end(const char *at)
{
    at = strpbrk(at, ">\"'");
    while (at && *at != '>') {
        const char *closing_quote = strchr(at + 1, *at);
        at = closing_quote ? strpbrk(closing_quote + 1, ">\"'") : NULL;
    }
    return at;
}

static const char *script_end(const char *code)
{
    const char *at = strchr(code, '<');
    while (at && !is_tag(at, "</script"))
        at = strchr(at + 1, '<');
    return at ? at : code + strlen(code);
}

static int next_script(const char *extension, const char *text, size_t from, sq_range *out)
{
    if (strcmp(extension, "vue") != 0 && strcmp(extension, "svelte") != 0)
        return -1;
    for (const char *at = strchr(text + from, '<'); at; at = at ? strchr(at + 1, '<') : NULL) {
        if (strncmp(at, "<!--", 4) == 0) {
            at = strstr(at + 2, "-->");
        } else if (is_tag(at, "<script")) {
            at = tag_end(at);
            if (at && at[-1] != '/') {
                *out = (sq_range){(size_t)(at + 1 - text), (size_t)(script_end(at + 1) - text)};
                return 1;
            }
        }
    }
    return 0;
}

static const sq_language language = {
    .head = {SQ_HEAD(sq_language, SQ_KIND_LANGUAGE), .name = "typescript",
             .summary = "TypeScript, TSX, and the scripts of Vue and Svelte."},
    .extensions = "ts cts mts tsx vue svelte",
    .grammar = grammar,
    .queries = queries,
    .next_script = next_script,
    .helper = helper,
    .quote_start = "/*",
    .quote_end = "*/",
};

const sq_plugin *sq_plugin_entry(void)
{
    return &language.head;
}
