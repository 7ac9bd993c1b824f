; ---- escapes ----

((comment) @escapes (#match? @escapes "^#\\s*steep:ignore") (#set! warn escape) (#set! name "steep:ignore"))
((call receiver: (constant) @_owner method: (_) @_method) @escapes
 (#eq? @_owner "T") (#eq? @_method "unsafe")
 (#set! warn escape) (#set! name "T.unsafe"))

; ---- owasp ----

[(binary operator: "+") (chained_string) (parenthesized_statements)] @joined
(interpolation) @hole
(binary left: (string) @format operator: "%" right: (_) @values) @formatted
(assignment left: (identifier) @name right: (_) @assigned)
(operator_assignment left: (identifier) @name right: (_) @assigned)

; With more arguments than one, no shell is started.
((call method: (_) @_method arguments: (argument_list . [(string) (binary)] @value .)) @owasp
 (#match? @_method "^(system|spawn|popen[23]?e?|capture[23]e?)$")
 (#set! warn shell))
((subshell (interpolation) @_value) @owasp
 (#not-match? @_value "(?i)shell(words|escape|join)" "^..[A-Z_:]+.$")
 (#set! warn shell))
((call method: (_) @_method arguments: (argument_list . (string) @value)) @owasp
 (#any-of? @_method "where" "having" "joins" "find_by_sql")
 (#set! warn sql))
((call receiver: (string) @value method: (_) @_method) @owasp
 (#eq? @_method "html_safe")
 (#set! warn html))
((call !receiver method: (_) @_method arguments: (argument_list . (_) @value)) @owasp
 (#eq? @_method "eval")
 (#set! warn eval) (#set! any-value))
([(assignment right: (scope_resolution) @_mode) (pair value: (scope_resolution) @_mode)] @owasp
 (#match? @_mode "SSL::VERIFY_NONE$")
 (#set! warn tls))

; ---- catches ----

; To rescue one of these and go on is how the language asks "is it there?".
((rescue exceptions: (_) @_kinds !body) @catches
 (#match? @_kinds "LoadError|Errno::|EOFError|Interrupt|StopIteration|NotFound")
 (#not-match? @_kinds "\\b(Exception|StandardError)\\b")
 (#set! ask ignored))
((rescue !body) @catches (#set! warn swallowed) (#set! ask ignored))
((rescue body: (then . [(nil) (return) (next)] @_exit .)) @catches
 (#match? @_exit "^(nil|next|return( nil)?)$")
 (#set! ask untold))
((rescue_modifier handler: (nil)) @catches (#set! ask untold))

; ---- queries ----

(for body: (_) @repeated) @loop
((call method: (_) @_method block: (_) @repeated) @loop
 (#any-of? @_method "each" "each_with_index" "each_with_object" "find_each" "map" "flat_map"))

((call receiver: [(constant) (scope_resolution)] @_model method: (_) @_method) @queries
 (#any-of? @_method "find_by" "find_by!" "where" "find_by_sql")
 (#set! if in-loop) (#set! warn repeated))
((call receiver: (_) @_database method: (_) @_method) @queries
 (#match? @_method "^(query|execute|exec|exec_query|exec_params|select_(all|one|value|rows))$")
 (#match? @_database "\\b(db|DB|database|conn|connection|client)$")
 (#match? @queries "(?i)\\bselect")
 (#set! if in-loop) (#set! warn repeated))

; ---- mocks ----

((call !receiver method: (_) @_method arguments: (argument_list . (constant) @name)) @mocks
 (#any-of? @_method "instance_double" "class_double")
 (#not-file-match? @mocks "described_class|\\bsubject\\b|\\.new\\b")
 (#set! if subject) (#set! warn mocked))

; ---- assertions ----

((call !receiver method: (_) @judges)
 (#any-of? @judges "raise" "fail" "skip" "pending" "omit" "pass" "xit" "xspecify" "expects"))
((identifier) @judges (#any-of? @judges "skip" "pending" "omit" "pass" "flunk"))
((call method: (_) @may-judge) (#match? @may-judge "^(expects?|verify|check|validate|parse)(_|!|$)"))
