/* Finding what is about tests in files that are written in a programming language. */
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "parts.h"

/* The statements that hold an @inline mark, each named by its words up to the first bracket. */
void parts_of_source(part_list *parts, const char *text)
{
    sq_syntax *file = sq_parse(parts->file.parser, parts->pool, parts->file.path, text);
    SQ_EACH (s, harness_spans(file, "inline").len ? statements_of(file, file->root)
                                                  : (statements){0}) {
        size_t item = ts_node_start_byte(s->node);
        if (!sq_spans_between(harness_spans(file, "inline"), s->start, item + 1).len)
            continue;
        char *name = sq_syntax_essence(file, item, s->end);
        name[strcspn(name, "({;")] = '\0';
        parts_add(parts, s->start, past_line(text, s->end), name);
    }
}

/* Where no language reads it, any of it may be configuration. */
void parts_of_config(part_list *parts, const char *text)
{
    sq_syntax *file = sq_parse(parts->file.parser, parts->pool, parts->file.path, text);
    if (!file)
        parts_add(parts, 0, strlen(text), sq_path_name(parts->file.path));
    SQ_EACH (span, harness_spans(file, "config")) {
        if (span->parent)
            continue;
        test_part *part = parts_add(parts, span->start, span->end + (text[span->end] == ','),
                                    sq_text_clip(parts->pool, sq_or(span->name, "tests"), 60));
        part->anchor = sq_match_setting(span->match, "before");
        part->meaning = meaning_of(file, span->start, span->end);
    }
}

/* Languages go by a file's extension, and this has none. */
void parts_of_rakefile(part_list *parts, const char *text)
{
    parts->file.path = sq_fmt(parts->pool, "%s.rb", parts->file.path);
    parts_of_config(parts, text);
}
