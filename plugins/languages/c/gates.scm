; ---- owasp ----

[(concatenated_string) (parenthesized_expression)] @joined
((call_expression
   function: (identifier) @_callee
   arguments: (argument_list . (_) @name (string_literal) @format) @values) @formatted @assigned
 (#any-of? @_callee "sprintf" "snprintf"))
(init_declarator declarator: [(identifier) @name (pointer_declarator declarator: (identifier) @name)] value: (_) @assigned)

((call_expression function: (_) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#any-of? @_callee "system" "popen" "std::system")
 (#set! warn shell))
((argument_list (string_literal) @_shell . (string_literal) @_option . (_) @value) @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#eq? @_option "\"-c\"")
 (#set! warn shell))
((argument_list (identifier) @owasp . [(number_literal) (false)] @_setting)
 (#match? @owasp "^CURLOPT_SSL_VERIFY(PEER|HOST)$")
 (#match? @_setting "^(0|false)")
 (#set! warn tls))
([(argument_list (identifier) @owasp) (assignment_expression right: (identifier) @owasp) (init_declarator value: (identifier) @owasp)]
 (#eq? @owasp "SSL_VERIFY_NONE")
 (#set! warn tls))

; ---- assertions ----

; A test with no framework answers with its result, and a macro may hold an assertion.
(return_statement (_)) @judges
((call_expression function: (identifier) @judges) (#any-of? @judges "abort" "exit" "FAIL" "ADD_FAILURE" "SUCCEED" "GTEST_SKIP"
                                                                    "TEST_IGNORE" "TEST_IGNORE_MESSAGE"))
((call_expression function: (identifier) @may-judge) (#match? @may-judge "^[A-Z_0-9]+$") (#inside? @may-judge "compound_statement"))
; A plain function such as test_setup() may be a helper.
(function_definition type: (primitive_type) @may-judge)
((function_definition declarator: (function_declarator) @judges) (#match? @judges "\\.signal|\\.exit_code|DISABLED_"))
