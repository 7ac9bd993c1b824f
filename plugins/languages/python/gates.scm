; ---- escapes ----

((comment) @escapes
 (#match? @escapes "#\\s*(type|pyright|ty):\\s*ignore")
 (#set! warn escape) (#set! name "type: ignore"))
((comment) @escapes
 (#match? @escapes "#\\s*mypy:\\s*(ignore-errors|disable-error-code)")
 (#set! warn escape) (#set! name "mypy: ignore-errors"))
((call function: (_) @_callee arguments: (argument_list . (_) @escapes))
 (#match? @_callee "^(\\w+\\.)?cast$")
 (#match? @escapes "^(\\w+\\.)?Any$")
 (#set! warn escape) (#set! name "cast(Any, …)"))
((decorator) @escapes @name (#match? @escapes "^@(\\w+\\.)?no_type_check") (#set! warn escape))
((type) @escapes
 (#match? @escapes "^(\\w+\\.)?Any\\b")
 (#not-parent? @escapes "type_parameter")
 (#set! ask escape) (#set! name "Any"))

; ---- owasp ----

[(binary_operator operator: "+") (concatenated_string) (parenthesized_expression)] @joined
(interpolation) @hole
(binary_operator left: [(string) (concatenated_string) (parenthesized_expression)] @format operator: "%" right: (_) @values) @formatted
((call
   function: (attribute object: [(string) (concatenated_string) (parenthesized_expression)] @format attribute: (_) @_method)
   arguments: (_) @values) @formatted
 (#eq? @_method "format")
 (#set! braces))
(assignment left: (identifier) @name right: (_) @assigned)
(augmented_assignment left: (identifier) @name right: (_) @assigned)

((call function: (_) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#match? @_callee "\\b(os\\.(system|popen)|get(status)?output|create_subprocess_shell)$")
 (#set! warn shell))
((call function: (_) @_callee arguments: (argument_list . (_) @value (keyword_argument) @_option)) @owasp
 (#match? @_option "^shell\\s*=\\s*True$")
 (#match? @_callee "\\b(run|call|check_call|check_output|Popen)$")
 (#set! warn shell))
([(list (string) @_shell . (string) @_option . (_) @value)
  (argument_list (string) @_shell . (string) @_option . (_) @value)] @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#match? @_option "^.-c.$")
 (#set! warn shell))

((call function: (_) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#match? @_callee "\\b(mark_safe|Markup|render_template_string)$")
 (#set! warn html))
((call function: (_) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#match? @_callee "\\b(HttpResponse|HTMLResponse|make_response)$")
 (#match? @value "</?[a-z][^<>]*>")
 (#set! warn html))

((call function: (identifier) @_callee arguments: (argument_list . (_) @value)) @owasp
 (#any-of? @_callee "eval" "exec")
 (#set! warn eval) (#set! any-value))

([(keyword_argument value: (false)) (assignment right: (false))] @owasp
 (#match? @owasp "\\b(verify|verify_ssl|ssl)\\s*=")
 (#file-match? @owasp "\\b(requests|httpx|aiohttp|urllib3?|boto3)\\b")
 (#set! warn tls))
([(keyword_argument value: [(false) (identifier) (attribute)])
  (assignment right: [(false) (identifier) (attribute)])] @owasp
 (#match? @owasp "=\\s*(ssl\\.)?(CERT_NONE|_create_unverified_context)$" "\\bcheck_hostname\\s*=\\s*False$")
 (#set! warn tls))
((call function: (_) @owasp) (#match? @owasp "_create_unverified_context$") (#set! warn tls))

; ---- catches ----

; To catch one of these and go on is how the language asks "is it there?".
((except_clause . (_) @_kinds (block) @_body) @catches
 (#only? @_body "comment" "pass_statement")
 (#match? @_kinds "(Import|ModuleNotFound|FileNotFound|FileExists|ProcessLookup|Key|Index|Attribute|Cancelled|BrokenPipe|Load)Error"
                  "KeyboardInterrupt|Stop(Async)?Iteration|DoesNotExist|\\bEmpty\\b")
 (#not-match? @_kinds "\\b(Base)?Exception\\b")
 (#set! ask ignored))
((except_clause (block) @_body) @catches
 (#only? @_body "comment" "pass_statement")
 (#set! warn swallowed) (#set! ask ignored))
((except_clause (block . (expression_statement (ellipsis)) .)) @catches
 (#set! warn swallowed) (#set! ask ignored))
((except_clause (block . [(return_statement) (continue_statement)] @_exit)) @catches
 (#match? @_exit "^(continue|return\\s*(None|0|\\[\\]|\\{\\})?)$")
 (#set! ask untold))
((with_item) @catches
 (#match? @catches "\\bsuppress\\((Base)?Exception\\)$")
 (#set! warn swallowed) (#set! ask ignored))

; ---- queries ----

(for_statement body: (_) @repeated) @loop
[(list_comprehension body: (_) @repeated) (set_comprehension body: (_) @repeated)
 (dictionary_comprehension body: (_) @repeated) (generator_expression body: (_) @repeated)] @loop

((call function: (attribute) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|cur|cursor|pool|session|tx|pg|client)\\.(query|execute|fetch(row|val)|prepare)\\w*$")
 (#not-match? @queries "(?i)\\bselect\\b")
 (#match? @queries "\\.(execute(many)?|prepare)\\(|INSERT|UPDATE|DELETE")
 (#set! if in-loop) (#set! ask repeated))
((call function: (attribute) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|cur|cursor|pool|session|tx|pg|client)\\.(query|execute|fetch(row|val)|prepare)\\w*$"
                   "\\b(db|tx|conn)\\.(get|all|select)$" "\\.(objects|query)\\.(get|filter|filter_by)$" "\\.(find_one|find_by)$")
 (#set! if in-loop) (#set! warn repeated))
((call function: (attribute) @_callee arguments: (argument_list . (identifier) @_model . (_))) @queries
 (#match? @_callee "\\bsession\\.get$")
 (#match? @_model "^[A-Z][a-z]")
 (#set! if in-loop) (#set! warn repeated))

; ---- mocks ----

((call function: (_) @_callee arguments: [(argument_list . (string) @name)
                                          (argument_list . [(identifier) (attribute)] @name . (string) @name)]) @mocks
 (#match? @_callee "\\b(patch(\\.object)?|setattr)$")
 (#not-match? @mocks "wraps")
 (#set! if called) (#set! warn mocked))

; ---- assertions ----

(raise_statement) @judges
((call function: (_) @judges) (#match? @judges "\\b(catch_warnings|deprecated_call|raise_\\w+)$"))
((decorated_definition (decorator) @_mark definition: (function_definition) @judges)
 (#match? @_mark "(?i)expected|xfail|skip|fixture|benchmark"))
((function_definition parameters: (_) @judges) (#match? @judges "benchmark"))
(parameters [(identifier) @given (typed_parameter . (identifier) @given)])
((call function: (attribute) @may-judge) (#match? @may-judge "^self\\.\\w+$" "\\.(parse|validate)$"))
(assert_statement . (boolean_operator operator: "or" right: (true))) @idle
