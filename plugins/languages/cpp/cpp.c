#include <sequant/language.h>

const void *tree_sitter_cpp(void);

static const char c_outline[] = {
#include "../c/outline.scm.inc"
};
static const char c_sites[] = {
#include "../c/sites.scm.inc"
};
static const char c_gates[] = {
#include "../c/gates.scm.inc"
};
static const char c_harness[] = {
#include "../c/harness.scm.inc"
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
static const char helper[] = {
#include "../c/helper.txt.inc"
};

static const sq_query queries[] = {
    {.topic = "outline", .text = c_outline},
    {.topic = "sites", .text = sites}, /* its forms come before C's */
    {.topic = "sites", .text = c_sites},
    {.topic = "gates", .text = c_gates},
    {.topic = "outline", .text = outline},
    {.topic = "harness", .text = c_harness},
    {.topic = "harness", .text = harness},
    {.topic = "gates", .text = gates},
    {0},
};

static const void *grammar(const char *extension)
{
    (void)extension;
    return tree_sitter_cpp();
}

static const sq_language language = {
    .head = {SQ_HEAD(sq_language, SQ_KIND_LANGUAGE), .name = "cpp", .summary = "C++."},
    .extensions = "cc cpp cxx hh hpp hxx h inl ipp",
    .grammar = grammar,
    .queries = queries,
    .helper = helper,
    .quote_start = "/*",
    .quote_end = "*/",
};

const sq_plugin *sq_plugin_entry(void)
{
    return &language.head;
}
