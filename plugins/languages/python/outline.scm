(comment) @comment
; A string that stands alone does nothing: it is documentation.
((expression_statement . (string) .) @comment
 (#not-contains? @comment "interpolation"))
(string) @string
[(string_start) (string_end)] @quote
[(integer) (float)] @number
(block) @block
";" @optional

[(import_statement) (import_from_statement) (future_import_statement)] @import

(function_definition name: (_) @name) @function
(lambda) @function

((function_definition name: (_) @name) @test
 (#match? @name "^test")
 (#in-test-file? @test)
 (#not-inside? @test "function_definition"))
; Among source, a name is not enough: test_connection() may be part of the product.
((class_definition
   superclasses: (_) @_bases
   body: (block [(function_definition name: (_) @name) @test
                 (decorated_definition definition: (function_definition name: (_) @name) @test)]))
 (#match? @_bases "TestCase")
 (#match? @name "^test"))
((module (function_definition name: (_) @name parameters: (_) @_parameters) @test)
 (#match? @name "^test_")
 (#eq? @_parameters "()")
 (#contains? @test "assert_statement")
 (#not-contains? @test "return_statement"))

(assert_statement) @assertion
((call function: [(identifier) @_callee (attribute attribute: (_) @_callee)]) @assertion
 (#match? @_callee "^(_?assert|fail$|failIf|failUnless|raises$|warns$)"))

((assert_statement . (_) @_claim) @weak
 (#match? @_claim "^\\(*(isinstance|hasattr|callable|type)\\(" "(is not|!=) None\\)*$"
                  "^None (is not|!=) " "^not .* is None$" "^len\\(.*\\) *(> *0|>= *[01]|!= *0)$")
 (#not-match? @_claim " and .*(==|<|>| in )" "(==|<|>| in ).* and "))
((assert_statement . [(identifier) (attribute) (subscript) (call) (true)] @_claim) @weak
 (#not-match? @_claim "^(all|any|issubclass)\\(" "(swith|match|search|close|equals?)\\("))
((call function: (attribute attribute: (_) @_callee)) @weak
 (#match? @_callee "^assert(IsNotNone|IsInstance|NotIsInstance|HasAttr)$"))
((call
   function: (attribute attribute: (_) @_callee)
   arguments: (argument_list . [(identifier) (attribute) (subscript) (call) (true)] @_claim)) @weak
 (#eq? @_callee "assertTrue")
 (#not-match? @_claim "^(all|any|issubclass)\\(" "(swith|match|search|close|equals?)\\("))
((call function: (attribute attribute: (_) @_callee) arguments: (_) @_arguments) @weak
 (#match? @_callee "^assert(True|Is|Equal)$")
 (#match? @_arguments "^\\(type\\(" "is not None[,)]"))
((call function: (attribute attribute: (_) @_callee) arguments: (argument_list (none))) @weak
 (#match? @_callee "^assert(IsNot|NotEqual)$"))

[(return_statement) (continue_statement) (break_statement)] @exit
((call function: [(identifier) @_callee (attribute attribute: (_) @_callee)]) @exit
 (#any-of? @_callee "skip" "skipTest" "xfail" "exit" "SkipTest"))
(if_statement condition: (_) @terms) @guard
(elif_clause condition: (_) @terms) @guard
(while_statement condition: (_) @terms) @guard
(for_statement right: (_) @terms) @guard
(try_statement (except_clause)) @guard
[(else_clause) (case_clause) (lambda)] @guard
((function_definition) @guard (#inside? @guard "function_definition"))
((with_statement (with_clause) @terms) @guard (#match? @terms "suppress|[rR]aises"))

(comparison_operator (_) @compared)
(case_pattern) @compared
((call function: (attribute attribute: (_) @_callee) arguments: (argument_list (_) @compared))
 (#any-of? @_callee "startswith" "endswith" "__eq__" "eq" "isclose"))
(assignment left: (identifier) @name right: (_) @bound)
