; ---- escapes ----

((call_expression function: (_) @escapes @name) (#eq? @escapes "unsafe.Pointer") (#set! warn escape))

; ---- owasp ----

[(binary_expression operator: "+") (parenthesized_expression)] @joined
((call_expression function: (_) @_callee arguments: (argument_list . (_) @format) @values) @formatted
 (#eq? @_callee "fmt.Sprintf"))
[(short_var_declaration left: (_) @name right: (expression_list . (_) @assigned))
 (assignment_statement left: (_) @name right: (expression_list . (_) @assigned))
 (var_spec name: (_) @name value: (expression_list . (_) @assigned))]

((argument_list (interpreted_string_literal) @_shell . (interpreted_string_literal) @_option . (_) @value) @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#eq? @_option "\"-c\"")
 (#set! warn shell))
((call_expression function: (_) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#eq? @_callee "template.HTML")
 (#set! warn html))
([(keyed_element (literal_element (true))) (assignment_statement right: (expression_list (true)))] @owasp
 (#match? @owasp "\\bInsecureSkipVerify\\s*[:=]\\s*true")
 (#set! warn tls))

; ---- catches ----

((if_statement condition: (_) @_condition consequence: (_) @_body) @catches
 (#only? @_body "comment")
 (#match? @_condition "\\berr\\s*!=\\s*nil$")
 (#set! warn swallowed) (#set! ask ignored))

; ---- queries ----

(for_statement [(for_clause) (range_clause)] body: (_) @repeated) @loop
(for_statement . (call_expression) body: (_) @repeated) @loop

((call_expression function: (selector_expression) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|pool|session|tx|stmt|pg|client)\\.Query\\w*$" "\\b(db|tx|conn)\\.Exec(Context)?$")
 (#not-match? @queries "(?i)\\bselect\\b")
 (#match? @queries "\\.Exec(Context)?\\(|INSERT|UPDATE|DELETE")
 (#set! if in-loop) (#set! ask repeated))
((call_expression function: (selector_expression) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|pool|session|tx|stmt|pg|client)\\.Query\\w*$"
                   "\\b(db|tx|conn)\\.(Get|Select|First|Find|Exec|ExecContext)$")
 (#set! if in-loop) (#set! warn repeated))

; ---- assertions ----

((call_expression function: (_) @judges)
 (#match? @judges "^(panic$|require\\.|t\\.Skip)" "\\.(Fatal|Error|Fail)\\w*$"))
([(argument_list (identifier) @judges) (literal_element (identifier) @judges)] (#eq? @judges "t"))
; A subtest that is only named is somewhere else.
((call_expression function: (_) @_callee arguments: (argument_list (_) @judges .))
 (#eq? @_callee "t.Run")
 (#not-kind? @judges "func_literal"))
; These are meant only to run, or are judged by their output.
((function_declaration name: (_) @judges) (#match? @judges "^(Example|Fuzz)"))
(method_declaration receiver: (_) @may-judge)
