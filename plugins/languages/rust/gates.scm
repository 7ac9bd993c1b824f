; ---- escapes ----

((call_expression function: (_) @escapes)
 (#match? @escapes "\\btransmute(::<.*>)?$")
 (#set! warn escape) (#set! name "transmute"))
((unsafe_block "unsafe" @escapes @name) (#set! ask escape))

; ---- owasp ----

[(binary_expression operator: "+") (parenthesized_expression) (reference_expression)] @joined
((macro_invocation macro: (_) @_macro (token_tree . [(string_literal) (raw_string_literal)] @format) @values) @formatted
 (#eq? @_macro "format")
 (#set! braces))
(let_declaration pattern: (identifier) @name value: (_) @assigned)

((call_expression
   function: (field_expression value: (call_expression arguments: (arguments (string_literal) @_option)) field: (_) @_method)
   arguments: (arguments . (_) @value) @owasp)
 (#eq? @_option "\"-c\"") (#eq? @_method "arg")
 (#file-match? @owasp "new\\(\"(/bin/)?(ba|z)?sh\"")
 (#set! warn shell))
((array_expression . (string_literal) @_option . (_) @value) @owasp
 (#eq? @_option "\"-c\"")
 (#file-match? @owasp "new\\(\"(/bin/)?(ba|z)?sh\"")
 (#set! warn shell))
((call_expression function: (field_expression field: (_) @_method) arguments: (arguments (boolean_literal "true")) @owasp)
 (#match? @_method "^danger_accept_invalid_(certs|hostnames)$")
 (#set! warn tls))

; ---- catches ----

((if_expression condition: (let_condition pattern: (_) @_pattern) consequence: (_) @_body) @catches
 (#match? @_pattern "^Err\\(")
 (#only? @_body "line_comment" "block_comment")
 (#set! warn swallowed) (#set! ask ignored))
((match_arm pattern: (_) @_pattern value: (block) @_body) @catches
 (#match? @_pattern "^Err\\(_\\w*\\)$")
 (#only? @_body "line_comment" "block_comment")
 (#set! ask ignored))
([(if_expression condition: (let_condition pattern: (_) @_pattern) consequence: (_) @_body)
  (match_arm pattern: (_) @_pattern value: (block) @_body)] @catches
 (#match? @_pattern "^Err\\(_\\w*\\)$")
 (#match? @_body "^\\{\\s*(continue|return\\s*(None|0)?);?\\s*\\}$")
 (#set! ask untold))

; ---- queries ----

(for_expression body: (_) @repeated) @loop
((call_expression function: (field_expression field: (_) @_method) arguments: (arguments (closure_expression) @repeated)) @loop
 (#eq? @_method "for_each"))

([(call_expression function: (_) @_callee) (macro_invocation macro: (_) @_callee)] @queries
 (#match? @_callee "\\b(db|database|conn|connection|pool|session|tx|stmt|client)\\.(query|execute|prepare)\\w*$" "^sqlx::query\\w*$")
 (#not-match? @queries "(?i)\\bselect\\b")
 (#match? @queries "\\.(execute|prepare)\\(|INSERT|UPDATE|DELETE")
 (#set! if in-loop) (#set! ask repeated))
([(call_expression function: (_) @_callee) (macro_invocation macro: (_) @_callee)] @queries
 (#match? @_callee "\\b(db|database|conn|connection|pool|session|tx|stmt|client)\\.(query|execute|prepare)\\w*$" "^sqlx::query\\w*$")
 (#set! if in-loop) (#set! warn repeated))

; ---- assertions ----

(try_expression "?" @judges)
((field_identifier) @judges (#match? @judges "^unwrap"))
((macro_invocation macro: (_) @judges) (#any-of? @judges "panic" "unreachable"))
((token_tree (identifier) @judges) (#match? @judges "^unwrap"))
((attribute_item (attribute) @judges) (#match? @judges "^(ignore|quickcheck|test_case.*=>)"))
((function_item return_type: (_) @judges body: (block [(call_expression) (await_expression)] @_last .))
 (#not-match? @_last "^Ok\\("))
(macro_invocation macro: (_) @may-judge)
((call_expression function: (field_expression field: (_) @may-judge)) (#any-of? @may-judge "parse" "validate"))
