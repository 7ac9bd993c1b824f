; ---- escapes ----

((preproc_pragma) @escapes
 (#match? @escapes "warning +disable")
 (#set! warn escape) (#set! name "#pragma warning disable"))
((preproc_nullable) @escapes
 (#match? @escapes "disable")
 (#set! warn escape) (#set! name "#nullable disable"))

; ---- owasp ----

[(binary_expression operator: "+") (parenthesized_expression)] @joined
(interpolation) @hole
(variable_declarator name: (_) @name "=" (_) @assigned)
(assignment_expression left: (identifier) @name right: (_) @assigned)

((assignment_expression left: (_) @_callback right: (lambda_expression body: (boolean_literal) @_answer)) @owasp
 (#match? @_callback "Certificate(Custom)?ValidationCallback$") (#eq? @_answer "true")
 (#set! warn tls))
((member_access_expression name: (_) @_name) @owasp
 (#eq? @_name "DangerousAcceptAnyServerCertificateValidator")
 (#set! warn tls))

; ---- catches ----

((catch_clause body: (_) @_body) @catches
 (#only? @_body "comment")
 (#not-match? @catches "^catch *\\([A-Za-z.]*CanceledException")
 (#set! warn swallowed) (#set! ask ignored))

; ---- queries ----

[(foreach_statement body: (_) @repeated) (for_statement body: (_) @repeated)] @loop
((invocation_expression function: (member_access_expression name: (_) @_method)) @queries
 (#match? @_method "^(Execute(Reader|Scalar)(Async)?|(First|Single)OrDefaultAsync)$")
 (#set! if in-loop) (#set! ask repeated))

; ---- assertions ----

[(throw_statement) (throw_expression)] @judges
((attribute) @judges (#match? @judges "^(Ignore|Explicit)\\b" "\\bSkip *="))
((invocation_expression function: (_) @may-judge) (#match? @may-judge "Assert|Should|Verify|Expect|Check"))
