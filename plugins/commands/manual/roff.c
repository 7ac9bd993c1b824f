/* The reference as man pages. */
#include <string.h>

#include <sequant/kit/text.h>

#include "manual.h"

static const char overview[] = {
#include "overview.roff.inc"
};

/* Roff would take these for markup, or set them so that they could not be pasted into a shell. */
static const char *glyph(uint32_t point)
{
    static const char *const names[][2] = {{"\\", "\\e"},   {"-", "\\-"},   {"'", "\\(aq"},
                                           {"\"", "\\(dq"}, {"~", "\\(ti"}, {"^", "\\(ha"}};
    for (size_t i = 0; i < SQ_COUNT(names); i++)
        if (point == (uint32_t)*names[i][0])
            return names[i][1];
    return NULL;
}

/* One line of text, in ASCII. What is between backquotes is set in bold. */
static const char *escaped(sq_pool *pool, const char *text)
{
    const char *line = sq_text_line(pool, sq_utf8_repair(pool, text, strlen(text)));
    sq_buf out = sq_buf_new(pool);
    bool bold = false;
    sq_buf_add(&out, *line == '.' ? "\\&" : "");
    for (uint32_t point = 0; *line;) {
        line += sq_utf8_decode(&point, line, strlen(line));
        bold ^= point == '`';
        if (point == '`')
            sq_buf_add(&out, bold ? "\\fB" : "\\fR");
        else if (glyph(point))
            sq_buf_add(&out, glyph(point));
        else
            sq_buf_fmt(&out, point < 0x80 ? "%c" : "\\[u%04X]", (int)point);
    }
    sq_buf_add(&out, bold ? "\\fR" : "");
    return out.data;
}

/* Unjustified and unhyphenated, since a flag must not be broken. */
static sq_buf start_page(const sq_invocation *call, const char *name, const char *summary)
{
    sq_buf page = sq_buf_new(call->pool);
    sq_buf_fmt(&page,
               ".TH \"%s\" 1 \"\" \"Sequant %s\" \"Sequant Manual\"\n.nh\n.ad l\n"
               ".SH NAME\n%s \\- %s\n",
               name, call->host->version, escaped(call->pool, name), escaped(call->pool, summary));
    return page;
}

static void add_entry(sq_buf *page, const char *term, const char *text)
{
    sq_buf_fmt(page, ".TP\n\\fB%s\\fR\n%s\n", escaped(page->pool, term), escaped(page->pool, text));
}

static void add_flags(sq_buf *page, sq_json *flags, const char *heading)
{
    if (sq_json_len(flags) && heading)
        sq_buf_fmt(page, ".SS %s\n", heading);
    SQ_JSON_EACH (flag, flags)
        add_entry(page, sq_json_str(flag, "label", ""), sq_json_str(flag, "text", ""));
}

const char *man_command(const sq_invocation *call, const sq_json *command)
{
    sq_pool *pool = call->pool;
    const char *summary = sq_json_str(command, "summary", "");
    sq_buf page =
        start_page(call, sq_fmt(pool, "sequant-%s", sq_json_str(command, "name", "")), summary);
    sq_buf_fmt(&page, ".SH SYNOPSIS\n\\fB%s\\fR\n.SH DESCRIPTION\n%s\n",
               escaped(pool, usage_line(pool, command)), escaped(pool, summary));
    SQ_JSON_EACH (block, sq_json_arr(command, "details")) {
        const char *term = sq_json_str(block, "term", NULL), *text = sq_json_str(block, "text", "");
        if (term)
            add_entry(&page, term, text);
        else
            sq_buf_fmt(&page, ".PP\n%s\n", escaped(pool, text));
    }
    sq_buf_add(&page, ".SH OPTIONS\n");
    add_flags(&page, visible_flags(pool, command, "own"), NULL);
    add_flags(&page, visible_flags(pool, command, "pipeline"), "Flags that shape a run");
    add_flags(&page, visible_flags(pool, command, "global"), "Flags of every command");
    add_entry(&page, "-h, --help", "Show the command's help.");
    sq_buf_add(&page, ".SH SEE ALSO\n.BR sequant (1)\n");
    return page.data;
}

const char *man_overview(const sq_invocation *call, sq_json *commands, sq_json *options)
{
    sq_pool *pool = call->pool;
    sq_buf listed = sq_buf_new(pool), variables = sq_buf_new(pool);
    SQ_JSON_EACH (command, commands)
        sq_buf_fmt(&listed, ".TP\n.BR sequant\\-%s (1)\n%s\n",
                   escaped(pool, sq_json_str(command, "name", "")),
                   escaped(pool, sq_json_str(command, "summary", "")));
    SQ_JSON_EACH (option, options)
        if (sq_json_get(option, "variable") && !sq_json_bool(option, "hidden", false))
            add_entry(&variables, sq_json_str(option, "variable", ""),
                      sq_json_str(option, "help", ""));
    sq_buf page =
        start_page(call, "sequant", "take an issue to a pull request that carries its evidence");
    sq_buf_add(&page, sq_replace(pool, sq_replace(pool, overview, "@VARIABLES@\n", variables.data),
                                 "@COMMANDS@\n", listed.data));
    return page.data;
}
