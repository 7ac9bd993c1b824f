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
 (#match? @_mark "(^|\\.)((Parameterized|Repeated)?Test|TestFactory|TestTemplate|Theory|Property)$"))
; JUnit 3 goes by the name.
((method_declaration type: (void_type) name: (_) @name parameters: (_) @_parameters) @test
 (#match? @name "^test")
 (#eq? @_parameters "()")
 (#in-test-file? @test))

(assert_statement) @assertion
((expression_statement (method_invocation) @assertion)
 (#match? @assertion "^([A-Za-z.]+\\.)?(assertThat[A-Za-z]*|verify)\\("))
((method_invocation name: (_) @_callee) @assertion
 (#match? @_callee "^(assert|fail$|expectThrows$)")
 (#not-match? @_callee "^assertThat"))
((element_value_pair key: (_) @_key) @assertion (#any-of? @_key "expected" "expectedExceptions"))

((method_invocation name: (_) @_callee) @weak
 (#any-of? @_callee "assertNotNull" "assertInstanceOf" "assertDoesNotThrow"))
((method_invocation name: (_) @_callee arguments: (argument_list (_) @_claim)) @weak
 (#eq? @_callee "assertTrue")
 (#match? @_claim "!= *null$" "^null *!=" " instanceof " "\\.isPresent\\(\\)$" "^true$")
 (#not-match? @_claim "&&"))
((expression_statement (method_invocation) @weak)
 (#match? @weak "^([A-Za-z.]+\\.)?assertThat")
 (#match? @weak "\\)[[:space:]]*\\.(isNotNull|isPresent|isNotEmpty|isInstanceOf|doesNotThrowAnyException)\\([^()]*\\)$"
                "(notNullValue|instanceOf)\\([^()]*\\)+$")
 (#not-match? @weak "\\.(isEqualTo|contains|has|startsWith)" "ThrownBy"))
((assert_statement . (_) @_claim) @weak
 (#match? @_claim "!= *null$" " instanceof ")
 (#not-match? @_claim "&&"))

[(return_statement) (continue_statement) (break_statement)] @exit
((method_invocation name: (_) @_callee) @exit (#match? @_callee "^assum(e|ing)[A-Z]"))
(if_statement condition: (_) @terms consequence: (_) @guard)
(if_statement condition: (_) @terms alternative: (_) @guard)
(while_statement condition: (_) @terms) @guard
(for_statement condition: (_) @terms) @guard
(enhanced_for_statement value: (_) @terms) @guard
(try_statement (catch_clause (catch_formal_parameter) @terms)) @guard
(try_with_resources_statement (catch_clause (catch_formal_parameter) @terms)) @guard
[(switch_block) (lambda_expression)] @guard

(binary_expression left: (_) @compared operator: ["==" "!=" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="] right: (_) @compared)
(switch_label (_) @compared)
((method_invocation name: (_) @_callee arguments: (argument_list (_) @compared))
 (#match? @_callee "^(equals|equalsIgnoreCase|contentEquals|compare|compareTo|startsWith|endsWith|contains)$"))
((method_invocation object: (_) @compared name: (_) @_callee)
 (#match? @_callee "^(equals|equalsIgnoreCase|contentEquals|compareTo|contains)$"))
(variable_declarator name: (_) @name value: (_) @bound)
