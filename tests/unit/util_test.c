#include <criterion/criterion.h>
#include <string.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/json.h>
#include <sequant/kit/markdown.h>
#include <sequant/kit/text.h>

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(util, .init = set_up, .fini = tear_down, .timeout = 60);

Test(util, getters_do_not_coerce)
{
    sq_json *value = sq_json_parse(pool, "{\"a\":\"12\",\"b\":5000000000,\"c\":\"false\"}", NULL);
    cr_assert_eq(sq_json_int(value, "a", -1), -1);
    cr_assert_eq(sq_json_int(value, "b", -1), -1);
    cr_assert_eq(sq_json_long(value, "b", -1), 5000000000);
    cr_assert(sq_json_bool(value, "c", true));
    cr_assert_eq(sq_json_len(value), 0);
}

Test(util, loose_json_takes_comments_and_trailing_commas_only)
{
    sq_error err;
    const char *text = "{ // a\n \"u\": \"http://x\", /* b */ \"l\": [1,2,], }";
    cr_assert_str_eq(sq_json_text(pool, sq_json_parse_loose(pool, text, &err)),
                     "{\"u\":\"http://x\",\"l\":[1,2]}");
    cr_assert_null(sq_json_parse_loose(pool, "{\n  \"é\": 1\n  \"b\": 2}", &err));
    cr_assert(sq_starts(err.message, "line 3, column 3"), "%s", err.message);
    cr_assert_null(sq_json_parse(pool, "{} {}", &err));
    cr_assert_null(sq_json_parse_loose(pool, "[,]", &err));
}

Test(util, pretty_json_has_two_spaces_and_closed_empties)
{
    sq_json *value = sq_json_make(pool, "a:j b:d c:s", sq_json_new_arr(pool), 0.1, NULL);
    cr_assert_str_eq(sq_json_pretty(pool, value), "{\n  \"a\": [],\n  \"b\": 0.1\n}");
}

Test(util, text_is_decoded_as_editors_save_it)
{
    sq_error err;
    cr_assert_str_eq(sq_text_decode(pool, "\xEF\xBB\xBFx\r\ny\r", 8, &err), "x\ny\n");
    cr_assert_str_eq(sq_text_decode(pool, "\xFF\xFEx\0\x3D\xD8\x00\xDE", 8, &err), "x😀");
    cr_assert_null(sq_text_decode(pool, "a\ncaf\xE9", 6, &err));
    cr_assert(sq_starts(err.message, "line 2 "));
}

Test(util, escape_sequences_do_not_survive)
{
    cr_assert_str_eq(sq_text_plain(pool, "\x1B[31mred\x1B[0m\x1B]0;title\a\xC2\x9B!\b"), "red!");
    cr_assert_str_eq(sq_text_clip(pool, "ééééé", 8), "éé…");
}

Test(util, times_round_trip)
{
    cr_assert_eq(sq_clock_parse(sq_clock_iso(pool, 1798199534614)), 1798199534614);
    cr_assert_eq(sq_clock_parse("1970-01-01T02:00:00+02:00"), 0);
    cr_assert_eq(sq_clock_parse("2026-02-30"), -1);
}

Test(util, markers_round_trip_and_are_ignored_in_code)
{
    sq_json *payload = sq_json_make(pool, "text:s", "--> @someone fixes #4");
    const char *marker = sq_markdown_marker(pool, "NOTE", payload);
    cr_assert_null(strpbrk(marker, "@#"));
    const char *page = sq_fmt(pool, "%s\n%s\n", sq_markdown_fence(pool, "", marker), marker);
    sq_json *found = sq_markdown_markers(pool, page, "NOTE");
    cr_assert_eq(sq_json_len(found), 1);
    cr_assert(json_object_equal(sq_json_at(found, 0), payload));
}

Test(util, a_long_text_is_cut_between_its_lines)
{
    const char *text = "the first line\nthe second\nthe third\nthe fourth\nthe fifth line\n";
    cr_assert_str_eq(sq_text_ends(pool, text, 40),
                     "the first line\n[… 33 bytes left out …]\nthe fifth line\n");
}
