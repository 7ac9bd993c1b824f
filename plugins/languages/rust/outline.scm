[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(integer_literal) (float_literal)] @number

[(use_declaration) (extern_crate_declaration)] @import
(mod_item !body) @import

(function_item name: (_) @name) @function
(closure_expression) @function

((attribute_item (attribute) @_mark) @test . [(attribute_item) (line_comment)]* . (function_item name: (_) @name) @test
 (#match? @_mark "^([a-z_]+::)?(test|rstest)($|\\()"))
((attribute_item (attribute) @_mark) @tests . [(attribute_item) (line_comment)]* . (_) @tests
 (#match? @_mark "^cfg\\((all\\()?test[,)]"))

((macro_invocation macro: (_) @_macro) @assertion
 (#match? @_macro "assert"))
