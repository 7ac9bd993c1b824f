[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(number) @number

(import_statement) @import
((variable_declarator
   value: [(call_expression function: (identifier) @_callee)
           (member_expression object: (call_expression function: (identifier) @_callee))]) @import
 (#eq? @_callee "require"))
((expression_statement (call_expression function: (identifier) @_callee)) @import
 (#eq? @_callee "require"))

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @function)
(pair key: (_) @name value: [(arrow_function) (function_expression)] @function)
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression)] @function)
[(arrow_function) (function_expression) (generator_function)] @function

((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])) @test
 (#match? @_callee "^(t\\.|Deno\\.)?(x?it|x?test|specify)($|\\.)"))

((call_expression function: (_) @_callee) @assertion
 (#match? @_callee "^(assert($|\\.)|expect\\()"))
