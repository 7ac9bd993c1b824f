[(line_comment) (block_comment)] @comment
[(string_literal) (character_literal)] @string
[(decimal_integer_literal) (hex_integer_literal) (decimal_floating_point_literal)] @number

[(package_declaration) (import_declaration)] @import

(method_declaration name: (_) @name body: (_)) @function
(constructor_declaration name: (_) @name) @function
(compact_constructor_declaration name: (_) @name) @function
(lambda_expression) @function

((method_declaration
   (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])
   name: (_) @name) @test
 (#match? @_mark "Test$"))

(assert_statement) @assertion
((method_invocation name: (_) @_callee) @assertion
 (#match? @_callee "^(assert|fail$|verify$)"))
