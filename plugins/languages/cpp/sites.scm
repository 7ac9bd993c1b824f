; What C++ adds to the sites of C, which follow these.

[(static_assert_declaration) (decltype) (noexcept) (requires_clause) (requires_expression)
 (concept_definition) (explicit_function_specifier) (template_parameter_list)] @untouched
(template_argument_list) @untouched
(if_statement "constexpr" condition: (_) @untouched)

(field_declaration default_value: (_) @compiled)
(optional_parameter_declaration default_value: (_) @compiled)
((function_definition (type_qualifier) @_word) @compiled (#eq? @_word "consteval"))

((function_definition) @function.reference
 (#match? @function.reference "^[^(]*(&|reference)"))
([(function_definition) (lambda_expression)] @function.reference
 (#match? @function.reference "^[^{]*[)][a-z[:space:]&]*->[^{]*(&|reference|decltype)"))
([(function_definition) (lambda_expression)] @function.exact
 (#match? @function.exact "^[^{]*decltype *[(]auto[)]"))
([(function_definition) (lambda_expression)] @function.bool
 (#match? @function.bool "^[^{]*[)][a-z[:space:]&]*-> *bool[[:space:]{]"))
([(function_definition) (lambda_expression)] @function.number
 (#match? @function.number "^[^{]*[)][a-z[:space:]&]*-> *(std::)?(u?int[0-9]*_t|size_t|int|long|unsigned|double)[[:space:]{]"))

(optional_parameter_declaration declarator: (identifier) @local)
; `Type name(argument);` reads as the declaration of a function.
(declaration declarator: (function_declarator declarator: (identifier) @local))
((call_expression function: (_) @_callee arguments: (_) @moved)
 (#match? @_callee "(move|forward|addressof|ref|tie)(<.*>)?$"))
; A macro may declare an object, which must live to the end of the block.
((expression_statement (call_expression function: (identifier) @_callee)) @declaring
 (#match? @_callee "^[A-Z0-9_]+$")
 (#not-match? @_callee "THROW|ASSERT|CHECK|FAIL|ERROR"))
[(throw_statement) (field_initializer)] @made

((return_statement (_) @site)
 (#not-kind? @site "comment" "initializer_list")
 (#not-match? @site "^[*]this$")
 (#where! "function.reference" "!function.exact")
 (#set! fault result)
 (#before! " SEQUANT_SAME({id}, (") (#after! "))"))

((field_initializer (_ [(identifier) (call_expression)] @site))
 (#not-match? @site "^(k?[A-Z]|NULL)")
 (#not-parent? @site "parameter_pack_expansion")
 (#set! fault value)
 (#before! " SEQUANT_SAME({id}, (") (#after! "))"))
((declaration type: (_) @_type declarator: (init_declarator declarator: (identifier) value: (string_literal) @site))
 (#match? @_type "string|^auto$")
 (#set! fault value)
 (#before! " SEQUANT_VALUE({id}, (") (#after! "))"))

([(throw_statement) (expression_statement (delete_expression))] @site
 (#set! fault effect)
 (#before! "if (SEQUANT_ON({id})) {} else "))

; The compiler may be the only one to call it.
((function_definition (type_qualifier) @_word) @function.constexpr (#eq? @_word "constexpr"))
((return_statement [(binary_expression) (conditional_expression) (number_literal) (identifier)] @_value) @site
 (#where! "function.constexpr" "function.bool")
 (#set! fault constant)
 (#before! @_value "{on:!(}") (#after! @_value "{on:)}"))
((return_statement [(binary_expression) (conditional_expression) (number_literal) (identifier)] @_value) @site
 (#where! "function.constexpr" "function.number")
 (#set! fault constant)
 (#before! @_value "{on:1+(}") (#after! @_value "{on:)}"))
