(comment) @comment
[(string_literal) (char_literal)] @string
(number_literal) @number
(preproc_arg) @word

(preproc_include) @import
; In C++ one may give a default value, which is behaviour.
((declaration
   declarator: [(function_declarator declarator: (identifier))
                (pointer_declarator declarator: (function_declarator declarator: (identifier)))]) @prototype
 (#not-match? @prototype "="))

(function_definition
  declarator: [(function_declarator declarator: (_) @name)
               (_ (function_declarator declarator: (_) @name))
               (_ (_ (function_declarator declarator: (_) @name)))]) @function
(function_definition) @function

; A macro that starts a test reads as a function with no type, or as a call and then a block. The
; test's name is the last of the macro's leading words: TEST(group, name).
((function_definition
   declarator: (function_declarator declarator: (_) @_macro parameters: (parameter_list (_) @name .))) @test
 (#match? @_macro "^(Test|TEST|TEST_[FP]|TYPED_TEST|UTEST|CTEST|BOOST_AUTO_TEST_CASE)$"))
((function_definition type: (_) @_macro declarator: (parenthesized_declarator (_) @name)) @test
 (#match? @_macro "^(START_TEST|TEST|MU_TEST|BOOST_AUTO_TEST_CASE)$"))
(((expression_statement
    (call_expression function: (_) @_macro arguments: (argument_list . (string_literal) @name))) @test
  . (compound_statement) @test)
 (#match? @_macro "^(DOCTEST_|TEMPLATE_)?(TEST_CASE|SCENARIO)$"))
(((expression_statement
    (call_expression function: (_) @_macro arguments: (argument_list . (identifier) . [(identifier) (string_literal)] @name))) @test
  . (compound_statement) @test)
 (#match? @_macro "^(Test|TEST|TEST_[FP]|TEST_CASE_METHOD|TEST_CASE_FIXTURE|UTEST|CTEST)$"))
((function_definition
   declarator: [(function_declarator declarator: (_) @name) (_ (function_declarator declarator: (_) @name))]) @test
 (#match? @name "^test" "_test$")
 (#in-test-file? @test))
; Unity's may have any name.
((function_definition declarator: (function_declarator declarator: (_) @name parameters: (_) @_parameters)) @test
 (#eq? @_parameters "(void)" "()")
 (#not-any-of? @name "main" "setUp" "tearDown")
 (#match? @test "TEST_ASSERT")
 (#in-test-file? @test))
((preproc_ifdef "#ifdef" name: (_) @_name !alternative) @tests
 (#match? @_name "^(UNIT_?)?TEST(S|ING)?$"))

((call_expression function: (identifier) @_callee) @assertion
 (#match? @_callee "(?i)assert" "^(cr_expect|ck_|BOOST_(CHECK|REQUIRE|TEST)|TEST_(CHECK|FAIL))" "^(EXPECT|REQUIRE|CHECK)(_|$)"))
((call_expression function: (identifier) @_callee) @assertion
 (#match? @_callee "(?i)^(mu_)?(expect|require|check|ok|fail)(_|$)")
 (#in-test-file? @assertion))

((call_expression function: (identifier) @_callee) @weak
 (#match? @_callee "(?i)(assert|expect|require|check).*(no[nt]_?null|not_?empty|no_?throw)$"))
((call_expression function: (identifier) @_callee arguments: (argument_list . (_) @_claim)) @weak
 (#match? @_callee "(?i)^([a-z]+_)?(assert|expect|require|check)(_true)?$")
 (#match? @_claim "!= *(NULL|nullptr)$" "^(NULL|nullptr) *!=" "^[A-Za-z_0-9]+$" "\\.has_value\\(\\)$")
 (#not-match? @_claim "&&"))
((call_expression function: (identifier) @_callee arguments: (argument_list (null))) @weak
 (#match? @_callee "(?i)(assert|expect|require|check).*_(ne|neq|not_equal)$"))

[(return_statement) (continue_statement) (break_statement) (goto_statement)] @exit
((call_expression function: (identifier) @_callee) @exit
 (#match? @_callee "^(_?exit|skip|SKIP|GTEST_SKIP|cr_skip_test|TEST_IGNORE.*|TEST_PASS)$"))
(if_statement condition: (_) @terms) @guard
(while_statement condition: (_) @terms) @guard
(for_statement condition: (_) @terms) @guard
(preproc_if condition: (_) @terms) @guard
(preproc_ifdef name: (_) @terms) @guard
[(else_clause) (case_statement)] @guard

(binary_expression left: (_) @compared operator: ["==" "!=" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="] right: (_) @compared)
(case_statement value: (_) @compared)
((call_expression function: (_) @_callee arguments: (argument_list (_) @compared))
 (#match? @_callee "(str|mem|wcs)[a-z]*cmp[0-9]?$" "strstr$" "(\\.|->)(compare|starts_with|ends_with)$"))
(preproc_def name: (_) @name value: (_) @bound)
(enumerator name: (_) @name value: (_) @bound)
(init_declarator
  declarator: [(identifier) @name (_ declarator: (identifier) @name) (_ declarator: (_ declarator: (identifier) @name))]
  value: (_) @bound)
