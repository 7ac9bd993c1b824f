[(class_specifier) (template_declaration) (alias_declaration) (namespace_definition)] @declaration
(namespace_definition body: (_) @group)

; Catch2 and doctest: TEST_CASE("name") { ... } is read as a call and then a block.
((expression_statement (call_expression function: (identifier) @_callee)) @attached
 (#match? @_callee "^(TEST_CASE|SCENARIO)"))
(translation_unit (compound_statement) @declaration)
