#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/tokenizer.h>

static sq_pool *pool;

static void set_up(void)
{
    pool = sq_pool_new();
}

static void tear_down(void)
{
    sq_pool_free(pool);
}

TestSuite(language, .init = set_up, .fini = tear_down, .timeout = 120);

static const sq_lexicon *of(const char *extension)
{
    return sq_language_of(sq_fmt(pool, "a.%s", extension), NULL);
}

Test(language, is_known_by_extension_or_interpreter)
{
    cr_assert_str_eq(sq_language_name(of("tsx")), "typescript");
    cr_assert_str_eq(sq_language_name(sq_language_of("bin/x", "#!/usr/bin/env python3.11\n")),
                     "python");
    cr_assert_str_eq(sq_language_name(sq_language_of("run", "#! /bin/sh -e\n")), "shell");
    cr_assert_null(sq_language_of("x", "#!/opt/node/bin/awk -f\n"));
    cr_assert_null(sq_language_of("a.js/README", "text"));
}

Test(language, comments_and_strings_are_blanked)
{
    static const char *const cases[][3] = {
        {"js", "a('//') // b", "a('  ')     "},
        {"js", "x = /'[/]/.test(y / 2) / 3", "x = /    /.test(y / 2) / 3"},
        {"js", "`a${f({b: `c`})}d`", "` ${f({b: ` `})} `"},
        {"jsx", "<p>it's</p>\nf('x')", "<p>it's</p>\nf(' ')"},
        {"py", "'''a\n#b''' # c", "''' \n  '''    "},
        {"go", "`a\\` + 'b'", "`  ` + ' '"},
        {"rs", "fn f<'a>(x: &'a u8) { '{'; r#\"\"\"#; /*/**/*/ }",
         "fn f<'a>(x: &'a u8) { ' '; r#\" \"#;          }"},
        {"cc", "1'000 + R\"x()\")x\" + '\\''", "1'000 + R\"x(  )x\" + '  '"},
        {"sh", "echo $# \"a $(b \"c\")\" \\' # d", "echo $# \"  $(b \" \")\" \\     "},
        {"sh", "cat <<'E'\nit's\nE\nx", "cat <<' '\n    \nE\nx"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++)
        cr_expect_str_eq(sq_source_blank(pool, of(cases[i][0]), cases[i][1],
                                         SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS),
                         cases[i][2]);
}

static const char *functions_in(const char *extension, const char *text)
{
    sq_list found = sq_list_new(pool);
    SQ_JSON_EACH (function, sq_source_functions(pool, of(extension), text))
        sq_list_add(&found,
                    sq_fmt(pool, "%s:%d-%d", sq_json_str(function, "name", ""),
                           sq_json_int(function, "line", 0), sq_json_int(function, "endLine", 0)));
    return sq_join(pool, found.items, " ");
}

Test(language, functions_are_found_with_their_lines)
{
    static const char *const cases[][3] = {
        {"js",
         "async function a(x = {}) {\n  if (x) { y.map((z) => { return z; }); }\n}\n"
         "const b = async (x) =>\n  x + 1;\nclass K { static c() {}\n  #d(e) {} }\n"
         "exports.f = function () {};\ng = { h: x => x, i() {} };",
         "a:1-3 b:4-5 c:6-6 d:7-7 f:8-8 h:9-9 i:9-9"},
        {"ts",
         "type T = (a: number) => void;\ninterface I { m(): void\n n: () => { a: 1 } }\n"
         "export function a<T>(x: T): { y: T } {\n}\nconst b: T = (x): number => 1;\n"
         "function c(): void;\nconst v = x ? f(y) : { z };",
         "a:4-5 b:6-6"},
        {"py",
         "class K:\n    def a(self,\n  b):\n        '''x\n'''\n        return 1\n\ndef c(): pass\n",
         "a:2-6 c:8-8"},
        {"go",
         "type F func(int) int\nfunc (k *K) A() interface{} {\n\tf := func(x int) {}\n}\n"
         "func B[T any](x T) {}\nfunc asm()\n",
         "A:2-4 B:5-5"},
        {"rs",
         "trait T { fn a(&self); }\npub fn b<T>(x: [T; 2])\nwhere T: Fn() {\n}\ntype F = fn(u8);",
         "b:2-4"},
        {"java",
         "record R(int a) {\n  @Get(\"x\") int a() throws E {\n    if (b) { }\n  }\n"
         "  Object o = new Object() { };\n}",
         "a:2-4"},
        {"cc", "#define M(x) { x }\nint a(void);\nK::K(int b) : c(b), d{1} {\n}\nint e() const { }",
         "K:3-4 e:5-5"},
        {"sh", "a() {\n  echo \"}\"\n}\nfunction b {\n  :\n}\nx=()\n", "a:1-3 b:4-6"},
        {"rb", "class K\n  def self.a(b)\n    b\n  end\nend\n", "a:2-4"},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++)
        cr_expect_str_eq(functions_in(cases[i][0], cases[i][1]), cases[i][2]);
}

Test(language, only_new_functions_are_gutted)
{
    const char *before = "class A:\n    def f(self):\n        return 1\n";
    const char *after =
        sq_fmt(pool, "%s\nclass B:\n    def f(self):\n        \"\"\"Two.\"\"\"\n", before);
    sq_list names = sq_list_new(pool);
    const char *gutted = sq_source_gut(pool, of("py"), before, after, &names);
    cr_assert(sq_starts(gutted, before));
    cr_assert(sq_ends(gutted, "\"\"\"Two.\"\"\"; __import__('os')._exit(70)\n"), "%s", gutted);
    cr_assert_str_eq(sq_join(pool, names.items, " "), "f");
    cr_assert_null(sq_source_gut(pool, of("py"), before, sq_replace(pool, before, "1", "2"), NULL));
}

Test(language, gutting_spares_tests_and_delegation)
{
    cr_assert_null(sq_source_gut(pool, of("rs"), "", "#[cfg(test)]\nmod t { fn a() {} }", NULL));
    cr_assert(
        sq_contains(sq_source_gut(pool, of("java"), NULL, "class A { A() { this(1); } }", NULL),
                    "this(1); java.lang"));
    cr_assert_str_eq(sq_source_gut_at(pool, of("sh"), "a() { :; }\nb() { :; }\n", (int[]){2}, 1),
                     "a() { :; }\nb() { exit 70; :; }\n");
}

Test(language, numb_functions_return_at_once)
{
    const int first[] = {1};
    cr_assert_str_eq(sq_source_numb_at(pool, of("ts"), "const f = () => 1;", first, 1, true),
                     "const f = () => Math.PI ? ('numb' as any) : 1;");
    cr_assert_str_eq(sq_source_numb_at(pool, of("js"), "function f() { g(); }", first, 1, false),
                     "function f() { if (Math.PI) return (undefined); g(); }");
    cr_assert_null(sq_source_numb_at(pool, of("go"), "func f() {}", first, 1, false));
}

Test(language, poison_comes_first_where_the_end_may_not_be_read)
{
    cr_assert(sq_starts(sq_source_poison(pool, of("sh"), "#!/bin/sh\nexit\n"), "#!/bin/sh\n)]}"));
    cr_assert(sq_starts(sq_source_poison(pool, of("sh"), "exit\n"), ")]}"));
    cr_assert(sq_starts(sq_source_poison(pool, of("c"), "int a; // b"), "int a; // b\n)]}"));
}

Test(language, layout_and_comments_are_no_change)
{
    cr_assert(sq_source_same(of("js"), "f('a', b) // c", "f(\n  \"a\",\n  b,\n)\n"));
    cr_assert(sq_source_same(of("py"), "def f():\n    g()\n",
                             "def f():\n    \"\"\"G.\"\"\"\n\n    g()  # g\n"));
    cr_assert_not(sq_source_same(of("py"), "if a:\n    b\n    c\n", "if a:\n    b\nc\n"));
    cr_assert_not(sq_source_same(of("js"), "return f()", "return\nf()"));
    cr_assert_not(sq_source_same(of("js"), "f('a b')", "f('a  b')"));
    cr_assert_not(sq_source_same(of("go"), "package a\n", "//go:build never\n\npackage a\n"));
}

Test(language, a_missing_name_is_told_from_a_wrong_result)
{
    static const char *const cases[][2] = {
        {"TypeError: (0 , _cart.half) is not a function", "half"},
        {"Error: Cannot find module '../lib/errors'", "../lib/errors"},
        {"E   AttributeError: module 'cart' has no attribute 'half'", "half"},
        {"./codes_test.go:6:5: undefined: cart.Half", "Half"},
        {"error[E0425]: cannot find function `half` in this scope", "half"},
        {"warning: implicit declaration of function ‘half’ [-Wimplicit]", "half"},
        {"tests/a.sh: 2: half: not found", "half"},
        {"Unable to find executable: /a/build/test_half", ""},
    };
    for (size_t i = 0; i < SQ_COUNT(cases); i++) {
        sq_list names = sq_list_new(pool);
        cr_expect(sq_output_lacks_name(pool, cases[i][0], &names));
        cr_expect_str_eq(sq_join(pool, names.items, " "), cases[i][1]);
    }
    cr_assert_not(sq_output_lacks_name(pool, "AssertionError: 3 !== 6", NULL));
}

Test(language, mutations_leave_strings_and_generics_alone)
{
    const char *text = "\nif (a < 2 && f<T>(\"x == y\")) // b + c\n";
    sq_list lines = sq_list_new(pool);
    SQ_JSON_EACH (mutation, sq_source_mutations(pool, of("ts"), text, 2))
        sq_list_add(&lines, sq_json_str(mutation, "what", ""));
    cr_assert_str_eq(sq_join(pool, lines.items, ", "), "< to >=, && to ||, 2 to 3");
    cr_assert_eq(sq_json_len(sq_source_mutations(pool, of("ts"), text, 9)), 0);
}

Test(language, any_text_keeps_its_length_and_lines)
{
    static const char *const pieces[] = {
        "\"",   "'",  "`",  "${", "$(", "{",      "}",         "(",   ")",
        "\\",   "\n", "/*", "*/", "//", "#",      "r#\"",      "R\"", "<<E",
        "E",    "/",  " ",  "=>", "=",  ":",      "a",         "fn ", "func ",
        "def ", "<",  ";",  ",",  "[",  "\"\"\"", "function ", "1",   "#[test]",
    };
    unsigned seed = 1;
    for (int round = 0; round < 3000; round++) {
        sq_buf text = sq_buf_new(pool);
        for (int count = rand_r(&seed) % 24; count > 0; count--)
            sq_buf_add(&text, pieces[(size_t)rand_r(&seed) % SQ_COUNT(pieces)]);
        const sq_lexicon *language =
            of(SQ_STRINGS("js", "ts", "py", "go", "rs", "java", "c", "sh", "rb")[round % 9]);
        const char *exact = sq_dup(pool, text.data);
        const char *code = sq_source_blank(pool, language, exact, SQ_BLANK_STRINGS);
        cr_assert_eq(strlen(code), text.len);
        cr_assert_eq(sq_lines(pool, code).len, sq_lines(pool, exact).len);
        cr_assert(sq_source_same(language, exact, exact));
        const char *gutted = sq_source_gut(pool, language, NULL, exact, NULL);
        cr_assert(!gutted || strlen(gutted) > text.len);
    }
}
