#include <criterion/criterion.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/readers.h>

#include "lib/checks/probe.h"
#include "tests/unit/host.h"

/* What real runners printed and wrote. Its first lines say how it is laid out. */
static const char captured[] = {
#include "tests/unit/reports.txt.inc"
};

static sq_pool *pool;
static const sq_host *host;
static const char *checkout, *folder;

static void set_up(void)
{
    pool = sq_pool_new();
    host = host_with_stacks(pool);
    const char *scratch = sq_path_real(pool, sq_dir_temp(pool, "results", NULL));
    checkout = sq_path(pool, scratch, "app");
    folder = sq_path(pool, scratch, "probe");
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(results, .init = set_up, .fini = tear_down, .timeout = 120);

static sq_probe *start(const char *commands)
{
    cr_assert_eq(sq_dir_make(checkout, NULL), 0);
    sq_probe *probe = sq_probe_new(pool, host, sq_json_parse(pool, commands, NULL), "true",
                                   checkout, folder, NULL);
    cr_assert(probe);
    return probe;
}

static void leave(const char *path, const char *text)
{
    cr_assert_eq(sq_file_write_text(sq_path(pool, checkout, path), text, NULL), 0);
}

static const char *summary(const sq_test_results *results)
{
    sq_buf out = sq_buf_new(pool);
    sq_buf_fmt(&out, "%s%s\n", sq_join(pool, results->readers, " "),
               results->partial ? " (partial)" : "");
    SQ_EACH_TEST (test, results)
        sq_buf_fmt(&out, "%s %s\n", test->broken ? "broken" : sq_test_status_name(test->status),
                   sq_test_title(pool, test));
    return out.data;
}

static const char *read_output(const char *output)
{
    sq_probe *probe = start("{}");
    sq_probe_output(probe, output, strlen(output));
    return summary(sq_probe_results(probe));
}

static sq_list sections(const char *text, const char *mark)
{
    return sq_split(pool, sq_replace(pool, text, mark, "\n\x1e"), "\x1e");
}

/* Output arrives in pieces of `step` bytes. With `keep` below 100, that share of each text is left.
 */
static void replay(const char *capture, size_t step, size_t keep)
{
    cr_assert_eq(sq_remove(checkout, NULL), 0);
    sq_probe *probe = start("{}");
    sq_list parts = sections(sq_replace(pool, capture, "/CHECKOUT", checkout), "\n==> ");
    for (size_t i = 1; i < parts.len; i++) {
        const char *name = sq_lines(pool, parts.items[i]).items[0];
        const char *text = parts.items[i] + strlen(name) + 1;
        size_t length = strlen(text) * keep / 100;
        if (sq_eq(name, "expected")) {
            const char *found = summary(sq_probe_results(probe));
            cr_expect(keep < 100 || sq_eq(sq_trim(pool, found), sq_trim(pool, text)), "%s%s",
                      parts.items[0], found);
        } else if (sq_eq(name, "output")) {
            for (size_t at = 0; at < length; at += step)
                sq_probe_output(probe, text + at, at + step < length ? step : length - at);
        } else {
            leave(name, sq_dup_n(pool, text, length));
        }
    }
}

Test(results, every_runner_is_read_test_by_test)
{
    sq_list captures = sections(captured, "\n#### ");
    cr_assert_gt(captures.len, 20);
    for (size_t i = 1; i < captures.len; i++) {
        replay(captures.items[i], 1 << 20, 100);
        replay(captures.items[i], 7, 100);
    }
}

Test(results, a_report_that_is_cut_short_is_survived)
{
    sq_list captures = sections(captured, "\n#### ");
    for (size_t i = 1; i < captures.len; i++)
        replay(captures.items[i], 4096, 20 + i * 37 % 75);
    sq_probe *probe = start("{}");
    leave("out.xml", "<testsuite><testcase name='a'/><testca");
    cr_assert(sq_probe_results(probe)->partial);
}

Test(results, ordinary_output_is_no_report)
{
    cr_assert_str_eq(read_output("ok\nok then\nPASS: all\n--- PASS: x (0s)\ntest a ... ok\n"
                                 "running 2 tests\n(pass) b\n1..2 apples\n"),
                     "\n");
}

Test(results, tap_that_misses_its_plan_is_partial)
{
    cr_assert_str_eq(read_output("1..2\r\n\033[32mok\033[0m 1 - a\r\n"),
                     "tap (partial)\npassed a\n");
    cr_assert_str_eq(read_output("1..1\nok 1\n1..1\nnot ok 1 b"), "tap\npassed test 1\nfailed b\n");
    cr_assert_str_eq(read_output("1..0 # SKIP all\n"), "tap\n");
}

static const char *first_message(const char *output)
{
    sq_probe *probe = start("{}");
    sq_probe_output(probe, output, strlen(output));
    const sq_test_results *results = sq_probe_results(probe);
    cr_assert(results->count > 0);
    return sq_or(results->tests[0].message, "");
}

Test(results, a_skipped_test_keeps_its_reason)
{
    cr_expect_str_eq(first_message("ok 1 - db # SKIP no server\n# aside\n1..1\n"), "no server");
    cr_expect_str_eq(first_message("   Doc-tests cart\nrunning 1 test\n"
                                   "test db ... ignored, no server\ntest result: ok.\n"),
                     "no server");
    cr_expect_str_eq(first_message("=== RUN   TestDb\ndb_test.go:6: no server\n"
                                   "--- SKIP: TestDb (0.00s)\nok  \tshop\t0.1s\n"),
                     "db_test.go:6: no server");
}

Test(results, go_says_why_a_package_did_not_build_and_why_a_test_panicked)
{
    cr_expect_str_eq(first_message("# shop [shop.test]\n./a_test.go:6:2: undefined: Half\n"
                                   "FAIL\tshop [build failed]\n"),
                     "./a_test.go:6:2: undefined: Half");
    cr_expect_str_eq(first_message("=== RUN   TestA\n--- FAIL: TestA (0.00s)\npanic: no map\n"
                                   "\ta.go:3\nFAIL\tshop\t0.1s\n"),
                     "panic: no map\n\ta.go:3");
}

Test(results, a_failure_is_told_without_the_frames_of_its_runner)
{
    sq_probe *probe = start("{}");
    leave("../probe/reports/1.vitest",
          "{\"testResults\": [{\"name\": \"a.test.js\", \"assertionResults\": [{\"title\": \"t\","
          "\"status\": \"failed\", \"failureMessages\": [\"no node_modules/x\\n"
          "    at f (/app/node_modules/v/i.js:1:2)\\n    at /app/a.test.js:3:4\"]}]}]}");
    cr_expect_str_eq(sq_probe_results(probe)->tests[0].message,
                     "no node_modules/x\n    at /app/a.test.js:3:4");
}

Test(results, a_long_message_keeps_its_start_and_its_end)
{
    sq_buf output = sq_buf_new(pool);
    sq_buf_add(&output, "not ok 1 - sum\n");
    for (int row = 1; row <= 5000; row++)
        sq_buf_fmt(&output, "# größe %d\n", row);
    const char *message = first_message(output.data);
    cr_expect(sq_starts(message, "größe 1\n") && sq_ends(message, "größe 4999\ngröße 5000"));
    cr_expect(strlen(message) <= SQ_MESSAGE_LIMIT);
}

Test(results, each_member_of_a_workspace_is_counted_once)
{
    sq_probe *probe = start("{\"projects\": [{\"stack\": \"node\", \"members\": true}]}");
    leave("../probe/reports/1.node", "{\"name\": \"a\", \"status\": \"passed\"}\n");
    const char *output =
        "libs/a test: ok 1 - a\nlibs/a test: 1..1\nb:test: 1..1\nb:test: not ok 1 b\n";
    sq_probe_output(probe, output, strlen(output));
    cr_assert_str_eq(summary(sq_probe_results(probe)), "node:test tap\npassed a\nfailed b\n");
}

#define REPORT "<testsuite><testcase name='a'/></testsuite>"

Test(results, a_report_that_was_there_before_does_not_count)
{
    leave("old.xml", REPORT);
    cr_assert_not(sq_test_results_known(sq_probe_results(start("{}"))));
}

Test(results, the_reports_that_the_settings_name_win)
{
    sq_probe *probe = start("{\"reports\": [\"out/*.log\"]}");
    leave("out/a.log", "1..1\nnot ok 1 - b\n");
    leave("other.xml", REPORT);
    cr_assert_str_eq(summary(sq_probe_results(probe)), "reports\nfailed b\n");
}

Test(results, the_number_of_tests_is_bounded)
{
    sq_probe *probe = start("{}");
    for (int i = 0; i < 200001; i++)
        sq_probe_output(probe, "ok 1\n", 5);
    const sq_test_results *results = sq_probe_results(probe);
    cr_assert_eq(sq_test_results_count(results, SQ_TEST_PASSED), 200000);
    cr_assert(results->partial);
}

/* Each word is FILE:NAME:STATUS. */
static sq_test_results *run_of(const char *words)
{
    sq_json *results = sq_json_new_obj(pool);
    for (const char **word = sq_split(pool, words, " ").items; *word; word++) {
        const char **part = sq_split(pool, *word, ":").items;
        bool broken = sq_eq(part[2], "broken");
        sq_json_push(sq_json_need_arr(results, "tests"),
                     sq_json_make(pool, "file:s name:s status:s broken:b", part[0],
                                  sq_replace(pool, part[1], ">", " > "), part[2], broken));
    }
    return sq_test_results_from_json(pool, results);
}

static const char *status_of(const sq_test *test)
{
    if (!test)
        return "";
    return test->broken ? "broken" : sq_test_status_name(test->status);
}

static const char *paired(const char *before, const char *after)
{
    sq_list words = sq_list_new(pool);
    SQ_EACH (pair, sq_test_results_pair(pool, run_of(before), run_of(after)))
        sq_list_add(&words, sq_fmt(pool, "%s-%s", status_of(pair->before), status_of(pair->after)));
    return sq_join(pool, words.items, " ");
}

Test(results, tests_are_followed_when_they_move)
{
    cr_assert_str_eq(paired("a:x:passed a:g>y:passed", "b:h>y:failed b:x:passed b:z:passed"),
                     "passed-passed passed-failed -passed");
}

Test(results, a_namesake_does_not_stand_in_for_a_test)
{
    cr_assert_str_eq(paired("a:x:passed b:x:passed", "b:x:passed"), "passed- passed-passed");
    cr_assert_str_eq(paired("a:x:passed b:x:failed", "a:x:failed b:x:passed"),
                     "passed-failed failed-passed");
    cr_assert_str_eq(paired("a:x:passed a:x:failed", "a:x:failed a:x:passed"),
                     "passed-passed failed-failed");
}

Test(results, a_file_that_no_longer_loads_fails_its_tests)
{
    cr_assert_str_eq(paired("a:x:passed a:y:passed", "a:a:broken"), "passed-broken passed-broken");
}
