(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal)] @number

[(package_clause) (import_declaration)] @import

(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(func_literal) @function

((function_declaration name: (_) @name parameters: (_) @_parameters) @test
 (#match? @name "^(Test|Fuzz)")
 (#match? @_parameters "testing\\.[TF]"))
