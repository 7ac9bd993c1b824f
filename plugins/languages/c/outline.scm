(comment) @comment
[(string_literal) (char_literal)] @string
(number_literal) @number

(preproc_include) @import

(function_definition
  declarator: [(function_declarator declarator: (_) @name)
               (_ (function_declarator declarator: (_) @name))
               (_ (_ (function_declarator declarator: (_) @name)))]) @function
(function_definition) @function

((call_expression function: (identifier) @_callee) @assertion
 (#match? @_callee "(?i)assert|^(expect|require|check)(_|$)"))
