(binary_expression operator: "+") @joined
((call_expression
   function: (_) @_callee
   arguments: (argument_list . (call_expression function: (field_expression argument: (_) @value field: (_) @_method))) @owasp)
 (#any-of? @_callee "system" "popen" "std::system")
 (#eq? @_method "c_str")
 (#set! warn shell))

((catch_clause parameters: (_) @_parameters body: (_) @_body) @catches
 (#only? @_body "comment")
 (#match? @_parameters "\\b(ignored|expected)\\)$")
 (#set! ask ignored))
((catch_clause body: (_) @_body) @catches
 (#only? @_body "comment")
 (#set! warn swallowed) (#set! ask ignored))
((catch_clause body: (compound_statement [(return_statement) (continue_statement)] @_exit) @_body) @catches
 (#only? @_body "comment" "return_statement" "continue_statement")
 (#match? @_exit "^(continue|return\\s*(0|\\{\\})?);$")
 (#set! ask untold))

(throw_statement) @judges
