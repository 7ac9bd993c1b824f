#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>

#include "core/sandbox/mechanisms.h"
#include "core/sandbox/relay/messages.h"
#include "core/sandbox/relay/rules.h"

static sq_pool *pool;
static const char *top;

static void begin(void)
{
    pool = sq_pool_new();
    top = sq_dir_temp(pool, "test", NULL);
}

static void end(void)
{
    sq_pool_free(pool);
}

TestSuite(sandbox, .init = begin, .fini = end, .timeout = 20);

static const char *folder(const char *name)
{
    const char *path = sq_path(pool, top, name);
    cr_assert_eq(sq_dir_make(path, NULL), 0);
    return path;
}

Test(sandbox, a_link_that_a_guest_could_have_made_shows_nothing)
{
    sq_view view = sq_view_new(pool);
    const char *own = folder("own"), *private = folder("private"), *tool = folder("tool");
    cr_assert_eq(symlink(private, sq_path(pool, own, "link")), 0);
    cr_assert_eq(symlink("tool", sq_path(pool, top, "link")), 0);
    sq_view_open(&view, own);
    sq_view_show(&view, sq_path(pool, own, "link"));
    sq_view_open(&view, sq_path(pool, own, "link/new"));
    sq_view_show(&view, sq_path(pool, top, "link"));
    cr_expect_eq(sq_view_access(&view, private), SQ_HIDDEN);
    cr_expect_not(sq_exists(sq_path(pool, private, "new")));
    cr_expect_eq(sq_view_access(&view, tool), SQ_READ);
}

/* Seatbelt takes the last rule that matches. */
Test(sandbox, a_seatbelt_profile_puts_a_folder_before_what_is_in_it)
{
    sq_view view = sq_view_new(pool);
    sq_view_set(&view, folder("a\"b/home"), SQ_HIDDEN);
    sq_view_open(&view, folder("a\"b"));
    const char *profile = sq_seatbelt_profile(&view, false);
    const char *opens = strstr(
        profile,
        sq_fmt(pool, "(allow file-write* network-bind network-outbound (subpath \"%s/a\\\"b\"))",
               top));
    const char *hides = strstr(profile, "(deny file-read-data");
    cr_assert(opens && hides > opens && strstr(hides, "b/home"));
    cr_expect(strstr(profile, "(deny default)") && !strstr(profile, "(remote ip) "));
    cr_expect(strstr(sq_seatbelt_profile(&view, true), "(remote ip) "));
}

static sq_greeting greeting_of(const char *text)
{
    return sq_greeting_read((const unsigned char *)text, strlen(text));
}

Test(sandbox, a_request_is_for_the_host_that_its_server_would_take)
{
    static const char *const cases[][2] = {
        {"GET / HTTP/1.1\r\nhOsT:  A.test:81\r\n\r\n", "a.test"},
        {"\r\nGET / HTTP/1.1\nHost: a.test\n\n", "a.test"},
        {"GET http://b.test/ HTTP/1.1\r\nHost: a.test\r\n\r\n", "b.test"},
        {"CONNECT b.test:443 HTTP/1.1\r\nHost: a.test\r\n\r\n", "b.test"},
        {"GET / HTTP/1.1\r\nHost: a.test\r\nHost: b.test\r\n\r\n", ""},
        {"GET http://a.test@b.test/ HTTP/1.1\r\n\r\n", ""},
        {"GET https://b.test/ HTTP/1.1\r\nHost: a.test\r\n\r\n", ""},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        sq_greeting greeting = greeting_of(cases[i][0]);
        cr_expect(greeting.kind >= SQ_GREETING_HTTP && sq_eq(greeting.host.text, cases[i][1]), "%s",
                  cases[i][0]);
    }
    cr_expect_eq(greeting_of("GET / HTTP/1.1\r\nHost: a").kind, SQ_GREETING_PARTIAL);
    cr_expect_eq(greeting_of("SSH-2.0-client\r\n").kind, SQ_GREETING_OTHER);
}

Test(sandbox, a_proxy_is_not_asked_for_this_machine_in_any_spelling)
{
    sq_rules rules = sq_rules_read(pool, (char *[]){"open=", "port=5432", NULL});
    for (const char *const *host = SQ_STRINGS("localhost", "a.localhost", "127.1", "2130706433",
                                              "0.0.0.0", "[::1]", "169.254.77.7");
         *host; host++)
        cr_expect_not(sq_rules_allow_name(&rules, *host, 80), "%s", *host);
    cr_expect(sq_rules_allow_name(&rules, "localhost", 5432));
    cr_expect(sq_rules_allow_name(&rules, "example.test", 80));
}
