#include <criterion/criterion.h>

#include <sequant/kit/str.h>

#include "core/verdict/report_reader.h"

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(report, .init = set_up, .fini = tear_down, .timeout = 120);

static const char *quoted(const char *text)
{
    return sq_replace(pool, text, "'", "\"");
}

static sq_report *read_report(const char *text, sq_list *unknown, sq_error *err)
{
    *unknown = sq_list_new(pool);
    return sq_report_read(pool, quoted(text), "mine.so", unknown, err);
}

Test(report, a_wrong_type_fails_and_is_named)
{
    static const char *const cases[][2] = {
        {"[]", "not a JSON object"},
        {"{'findings': {'text': 'a'}}", "findings"},
        {"{'findings': ['a']}", "findings[0]"},
        {"{'findings': [{}, {'line': '3'}]}", "findings[1].line"},
        {"{'criteria': [{'status': 'ok'}]}", "criteria[0].status"},
        {"{'verdict': 3}", "verdict"},
        {"{'halt': 'stop'}", "halt"},
        {"{'notes': []}", "notes"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        sq_list unknown;
        sq_error err = {0};
        cr_expect_null(read_report(cases[i][0], &unknown, &err), "%s", cases[i][0]);
        cr_expect(sq_contains(err.message, cases[i][1]), "%s", err.message);
    }
}

Test(report, an_unknown_key_is_named_and_kept)
{
    sq_list unknown;
    const char *text = "{'findings':[{'ceiling':'READY_FOR_MERGE','colour':1}],'mood':[2]}";
    sq_report *report = read_report(text, &unknown, NULL);
    cr_assert_str_eq(sq_join(pool, unknown.items, " "), "'findings[0].colour' 'mood'");
    cr_assert_eq(sq_verdict_of(report->findings), SQ_READY);
    cr_assert_str_eq(sq_json_text(pool, SQ_TO_JSON(pool, sq_report, report)), quoted(text));
}

Test(report, a_misspelt_objection_never_reads_as_approval)
{
    static const char *const texts[] = {
        "{'finding': [{'text': 'a'}]}",        "{'Findings': [{'text': 'a'}]}",
        "{'verdcit': 'AC_NOT_MET'}",           "{'hlat': {'reason': 'a'}}",
        "{'findings': [{'ceiling': 'fine'}]}", "{'findings': [{'celing': 'AC_NOT_MET'}]}",
        "{'critera': [{'status': 'failed'}]}", "{'criteria': [{'staus': 'failed'}]}",
    };
    sq_list unknown;
    for (size_t i = 0; i < SQ_COUNT(texts); i++)
        cr_expect_leq(sq_verdict_of(read_report(texts[i], &unknown, NULL)->findings),
                      SQ_NEEDS_VERIFICATION, "%s", texts[i]);
    cr_expect_eq(sq_verdict_of(read_report("{'finding': []}", &unknown, NULL)->findings), SQ_READY);
}

Test(report, an_ordinary_word_is_no_misspelling)
{
    sq_list unknown;
    const char *text = "{'health': 'ok', 'fault': 'none', 'vault': {'a': 1},"
                       " 'criteria': [{'status': 'proven', 'stats': 3}]}";
    cr_assert_eq(sq_verdict_of(read_report(text, &unknown, NULL)->findings), SQ_READY);
    cr_assert_eq(unknown.len, 4);
}
