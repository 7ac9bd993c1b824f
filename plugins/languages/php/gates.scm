; ---- escapes ----

((comment) @escapes (#match? @escapes "@phpstan-ignore") (#set! warn escape) (#set! name "@phpstan-ignore"))
((comment) @escapes (#match? @escapes "@psalm-suppress") (#set! warn escape) (#set! name "@psalm-suppress"))

; ---- owasp ----

[(binary_expression operator: ".") (parenthesized_expression)] @joined
([(encapsed_string (_) @hole) (heredoc_body (_) @hole)] (#not-kind? @hole "string_content" "escape_sequence"))
((function_call_expression function: (_) @_callee arguments: (arguments . (argument (_) @format)) @values) @formatted
 (#match? @_callee "^.?sprintf$"))
(assignment_expression left: (variable_name) @name right: (_) @assigned)
(augmented_assignment_expression left: (variable_name) @name right: (_) @assigned)

((function_call_expression function: (_) @_callee arguments: (arguments . (argument (_) @value))) @owasp
 (#match? @_callee "^\\\\?(exec|system|shell_exec|passthru|popen|proc_open)$")
 (#not-kind? @value "array_creation_expression")
 (#not-match? @value "escapeshell")
 (#set! warn shell))
((shell_command_expression (variable_name)) @owasp (#set! warn shell))
((function_call_expression function: (_) @_callee arguments: (arguments . (argument (_) @value))) @owasp
 (#eq? @_callee "eval")
 (#set! warn eval) (#set! any-value))
((echo_statement) @owasp
 (#match? @owasp "\\$_(GET|POST|REQUEST|COOKIE)\\[")
 (#not-match? @owasp "html(specialchars|entities)|esc_|intval|\\(int\\)|json_encode")
 (#set! warn html))
([(arguments (argument) @_option . (argument [(boolean) (integer)] @_value))
  (array_element_initializer (_) @_option . [(boolean) (integer)] @_value)] @owasp
 (#match? @_option "CURLOPT_SSL_VERIFY(PEER|HOST)$" "^.verify_peer(_name)?.$")
 (#match? @_value "(?i)^(false|0)$")
 (#set! warn tls))

; ---- catches ----

((catch_clause body: (_) @_body) @catches
 (#only? @_body "comment")
 (#set! warn swallowed) (#set! ask ignored))
((catch_clause body: (_ [(return_statement) (continue_statement)] @_exit) @_body) @catches
 (#only? @_body "comment" "return_statement" "continue_statement")
 (#match? @_exit "^(continue|return\\s*(null|0|\\[\\])?);$")
 (#set! ask untold))

; ---- queries ----

[(foreach_statement body: (_) @repeated) (for_statement condition: (_) body: (_) @repeated)] @loop

((member_call_expression object: (_) @_database name: (_) @_method) @queries
 (#match? @_method "^(query|prepare|executeQuery|fetch(One|All|Associative)\\w*)$")
 (#match? @_database "\\b(db|database|conn|connection|pdo|mysqli|wpdb)$")
 (#match? @queries "(?i)\\bselect\\b")
 (#set! if in-loop) (#set! warn repeated))
((member_call_expression name: (_) @_method) @queries
 (#any-of? @_method "findOneBy" "findBy")
 (#set! if in-loop) (#set! warn repeated))
((scoped_call_expression name: (_) @_method) @queries
 (#any-of? @_method "where" "findOrFail" "firstWhere")
 (#set! if in-loop) (#set! warn repeated))

; ---- mocks ----

((member_call_expression name: (_) @_method arguments: (_ . (_ (class_constant_access_expression . (name) @name)))) @mocks
 (#any-of? @_method "createMock" "createStub")
 (#set! if subject) (#set! warn mocked))

; ---- assertions ----

(throw_expression) @judges
((name) @judges
 (#any-of? @judges "markTestSkipped" "markTestIncomplete" "expectNotToPerformAssertions" "DoesNotPerformAssertions"))
((declaration_list (comment) @_docs . (method_declaration) @judges)
 (#match? @_docs "@(doesNotPerformAssertions|expectedException)"))
((member_call_expression object: (_) @_owner) @may-judge (#eq? @_owner "$this"))
(scoped_call_expression scope: (relative_scope)) @may-judge
