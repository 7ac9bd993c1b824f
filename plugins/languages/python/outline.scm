(comment) @comment
; A string that stands alone does nothing: it is documentation.
((expression_statement . (string) .) @comment
 (#not-contains? @comment "interpolation"))
(string) @string
[(integer) (float)] @number
(block) @block

[(import_statement) (import_from_statement) (future_import_statement)] @import

(function_definition name: (_) @name) @function
(lambda) @function

((function_definition name: (_) @name) @test
 (#match? @name "^test")
 (#not-inside? @test "function_definition"))

(assert_statement) @assertion
((call function: [(identifier) @_callee (attribute attribute: (_) @_callee)]) @assertion
 (#match? @_callee "^(assert|fail$|raises$|warns$)"))
