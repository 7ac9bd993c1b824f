; ---- escapes ----

((comment) @escapes (#match? @escapes "^/[/*]+\\s*@ts-ignore") (#set! warn escape) (#set! name "@ts-ignore"))
((comment) @escapes (#match? @escapes "^/[/*]+\\s*@ts-nocheck") (#set! warn escape) (#set! name "@ts-nocheck"))
((comment) @escapes
 (#match? @escapes "^/[/*]+\\s*@ts-expect-error\\s*(\\*/)?$")
 (#set! warn escape) (#set! name "@ts-expect-error"))
((comment) @escapes
 (#match? @escapes "^/[/*]+\\s*@ts-expect-error")
 (#set! ask escape) (#set! name "@ts-expect-error"))

; ---- owasp ----

[(binary_expression operator: "+") (parenthesized_expression)] @joined
; A tag, as in sql`…`, takes the values apart from the text.
((template_string (template_substitution) @hole) @_text (#not-parent? @_text "call_expression"))
(variable_declarator name: (identifier) @name value: (_) @assigned)
(assignment_expression left: (identifier) @name right: (_) @assigned)
(augmented_assignment_expression left: (identifier) @name right: (_) @assigned)

((call_expression function: (_) @_callee arguments: (arguments . (_) @value)) @owasp
 (#match? @_callee "^((cp|child_?[pP]rocess|shell|require\\([^()]*\\))\\.)?exec(Sync|Async|Promise|P)?$" "\\.execSync$")
 (#file-match? @owasp "child_process|shelljs")
 (#set! warn shell))
((call_expression function: (_) @_callee arguments: (arguments . (_) @value)) @owasp
 (#match? @_callee "\\b(spawn|execFile)(Sync)?$")
 (#match? @owasp "shell:\\s*true")
 (#set! warn shell))
((arguments (string) @_shell . (array . (string) @_option . (_) @value)) @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#match? @_option "^.-c.$")
 (#set! warn shell))
((array (string) @_shell . (string) @_option . (_) @value) @owasp
 (#match? @_shell "^.(/bin/)?(ba|z)?sh.$") (#match? @_option "^.-c.$")
 (#set! warn shell))

((call_expression function: (member_expression property: (_) @_method) arguments: (arguments . (_) @value) @owasp)
 (#any-of? @_method "$queryRawUnsafe" "$executeRawUnsafe" "whereRaw" "havingRaw" "orderByRaw")
 (#set! warn sql))

([(assignment_expression left: (member_expression property: (_) @_field) right: (_) @value)
  (augmented_assignment_expression left: (member_expression property: (_) @_field) right: (_) @value)] @owasp
 (#any-of? @_field "innerHTML" "outerHTML")
 (#set! warn html) (#set! any-value))
((pair key: (_) @_key value: (_) @value) @owasp
 (#eq? @_key "__html")
 (#set! warn html) (#set! any-value))
((call_expression function: (_) @_callee arguments: (arguments (_) @value .)) @owasp
 (#match? @_callee "\\bdocument\\.write(ln)?$" "\\.insertAdjacentHTML$")
 (#set! warn html) (#set! any-value))
((call_expression function: (_) @_callee arguments: (arguments . (_) @value)) @owasp
 (#match? @_callee "\\bres(ponse)?\\.(send|write|end)$")
 (#match? @value "</?[a-z][^<>]*>")
 (#set! warn html))

((call_expression function: (_) @_callee arguments: (arguments . (_) @value)) @owasp
 (#any-of? @_callee "eval" "window.eval" "globalThis.eval")
 (#set! warn eval) (#set! any-value))
((new_expression constructor: (identifier) @_class arguments: (arguments (_) @value .)) @owasp
 (#eq? @_class "Function")
 (#set! warn eval) (#set! any-value))
((call_expression function: (_) @_callee arguments: (arguments . (_) @value)) @owasp
 (#match? @_callee "^vm\\.runIn\\w*Context$")
 (#set! warn eval))

([(pair value: [(false) (string) (number)])
  (assignment_expression right: [(false) (string) (number)])] @owasp
 (#match? @owasp "\\b(rejectUnauthorized|strictSSL)\\W*false$" "NODE_TLS_REJECT_UNAUTHORIZED\\W*0.?$")
 (#set! warn tls))

; ---- catches ----

((catch_clause body: (_) @_body) @catches
 (#only? @_body "comment" "empty_statement")
 (#match? @catches "^catch\\s*\\((ignored|expected)\\)")
 (#set! ask ignored))
((catch_clause body: (_) @_body) @catches
 (#only? @_body "comment" "empty_statement")
 (#set! warn swallowed) (#set! ask ignored))
((catch_clause body: (statement_block [(return_statement) (continue_statement)] @_exit) @_body) @catches
 (#only? @_body "comment" "return_statement" "continue_statement")
 (#match? @_exit "^(continue|return\\s*(null|undefined|0|\\[\\]|\\{\\})?);?$")
 (#set! ask untold))
((call_expression
   function: (member_expression property: (_) @_method)
   arguments: (arguments . (_ body: (statement_block) @_body) @catches))
 (#eq? @_method "catch")
 (#only? @_body "comment" "empty_statement")
 (#set! warn swallowed) (#set! ask ignored))
((call_expression
   function: (member_expression property: (_) @_method)
   arguments: (arguments . (_ body: (_) @_body) @catches))
 (#eq? @_method "catch")
 (#match? @_body "^(undefined|null|void 0)$" "^\\{\\s*return\\s*(null|undefined|0|\\[\\]|\\{\\})?;?\\s*\\}$")
 (#set! ask untold))

; ---- queries ----

(for_in_statement body: (_) @repeated) @loop
((for_statement body: (_) @repeated) @loop (#not-match? @loop "^for\\s*\\(;;\\)"))
((call_expression
   function: (member_expression property: (_) @_method)
   arguments: (arguments . [(arrow_function) (function_expression)] @repeated)) @loop
 (#any-of? @_method "forEach" "map" "flatMap"))

((call_expression function: (_) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|cursor|pool|knex|sequelize|session|tx|stmt|pg|client)\\.(query|execute|prepare)\\w*$")
 (#not-match? @queries "(?i)\\bselect\\b")
 (#match? @queries "\\.(execute|prepare)\\(|INSERT|UPDATE|DELETE")
 (#set! if in-loop) (#set! ask repeated))
((call_expression function: (_) @_callee) @queries
 (#match? @_callee "\\b(db|DB|database|conn|connection|cursor|pool|knex|sequelize|session|tx|stmt|pg|client)\\.(query|execute|prepare)\\w*$"
                   "\\b(db|tx|conn)\\.(get|all|select)$"
                   "\\.(findOne|findById|findByPk|findUnique|findFirst|findMany|executeQuery)$")
 (#set! if in-loop) (#set! warn repeated))

; ---- mocks ----

((call_expression function: (_) @_callee arguments: (arguments . [(string) (template_string)] @name)) @mocks
 (#match? @_callee "\\b(jest|vi|mock)\\.(mock|doMock|module)$")
 (#match? @name "^.[.@~]")
 (#not-file-match? @mocks "(require|import)(Actual|Original)|spy:\\s*true")
 (#set! if subject) (#set! warn mocked))
((call_expression function: (_) @_callee arguments: (arguments . (_) @name . (string) @name)) @mocks
 (#match? @mocks "^(\\w+\\.)?stub\\(" "^(\\w+\\.)?mock\\.method\\([^,]*,[^,]*,")
 (#set! if called) (#set! warn mocked))
((call_expression
   function: (member_expression
     object: (call_expression function: (_) @_callee arguments: (arguments . (_) @name . (string) @name))
     property: (_) @_method)) @mocks
 (#match? @_callee "\\bspyOn$")
 (#match? @_method "^mock(Return|Resolved|Impl)")
 (#set! if called) (#set! warn mocked))

; ---- assertions ----

(throw_statement) @judges
((call_expression function: (_) @judges)
 (#match? @judges "^(cy|t)\\.[a-z]" "\\b(reject|waitFor|unwrap)\\w*$" "\\b[gf][a-z]+(All)?By[A-Z]\\w*$"
                  "^(x(it|test)|(it|test)\\.(skip|todo|fails|failing))"))
((arguments (identifier) @judges) (#any-of? @judges "t" "done" "reject"))
((call_expression function: (identifier) @_callee arguments: (arguments . (_))) @judges (#eq? @_callee "done"))
; A test whose function is only named is somewhere else.
((call_expression function: (_) @_callee arguments: (arguments [(identifier) (member_expression) (call_expression)] @judges .))
 (#match? @_callee "^(\\w+\\.)?(f?it|test|specify)($|\\.)"))
((call_expression function: (_) @may-judge) (#match? @may-judge "^this\\.\\w+$" "\\.(parse|validate)$"))
((call_expression function: (_) @_callee) @idle (#eq? @_callee "console.assert"))
((expression_statement (member_expression) @idle) (#match? @idle "^expect\\(.*\\)\\.to[A-Z]\\w*$"))
