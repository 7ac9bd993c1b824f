#include "probes.h"

const void *tree_sitter_c_sharp(void);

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
static const char helper[] = {
#include "helper.txt.inc"
};

static const sq_query queries[] = {
    {.topic = "outline", .text = outline},
    {.topic = "harness", .text = harness},
    {.topic = "sites", .text = sites},
    {.topic = "gates", .text = gates},
    {0},
};

static const void *grammar(const char *extension)
{
    (void)extension;
    return tree_sitter_c_sharp();
}

static const sq_language language = {
    .head = {SQ_HEAD(sq_language, SQ_KIND_LANGUAGE), .name = "csharp", .summary = "C#."},
    .extensions = "cs",
    .grammar = grammar,
    .queries = queries,
    .helper = helper,
    .write_probe = csharp_write_probe,
    .quote_start = "/*",
    .quote_end = "*/",
};

const sq_plugin *sq_plugin_entry(void)
{
    return &language.head;
}
