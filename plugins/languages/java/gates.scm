; ---- escapes ----

((annotation name: (_) @_mark arguments: (_) @_warnings) @escapes
 (#eq? @_mark "SuppressWarnings")
 (#match? @_warnings "\"(unchecked|rawtypes)\"")
 (#set! warn escape) (#set! name "@SuppressWarnings"))

; ---- owasp ----

[(binary_expression operator: "+") (parenthesized_expression)] @joined
((method_invocation object: (_) @_class name: (_) @_method arguments: (argument_list . (_) @format) @values) @formatted
 (#eq? @_method "format") (#eq? @_class "String"))
((method_invocation object: (string_literal) @format name: (_) @_method arguments: (_) @values) @formatted
 (#eq? @_method "formatted"))
(variable_declarator name: (_) @name value: (_) @assigned)
(assignment_expression left: (identifier) @name right: (_) @assigned)

((method_invocation object: (_) @_runtime name: (_) @_method arguments: (argument_list . (_) @value) @owasp)
 (#eq? @_method "exec")
 (#match? @_runtime "getRuntime\\(\\)$")
 (#set! warn shell))
([(argument_list (string_literal) @_shell . (string_literal) @_option . (_) @value)
  (array_initializer (string_literal) @_shell . (string_literal) @_option . (_) @value)] @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#eq? @_option "\"-c\"")
 (#set! warn shell))
([(field_access) (object_creation_expression)] @owasp
 (#match? @owasp "^(new )?NoopHostnameVerifier[.(]" "\\.ALLOW_ALL_HOSTNAME_VERIFIER$" "^InsecureTrustManagerFactory\\.")
 (#set! warn tls))
((method_invocation name: (_) @_method arguments: (argument_list (lambda_expression body: (true)) @owasp))
 (#match? @_method "[hH]ostnameVerifier$")
 (#set! warn tls))

; ---- catches ----

((catch_clause (catch_formal_parameter name: (_) @_name) body: (_) @_body) @catches
 (#only? @_body "line_comment" "block_comment")
 (#any-of? @_name "ignored" "expected")
 (#set! ask ignored))
((catch_clause body: (_) @_body) @catches
 (#only? @_body "line_comment" "block_comment")
 (#set! warn swallowed) (#set! ask ignored))
((catch_clause body: (block [(return_statement) (continue_statement)] @_exit) @_body) @catches
 (#only? @_body "line_comment" "block_comment" "return_statement" "continue_statement")
 (#match? @_exit "^(continue|return\\s*(null|0)?);$")
 (#set! ask untold))

; ---- queries ----

[(enhanced_for_statement body: (_) @repeated) (for_statement condition: (_) body: (_) @repeated)] @loop
((method_invocation name: (_) @_method arguments: (argument_list . (lambda_expression) @repeated)) @loop
 (#any-of? @_method "forEach" "map" "flatMap"))

((method_invocation object: (_) @_database name: (_) @_method) @queries
 (#match? @_method "^(query|execute|prepare)")
 (#match? @_database "\\b(db|database|conn|connection|pool|session|tx|stmt|client|jdbc(Template)?)$")
 (#not-match? @queries "(?i)\\bselect\\b")
 (#match? @queries "\\.(execute(Update|Batch)?|prepare)\\(|INSERT|UPDATE|DELETE")
 (#set! if in-loop) (#set! ask repeated))
((method_invocation object: (_) @_database name: (_) @_method) @queries
 (#match? @_method "^(query|execute|prepare)")
 (#match? @_database "\\b(db|database|conn|connection|pool|session|tx|stmt|client|jdbc(Template)?)$")
 (#set! if in-loop) (#set! warn repeated))
((method_invocation object: (_) name: (_) @_method) @queries
 (#any-of? @_method "findOne" "findById" "executeQuery")
 (#set! if in-loop) (#set! warn repeated))

; ---- mocks ----

((method_invocation name: (_) @_method arguments: (argument_list . (class_literal (_) @name) .)) @mocks
 (#eq? @_method "mock")
 (#not-file-match? @mocks "InjectMocks|CallRealMethod|CALLS_REAL")
 (#set! if subject) (#set! warn mocked))
((field_declaration (modifiers (marker_annotation name: (_) @_mark)) type: (_) @name) @mocks
 (#eq? @_mark "Mock")
 (#not-file-match? @mocks "InjectMocks|CallRealMethod|CALLS_REAL")
 (#set! if subject) (#set! warn mocked))

; ---- assertions ----

(throw_statement) @judges
((marker_annotation name: (_) @judges) (#any-of? @judges "Disabled" "Ignore" "TestFactory" "Property"))
((annotation name: (_) @judges) (#any-of? @judges "Disabled" "Ignore" "Property"))
(method_invocation object: (this) @may-judge)
((method_invocation name: (_) @may-judge) (#any-of? @may-judge "parse" "validate"))
