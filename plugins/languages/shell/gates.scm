; ---- owasp ----

(concatenation) @joined
(string [(simple_expansion) (expansion)] @hole)
(variable_assignment name: (_) @name value: (_) @assigned)

((command name: (_) @_program) @owasp
 (#eq? @_program "eval")
 (#match? @owasp "^eval\\s+\"?[^(]*\\$\\{?[1-9@*]")
 (#set! warn eval))
((command name: (_) @_program argument: (word) @owasp)
 (#eq? @_program "curl")
 (#match? @owasp "^(-[fsSLO]*k[fsSLO]*|--insecure)$")
 (#set! warn tls))
((command argument: (word) @owasp) (#eq? @owasp "--no-check-certificate") (#set! warn tls))
((variable_assignment) @owasp (#match? @owasp "^NODE_TLS_REJECT_UNAUTHORIZED=.?0") (#set! warn tls))

; ---- assertions ----

; A script that is a test, and has only commands that cannot fail.
((program (command) @assertions .) @extent
 (#path-match? @extent "(^|/)test[_-][^/]*$|[._-]test\\.(ba)?sh$")
 (#not-match? @assertions "^(set|\\.|source)\\s")
 (#match? @extent "^([ \t]*(#[^\n]*|(set|\\.|source)[ \t][^\n;&|]*|true|:|exit +0|(echo|printf)([^\n|&;`$]|\\$[^(\n])*)?[ \t\r]*(\n|$))*$")
 (#set! warn vacuous))
