((source_file) @once
 (#after! "\n{helper}"))

; The helper allocates, so an allocator cannot call it.
[(attribute_item) (macro_definition) (array_type) (type_arguments)] @untouched
((impl_item trait: (_) @_trait) @untouched
 (#match? @_trait "GlobalAlloc$"))

; ---- Conditions ----

([(if_expression condition: (_) @site)
  (while_expression condition: (_) @site)
  (match_pattern condition: (_) @site)
  (let_chain (_) @site)]
 (#not-kind? @site "let_condition" "let_chain" "boolean_literal" "line_comment" "block_comment")
 (#not-match? @site "^!?cfg!")
 (#set! fault condition)
 (#call! "flip"))

([(if_expression condition: (let_condition) @site)
  (while_expression condition: (let_condition) @site)
  (for_expression value: (_) @site)]
 (#set! fault condition)
 (#call! "body"))

((match_arm pattern: (match_pattern !condition) @site)
 (#set! fault condition)
 (#call! "arm"))

((match_arm pattern: (match_pattern !condition) @site)
 (#set! fault condition)
 (#call! "other-arm"))

; ---- Results. Each form finds out whether the function gives its site back. ----

((match_arm pattern: (match_pattern !condition) @site)
 (#set! fault result)
 (#call! "arm-result"))

([(match_expression value: (_) @site) (if_expression condition: (let_condition) @site)]
 (#set! fault result)
 (#call! "match"))

([(block (scoped_identifier) @site)
  (match_arm value: (scoped_identifier) @site)
  (return_expression (scoped_identifier) @site)]
 (#set! fault result)
 (#call! "returned-variant"))

([(block [(call_expression) (macro_invocation)] @site)
  (block (expression_statement . (macro_invocation) @site .))
  (match_arm value: [(call_expression) (macro_invocation)] @site)
  (return_expression [(call_expression) (macro_invocation)] @site)]
 (#set! fault effect)
 (#call! "success"))

([(block (_) @site)
  (block (expression_statement . (macro_invocation) @site .))
  (match_arm value: (_) @site)
  (return_expression (_) @site)
  (closure_expression body: (_) @site)]
 (#kind? @site "array_expression" "await_expression" "binary_expression" "boolean_literal" "call_expression" "char_literal" "field_expression" "float_literal" "identifier" "index_expression" "integer_literal" "macro_invocation" "parenthesized_expression" "range_expression" "raw_string_literal" "reference_expression" "scoped_identifier" "self" "string_literal" "struct_expression" "try_expression" "tuple_expression" "type_cast_expression" "unary_expression")
 (#set! fault result)
 (#call! "result"))

([(block (call_expression arguments: (_) @site))
  (match_arm value: (call_expression arguments: (_) @site))
  (return_expression (call_expression arguments: (_) @site))]
 (#set! fault effect)
 (#call! "no-error"))

((try_expression [(call_expression) (await_expression)] "?" @site)
 (#set! fault effect)
 (#call! "try"))

; ---- Values ----

((let_declaration pattern: [(identifier) (tuple_pattern)] value: (_) @site)
 (#not-kind? @site "closure_expression" "reference_expression")
 (#set! fault value)
 (#call! "let"))

([(field_initializer) (shorthand_field_initializer)] @site
 (#set! fault value)
 (#call! "field"))

([(arguments (scoped_identifier) @site)
  (block (scoped_identifier) @site)
  (match_arm value: (scoped_identifier) @site)
  (field_initializer value: (scoped_identifier) @site)
  (assignment_expression right: (scoped_identifier) @site)]
 (#set! fault value)
 (#call! "variant"))

; A variable may have no value yet, or have lost it, so its assignment is not skipped.
((assignment_expression left: (identifier) right: (_) @site)
 (#not-kind? @site "identifier" "field_expression" "index_expression")
 (#set! fault value)
 (#call! "value"))

; What is borrowed may have to stay a constant.
([(call_expression
    function: (_) @_callee
    arguments: (arguments
      [(integer_literal) (float_literal) (string_literal) (boolean_literal) (char_literal)
       (binary_expression) (macro_invocation)] @site))
  (field_expression value: (string_literal) @site)]
 (#not-match? @_callee "\\.expect$|(^|::)_mm")
 (#not-inside? @site "reference_expression")
 (#set! fault value)
 (#call! "value"))

; ---- Effects ----

([(expression_statement
    [(call_expression) (macro_invocation) (try_expression) (await_expression) (compound_assignment_expr)
     (return_expression) (break_expression) (continue_expression)] ";")
  (expression_statement (assignment_expression left: [(field_expression) (index_expression) (unary_expression)]))] @site
 (#parent? @site "block")
 (#set! fault effect)
 (#call! "statement"))

([(block [(call_expression) (macro_invocation) (try_expression) (await_expression) (compound_assignment_expr)] @site)
  (block (assignment_expression left: [(field_expression) (index_expression) (unary_expression)]) @site)
  (match_arm value: [(call_expression) (macro_invocation) (try_expression) (await_expression) (compound_assignment_expr)] @site)
  (match_arm value: (assignment_expression left: [(field_expression) (index_expression) (unary_expression)]) @site)]
 (#set! fault effect)
 (#call! "unit"))

; ---- What can only be reached ----

([(block (expression_statement ";") @site)
  (block [(call_expression) (identifier) (struct_expression) (closure_expression)] @site)
  (match_arm value: [(call_expression) (macro_invocation) (identifier) (return_expression)
                     (break_expression) (continue_expression) (assignment_expression)] @site)]
 (#set! fault none)
 (#call! "none"))

((let_declaration value: (_) @site)
 (#set! fault none)
 (#call! "reached-let"))

; ---- What the compiler evaluates ----

([(const_item type: (primitive_type) @_type value: (_) @site)
  (static_item type: (primitive_type) @_type value: (_) @site)
  (function_item return_type: (primitive_type) @_type body: (block (_) @site))]
 (#match? @_type "^[iu]")
 (#not-kind? @site "expression_statement" "line_comment" "block_comment" "let_declaration" "macro_invocation")
 (#not-match? @site "^#|[;}]$")
 (#set! fault constant)
 (#call! "constant")
 (#before! "<{@_type}>::wrapping_add(") (#after! ", {on})"))

([(const_item type: (primitive_type) @_type value: (_) @site)
  (static_item type: (primitive_type) @_type value: (_) @site)
  (function_item return_type: (primitive_type) @_type body: (block (_) @site))]
 (#eq? @_type "bool")
 (#not-kind? @site "expression_statement" "line_comment" "block_comment" "let_declaration" "macro_invocation")
 (#not-match? @site "^#|[;}]$")
 (#set! fault constant)
 (#call! "constant")
 (#before! "((") (#after! ") != ({on} == 1))"))

([(boolean_literal) @site (if_expression condition: (binary_expression) @site)]
 (#not-inside? @site "match_pattern" "let_condition")
 (#set! fault constant)
 (#call! "constant")
 (#before! "((") (#after! ") != ({on} == 1))"))

((string_literal) @site
 (#match? @site "^\"")
 (#not-inside? @site "match_pattern" "let_condition" "token_tree" "extern_modifier")
 (#set! fault constant)
 (#call! "constant")
 (#before! "concat!(") (#after! ", \"{mark}\")"))

((char_literal) @site
 (#match? @site "^'([ -~]|\\\\[a-z])'$")
 (#not-inside? @site "match_pattern" "let_condition" "token_tree")
 (#set! fault constant)
 (#call! "constant")
 (#before! "((") (#after! " as u8 ^ {on}) as char)"))

((float_literal) @site
 (#not-inside? @site "match_pattern" "let_condition" "token_tree")
 (#set! fault constant)
 (#call! "constant")
 (#before! "(") (#after! " + {on}.0)"))

; To flip the last bit cannot overflow, but would make nothing of 1.
((integer_literal) @site
 (#eq? @site "1")
 (#not-parent? @site "field_expression" "field_initializer" "type_cast_expression")
 (#not-inside? @site "match_pattern" "let_condition" "token_tree")
 (#set! fault constant)
 (#call! "constant")
 (#before! "(") (#after! " + {on})"))

((integer_literal) @site
 (#not-match? @site "f(32|64)$")
 (#not-parent? @site "field_expression" "type_cast_expression" "unary_expression")
 (#not-inside? @site "match_pattern" "let_condition" "token_tree")
 (#set! fault constant)
 (#call! "constant")
 (#before! "(") (#after! " ^ {on})"))
