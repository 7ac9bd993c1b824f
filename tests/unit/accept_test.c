#include <criterion/criterion.h>

#include "core/verdict/points.h"
#include "lib/command/accept_line.h"

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(accept, .init = set_up, .fini = tear_down, .timeout = 120);

static const char *reading(const char *comment)
{
    const sq_accept_line *line = sq_accept_line_read(pool, comment);
    if (!line || line->is_unclear)
        return line ? "unclear" : "nothing";
    sq_buf out = sq_buf_new(pool);
    sq_buf_add(&out, line->has_loose_words ? "the only one " : line->all ? "all " : "");
    for (size_t i = 0; i < line->points.len; i++)
        sq_buf_fmt(&out, "%d ", line->points.items[i]);
    sq_buf_fmt(&out, "(%s)", sq_or(line->reason, ""));
    return out.data;
}

Test(accept, a_comment_says_which_points_and_why)
{
    static const char *const cases[][2] = {
        {"/sequant accept", "all ()"},
        {"Fine by me.\r\n/sequant accept  \r\n", "all (Fine by me.)"},
        {"/sequant accept 1, #3 and 4: see `a_b`", "1 3 4 (see  a_b)"},
        {"/sequant accept point 2 as agreed", "2 (as agreed)"},
        {"/sequant accept --reason RFC 9", "all (RFC 9)"},
        {"/sequant accept 1\n/sequant accept 2.", "1 2 ()"},
        {"> Is it right?\n\n/sequant accept", "all ()"},
        {"<details>\n\nlog\n\n</details>\n\n/sequant accept", "all ()"},
        {"/sequant accept AC-2", "unclear"},
        {"/sequant accept 1-3", "unclear"},
        {"/sequant accept all but 2", "unclear"},
        {"/sequant accept the changed test", "the only one (the changed test)"},
        {"/sequant accept: odd, but asked for", "all (odd, but asked for)"},
        {"/sequant accept 0", "unclear"},
        {"/sequant accept 99999999999999999999", "unclear"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++)
        cr_expect_str_eq(reading(cases[i][0]), cases[i][1], "%s gives %s", cases[i][0],
                         reading(cases[i][0]));
}

Test(accept, words_that_are_only_mentioned_accept_nothing)
{
    const char *const *comments = SQ_STRINGS(
        "> /sequant accept", "> They said\n/sequant accept", "`/sequant accept`",
        "`a\n/sequant accept\n`", "```\n/sequant accept", "~~~\n/sequant accept\n~~~",
        "    /sequant accept", "- /sequant accept", "Do not say /sequant accept",
        "/sequant accepted", "/sequant accept?", "<!--\n/sequant accept\n-->",
        "a <!--\n/sequant accept\n-->", "<pre>\n\n/sequant accept\n\n</pre>",
        "<BLOCKQUOTE>\n\n/sequant accept\n\n</BLOCKQUOTE>", "a <code>\n/sequant accept\n</code>",
        "[a\n/sequant accept](b)", "<!-- sequant:reply-1 -->\n\n/sequant accept");
    for (; *comments; comments++)
        cr_expect_str_eq(reading(*comments), "nothing", "%s", *comments);
}

static sq_evidence *numbered(const char *findings, const char *whole, const char *of_a)
{
    sq_content content = {whole, sq_map_new(pool)};
    sq_map_set(content.files, "a", sq_dup(pool, of_a));
    sq_evidence *evidence = SQ_NEW(pool, sq_evidence);
    findings =
        sq_replace(pool, findings, "LOOK", "'ceiling': 'NEEDS_VERIFICATION', 'role': 'checks'");
    evidence->findings = sq_findings_from_json(
        pool, sq_json_parse(pool, sq_replace(pool, findings, "'", "\""), NULL));
    SQ_EACH (finding, evidence->findings)
        sq_point_reset(finding);
    sq_points_number(pool, evidence, &content);
    return evidence;
}

/* The verdict of `now`, once the first point of `then` is accepted. */
static sq_verdict verdict_after(const sq_evidence *then, sq_evidence *now)
{
    sq_acceptance given = {.covers = SQ_STRINGS(then->findings.items[0]->covers)},
                  *all[] = {&given};
    sq_points_apply(pool, now, (sq_acceptances){all, 1});
    return now->verdict;
}

Test(accept, a_point_is_tied_to_its_file_or_else_to_the_whole_change)
{
    const char *in_a = "[{LOOK, 'file': 'a', 'text': 'a:7 is odd'}]";
    const char *moved = "[{LOOK, 'file': 'a', 'text': 'a:19 is odd'}]";
    const char *anywhere = "[{LOOK, 'text': 'It is odd'}]";
    cr_expect_eq(verdict_after(numbered(in_a, "1", "1"), numbered(moved, "2", "1")), SQ_READY);
    cr_expect_eq(verdict_after(numbered(in_a, "1", "1"), numbered(in_a, "2", "2")),
                 SQ_NEEDS_VERIFICATION);
    cr_expect_eq(verdict_after(numbered(anywhere, "1", "1"), numbered(anywhere, "2", "1")),
                 SQ_NEEDS_VERIFICATION);
}

Test(accept, two_points_in_the_same_words_are_accepted_apart)
{
    const char *both =
        "[{LOOK, 'file': 'a', 'text': 'a:1 is odd'}, {LOOK, 'file': 'a', 'text': 'a:2 is odd'}]";
    cr_expect_eq(verdict_after(numbered(both, "1", "1"), numbered(both, "1", "1")),
                 SQ_NEEDS_VERIFICATION);
}

Test(accept, a_finding_cannot_bring_its_own_acceptance)
{
    sq_evidence *evidence =
        numbered("[{LOOK, 'accepted': {'by': 'x'}, 'formerCeiling': 'READY_FOR_MERGE'},"
                 " {'ceiling': 'AC_NOT_MET', 'point': 2, 'covers': 'c'}]",
                 "1", "1");
    sq_acceptance given = {.covers = SQ_STRINGS("c")}, *all[] = {&given};
    sq_points_apply(pool, evidence, (sq_acceptances){all, 1});
    cr_expect_eq(evidence->verdict, SQ_NOT_MET);
    cr_expect_eq(evidence->findings.items[0]->ceiling, SQ_NEEDS_VERIFICATION);
    cr_expect_null(evidence->findings.items[0]->accepted);
    cr_expect_eq(sq_points_open(pool, evidence).len, 0);
}
