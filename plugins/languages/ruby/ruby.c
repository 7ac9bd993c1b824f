#include "probes.h"

const void *tree_sitter_ruby(void);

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
    return tree_sitter_ruby();
}

static const sq_language language = {
    .head = {SQ_HEAD(sq_language, SQ_KIND_LANGUAGE), .name = "ruby", .summary = "Ruby."},
    .extensions = "rb rake ru",
    .interpreters = "ruby jruby",
    .grammar = grammar,
    .queries = queries,
    .helper = helper,
    .write_probe = ruby_write_probe,
    .quote_start = "=begin",
    .quote_end = "=end",
};

const sq_plugin *sq_plugin_entry(void)
{
    return &language.head;
}
