/* The reference as one page of Markdown, in which the flags that commands share stand once. */
#include <sequant/kit/markdown.h>

#include "manual.h"

static const char introduction[] = {
#include "introduction.md.inc"
};

static void add_row(sq_buf *page, const char *term, const char *text)
{
    sq_buf_fmt(page, "| %s | %s |\n",
               sq_markdown_cell(page->pool, sq_markdown_code(page->pool, term)),
               sq_markdown_cell(page->pool, text));
}

static void add_flags(sq_buf *page, sq_json *flags)
{
    if (sq_json_len(flags))
        sq_buf_add(page, "\n| Flag | Meaning |\n|---|---|\n");
    SQ_JSON_EACH (flag, flags)
        add_row(page, sq_json_str(flag, "label", ""), sq_json_str(flag, "text", ""));
}

static void add_command(sq_buf *page, const sq_json *command)
{
    sq_buf_fmt(page, "\n## %s\n\n`%s`\n\n%s\n", sq_json_str(command, "name", ""),
               usage_line(page->pool, command), sq_json_str(command, "summary", ""));
    bool in_table = false;
    SQ_JSON_EACH (block, sq_json_arr(command, "details")) {
        const char *term = sq_json_str(block, "term", NULL), *text = sq_json_str(block, "text", "");
        if (term && !in_table)
            sq_buf_add(page, "\n| Action | Meaning |\n|---|---|\n");
        if (term)
            add_row(page, term, text);
        else
            sq_buf_fmt(page, "\n%s\n", text);
        in_table = term;
    }
    add_flags(page, visible_flags(page->pool, command, "own"));
    if (sq_json_len(visible_flags(page->pool, command, "pipeline")))
        sq_buf_add(page,
                   "\nIt also takes the [flags that shape a run](#flags-that-shape-a-run).\n");
}

/* A command may replace a shared flag with its own, so no one command has them all. */
static sq_json *shared_flags(sq_pool *pool, sq_json *commands, const char *scope)
{
    sq_json *all = sq_json_new_arr(pool);
    SQ_JSON_EACH (command, commands)
        SQ_JSON_EACH (flag, visible_flags(pool, command, scope))
            if (!sq_json_find(all, "flag", sq_json_str(flag, "flag", "")))
                sq_json_push(all, flag);
    return all;
}

const char *markdown_reference(sq_pool *pool, sq_json *commands)
{
    sq_buf page = sq_buf_new(pool);
    sq_buf_fmt(&page, "%s\n| Command | What it does |\n|---|---|\n", introduction);
    SQ_JSON_EACH (command, commands) {
        const char *name = sq_json_str(command, "name", "");
        sq_buf_fmt(&page, "| [%s](#%s) | %s |\n", name, name,
                   sq_markdown_cell(pool, sq_json_str(command, "summary", "")));
    }
    sq_buf_add(&page, "\n## Flags of every command\n");
    add_flags(&page, shared_flags(pool, commands, "global"));
    add_row(&page, "-h, --help", "Show the command's help.");
    sq_buf_add(&page, "\n## Flags that shape a run\n");
    add_flags(&page, shared_flags(pool, commands, "pipeline"));
    SQ_JSON_EACH (command, commands)
        add_command(&page, command);
    return page.data;
}
