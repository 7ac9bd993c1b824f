#include <criterion/criterion.h>
#include <string.h>

#include <sequant/kit/secrets.h>

/* Made up, and joined only by the compiler so that no scanner stops this file. */
#define R12 "q7Rk2Lm9Xw4B"
#define R36 R12 R12 R12
#define DASHES "-----"

TestSuite(secrets, .timeout = 60);

static void expect_hidden(const char *text, const char *hidden, bool certain)
{
    sq_pool *pool = sq_pool_new();
    sq_secret secret;
    cr_assert(sq_secret_find(&secret, text, 0), "%s", text);
    cr_expect_eq(secret.certain, certain, "%s", text);
    cr_expect_str_eq(sq_secret_hide(pool, text), hidden);
    sq_pool_free(pool);
}

Test(secrets, providers_formats_are_certain)
{
    expect_hidden("t = 'ghp_" R36 "';", "t = '***';", true);
    expect_hidden("GH_TOKEN=ghp_" R36 "\n", "GH_TOKEN=***\n", true);
    expect_hidden("id AKIA"
                  "Q7RK2LM9XW4BQ7RK.",
                  "id ***.", true);
    expect_hidden("\"a\\nsk-ant-api03-" R36 "\"", "\"a\\n***\"", true);
    expect_hidden("Bearer sk_live_" R12 R12, "Bearer ***", true);
    expect_hidden("https://x:ghp_" R36 "@localhost/", "https://x:***@localhost/", true);
    expect_hidden(DASHES "BEGIN RSA PRIVATE KEY" DASHES "\n" R36 "\n" R36 "\nab==\n" DASHES "END",
                  DASHES "BEGIN RSA PRIVATE KEY" DASHES "\n***\n" DASHES "END", true);
}

Test(secrets, a_name_or_place_makes_one_likely)
{
    expect_hidden("db_password = \"hunter"
                  "2!\"",
                  "db_password = \"***\"", false);
    expect_hidden("{\"apiKey\": \"" R12 R12 "\"}", "{\"apiKey\": \"***\"}", false);
    expect_hidden("secret: str = '" R36 "'", "secret: str = '***'", false);
    expect_hidden("  client_secret: " R36 "\n", "  client_secret: ***\n", false);
    expect_hidden("run --token=" R36 " now", "run --token=*** now", false);
    expect_hidden("postgres://app:" R12 "@db/app", "postgres://app:***@db/app", false);
    expect_hidden("AKIA"
                  "IOSFODNN7EXAMPLE",
                  "***", false);
}

Test(secrets, ordinary_text_has_none)
{
    static const char *const texts[] = {
        "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
        "sk-ant-your-key-goes-here-in-this-place",
        ("task-" R36),
        "password = os.environ['DB_PASSWORD2']",
        "password = sha256_digest",
        "password: \"${DB_PASSWORD_2}\"",
        "password = 'Enter 8 or more characters'",
        "token = base64.b64encode2(x)",
        "token: 'punctuation.definition.string2'",
        "csrf_token = \"X-CSRF-Token\"",
        "postgres://postgres:postgres@db/app",
        "http://host:8080/a@b",
        "if (pem.startsWith('" DASHES "BEGIN PRIVATE KEY" DASHES "')) parse(pem);",
        "\"integrity\": \"sha512-" R36 "\"",
        "password =",
        "",
    };
    sq_secret secret;
    for (size_t i = 0; i < SQ_COUNT(texts); i++)
        cr_expect_not(sq_secret_find(&secret, texts[i], 0), "%s", texts[i]);
}

Test(secrets, only_a_certain_one_counts_in_a_test_or_manual)
{
    sq_secret likely = {0}, certain = {.certain = true};
    cr_assert(sq_secret_counts(&likely, "src/contest.py"));
    cr_assert_not(sq_secret_counts(&likely, "src/login.test.js"));
    cr_assert_not(sq_secret_counts(&likely, "README.md"));
    cr_assert(sq_secret_counts(&certain, "tests/login.py"));
}

Test(secrets, an_installation_token_may_have_dots_and_underscores)
{
    expect_hidden("Use ghs_1234_" R12 "." R36 "_-." R12 ".", "Use ***.", true);
    sq_secret secret;
    cr_expect_not(sq_secret_find(&secret, "ghs_installation_token_cache.expires_at_time", 0));
}

Test(secrets, names_are_judged_by_their_words)
{
    for (const char *const *name = SQ_STRINGS("GH_TOKEN", "PGPASSWORD", "apiKey", "_authToken",
                                              "SECRET_KEY_BASE", "DB_PASS", "STRIPE_KEY");
         *name; name++)
        cr_expect(sq_secret_is_name(*name), "%s", *name);
    for (const char *const *name =
             SQ_STRINGS("PWD", "SSH_AUTH_SOCK", "TOKEN_URL", "NEXT_PUBLIC_API_KEY", "GIT_AUTHOR",
                        "MAX_THINKING_TOKENS", "GIT_CONFIG_KEY_0", "KEYBOARD", "signingkey");
         *name; name++)
        cr_expect_not(sq_secret_is_name(*name), "%s", *name);
}

Test(secrets, a_stripped_file_still_works)
{
    static const char *const pairs[][2] = {
        {"url = https://me:" R12 "@host/a.git\n", "url = https://host/a.git\n"},
        {"ssh://git@host/a postgres://app:pw@db/app", "ssh://git@host/a postgres://app@db/app"},
        {"\textraheader = AUTHORIZATION: basic abcd\nx = 1", "\textraheader = \nx = 1"},
        {"export GH_TOKEN=" R12 "; ls\n", "export GH_TOKEN=; ls\n"},
        {"{\"apiKey\": \"" R12 "\", \"token\": true}", "{\"apiKey\": \"\", \"token\": true}"},
        {"//host/:_authToken=" R12 "\n", "//host/:_authToken=\n"},
        {"<password>" R12 "</password>", "<password></password>"},
        {"helper = \"!f() { echo password=" R12 "; }; f\"",
         "helper = \"!f() { echo password=; }; f\""},
        {"echo ghs_1_" R12 "." R36 " x", "echo  x"},
        {"token=${NPM_TOKEN}\nsigningkey = 3AA5C34371567BD2\n", NULL},
        {"export API_KEY=$(pass show api)\nTOKEN_FILE=/run/token\n", NULL},
    };
    sq_pool *pool = sq_pool_new();
    for (size_t i = 0; i < SQ_COUNT(pairs); i++)
        cr_expect_str_eq(sq_secret_strip(pool, pairs[i][0]), pairs[i][pairs[i][1] != NULL]);
    sq_pool_free(pool);
}
