(comment) @comment
[(string) (encapsed_string) (heredoc) (nowdoc)] @string
[(string "'" @quote) (encapsed_string "\"" @quote)]
[(integer) (float)] @number
((program (text_interpolation) @trailer .) (#not-contains? @trailer "php_tag"))

(namespace_use_declaration) @import
(expression_statement [(require_expression) (require_once_expression) (include_once_expression)]) @import

(function_definition name: (_) @name) @function
(method_declaration name: (_) @name body: (_)) @function
[(anonymous_function) (arrow_function) (property_hook)] @function

((method_declaration name: (_) @name body: (_)) @test
 (#match? @name "^test")
 (#in-test-file? @test))
((class_declaration (base_clause) @_base body: (_ (method_declaration name: (_) @name) @test))
 (#match? @_base "TestCase$")
 (#match? @name "^test"))
((method_declaration attributes: (_) @_marks name: (_) @name) @test
 (#match? @_marks "[[,\\\\] *Test *[],]"))
((declaration_list (comment) @_docs . (method_declaration name: (_) @name) @test)
 (#match? @_docs "@test\\b"))
((function_call_expression function: (name) @_callee arguments: (arguments . (argument (_) @name) . (argument))) @test
 (#any-of? @_callee "it" "test")
 (#in-test-file? @test))

([(member_call_expression name: (_) @_callee) (scoped_call_expression name: (_) @_callee)
  (function_call_expression function: (_) @_callee)] @assertion
 (#match? @_callee "^(assert|expect(Exception|Output|Error|Warning|Notice|Deprecation|UserDeprecation)|expects$|fail$)"
                   "^should(Receive|NotReceive|HaveReceived|(Not)?(Be|HaveBeen)Called)"))
((expression_statement (member_call_expression) @assertion) (#match? @assertion "^expect\\("))

([(member_call_expression name: (_) @_callee) (scoped_call_expression name: (_) @_callee)
  (function_call_expression function: (_) @_callee)] @weak
 (#match? @_callee "^assert(NotNull|NotEmpty|NotFalse|InstanceOf|Is(Array|Bool|Callable|Float|Int|Iterable|Numeric|Object|Scalar|String))$"))
([(member_call_expression name: (_) @_callee arguments: (_ . (_) @_claim))
  (scoped_call_expression name: (_) @_callee arguments: (_ . (_) @_claim))] @weak
 (#eq? @_callee "assertTrue")
 (#match? @_claim "^true$" "!==? *null$" "^null *!=" " instanceof " "^(isset|is_[a-z]+|(method|function|class)_exists)\\(")
 (#not-match? @_claim "&&" "^is_(file|dir|link|readable|writable)"))
([(member_call_expression name: (_) @_callee arguments: (_ . (_ (null))))
  (scoped_call_expression name: (_) @_callee arguments: (_ . (_ (null))))] @weak
 (#any-of? @_callee "assertNotSame" "assertNotEquals"))

[(return_statement) (continue_statement) (break_statement) (exit_statement)] @exit
([(member_call_expression name: (_) @_callee) (scoped_call_expression name: (_) @_callee)] @exit
 (#any-of? @_callee "markTestSkipped" "markTestIncomplete"))
[(if_statement condition: (_) @terms) (else_if_clause condition: (_) @terms)
 (while_statement condition: (_) @terms) (for_statement condition: (_) @terms)
 (conditional_expression condition: (_) @terms) (foreach_statement . (_) @terms)] @guard
(try_statement (catch_clause type: (_) @terms)) @guard
[(else_clause) (case_statement) (match_block) (anonymous_function) (arrow_function)] @guard

(binary_expression left: (_) @compared operator: ["==" "===" "!=" "!==" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "===" "!=" "!==" "<" "<=" ">" ">="] right: (_) @compared)
(case_statement value: (_) @compared)
(match_condition_list (_) @compared)
((function_call_expression function: (_) @_callee arguments: (_ (argument (_) @compared)))
 (#match? @_callee "^.?(in_array|str(n?case)?cmp|str_(contains|starts_with|ends_with))$"))
(assignment_expression left: (variable_name (name) @name) right: (_) @bound)
(const_element (name) @name . (_) @bound)
