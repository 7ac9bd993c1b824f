/* A language says how source is parsed, what is in it, and how a probe is written in it. It is a
 * tree-sitter grammar and queries; docs/languages.md gives their captures and directives.
 * Since 3.1. */
#ifndef SEQUANT_LANGUAGE_H
#define SEQUANT_LANGUAGE_H

#include <sequant/plugin.h>

/* Rows with the same topic make one query, in their order. A table ends with a row whose topic is
 * NULL. */
typedef struct sq_query {
    const char *topic;      /* "outline", "sites", "gates", or one that another phase asks for */
    const char *text;       /* in tree-sitter's query language */
    const char *extensions; /* optional: the row counts only for files that end in one of these */
} sq_query;

/* Offsets into a file's text: the first byte, and the one after the last. */
typedef struct sq_range {
    size_t start, end;
} sq_range;

/* A place where a probe goes, as `write_probe` is given it. */
typedef struct sq_probe_place sq_probe_place;
struct sq_probe_place {
    uint32_t size;
    const char *text; /* of the whole file */
    const void *node; /* a `const TSNode *`: what the pattern captured as @site */
    /* Each copies `text`, with the placeholders of the directive of the same name, to just before
     * or just after a `const TSNode *`. */
    void (*before)(const sq_probe_place *place, const void *node, const char *text);
    void (*after)(const sq_probe_place *place, const void *node, const char *text);
};

typedef struct sq_language {
    sq_plugin head; /* its `open` is never called */

    /* Separated by spaces. If two languages name an extension, the one that parses more of a file
     * has it. */
    const char *extensions;   /* required: without the dot */
    const char *interpreters; /* optional: as a "#!" line names them, without version numbers */

    /* Required. Returns a `const TSLanguage *`. */
    const void *(*grammar)(const char *extension);
    const sq_query *queries; /* required, with at least the topic "outline" */

    /* Optional, for files that are only in part code, such as the <script> of a component. Finds
     * the first such part at or after `from` and returns 1, or returns 0 if there is none. For a
     * file that is all code it returns -1. The rest of a file is a template. */
    int (*next_script)(const char *extension, const char *text, size_t from, sq_range *out);

    /* Optional: the code that probes call, which the "sites" query puts in each probed file. */
    const char *helper;
    /* Optional, for a pattern with (#call! "form"): writes a probe that a query cannot spell.
     * Returns 0, having written nothing, if this form does not fit the place. */
    int (*write_probe)(const char *form, const sq_probe_place *place);

    /* Required: what goes around lines of any text at the end of a file so that they do nothing. */
    const char *quote_start, *quote_end;
} sq_language;

/* ---- The extension SQ_LANGUAGES, which host.h's `extension` gives ---- */

#define SQ_LANGUAGES "sq.languages/1"

typedef struct sq_languages {
    uint32_t size;
    /* Every installed language, by name, and then NULL. Fails, with NULL, if one does not load:
     * its files would be held to a weaker rule. */
    const sq_language *const *(*list)(const struct sq_host *host, sq_error *err);
} sq_languages;

#endif
