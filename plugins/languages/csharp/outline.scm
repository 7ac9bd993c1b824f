(comment) @comment
[(string_literal) (verbatim_string_literal) (raw_string_literal) (character_literal)] @string
[(integer_literal) (real_literal)] @number

[(using_directive) (extern_alias_directive)] @import

; A lambda that is one expression counts as part of the statement around it, since it has no probes.
(method_declaration name: (_) @name body: (_)) @function
(local_function_statement name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
(property_declaration name: (_) @name value: (arrow_expression_clause)) @function
(indexer_declaration value: (arrow_expression_clause)) @function
(accessor_declaration body: (_)) @function
(lambda_expression body: (block)) @function
[(anonymous_method_expression) (operator_declaration) (conversion_operator_declaration)] @function

((method_declaration (attribute_list (attribute name: (_) @_mark)) name: (_) @name) @test
 (#match? @_mark "(Fact|Theory|(^|\\.)(Test|TestCase|TestCaseSource|(Data)?TestMethod))(Attribute)?$"))

((invocation_expression function: (_) @_callee) @assertion
 (#match? @_callee "^([A-Za-z]+\\.)*(Classic|Collection|String|File)?Assert\\.[A-Za-z]+(<.*>)?$"))
((expression_statement [(invocation_expression) (await_expression)] @assertion)
 (#match? @assertion "\\.(Should[A-Za-z]*|Verify[A-Za-z]*|Received|DidNotReceive)(<[^(]*>)?\\(" "^(await +)?(Verify\\(|Should\\.|Assert[A-Z])"))
((attribute name: (_) @_mark) @assertion (#eq? @_mark "ExpectedException"))
((attribute_argument) @assertion (#match? @assertion "^ExpectedResult *="))

((invocation_expression function: (_) @_callee) @weak
 (#match? @_callee "Assert\\.(NotNull|IsNotNull|NotEmpty|IsNotEmpty|IsType|IsAssignableFrom|IsInstanceOf(Type)?|DoesNotThrow(Async)?|Pass)(<.*>)?$"))
((invocation_expression function: (_) @_callee arguments: (argument_list . (_) @_claim)) @weak
 (#match? @_callee "Assert\\.(True|IsTrue|That)$")
 (#match? @_claim "!= *null$" " is not null$" "\\.HasValue$" "^true$")
 (#not-match? @_claim "&&"))
((invocation_expression) @weak
 (#parent? @weak "expression_statement")
 (#match? @weak ", *Is\\.Not\\.(Null|Empty)\\)$" "\\.Should(\\(\\)\\.)?(NotBeNull|NotBeEmpty|BeOfType|NotThrow)(<[^(]*>)?\\(\\)$"))

[(return_statement) (continue_statement) (break_statement) (goto_statement)] @exit
((invocation_expression function: (_) @_callee) @exit
 (#match? @_callee "^(Assert\\.(Ignore|Inconclusive|Pass|Skip[A-Za-z]*)|Assume\\.That|Skip\\.If(Not)?)$"))
(if_statement condition: (_) @terms consequence: (_) @guard)
(if_statement condition: (_) @terms alternative: (_) @guard)
(while_statement condition: (_) @terms) @guard
(for_statement condition: (_) @terms) @guard
(foreach_statement right: (_) @terms) @guard
(try_statement (catch_clause) @terms) @guard
(preproc_if condition: (_) @terms) @guard
[(switch_body) (lambda_expression)] @guard

(binary_expression left: (_) @compared operator: ["==" "!=" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="] right: (_) @compared)
[(constant_pattern (_) @compared) (relational_pattern (_) @compared)]
((invocation_expression function: (_) @_callee arguments: (argument_list (argument (_) @compared)))
 (#match? @_callee "(^|\\.)(Equals|Compare|CompareTo|StartsWith|EndsWith|Contains|SequenceEqual)$"))
(variable_declarator name: (_) @name "=" (_) @bound)
