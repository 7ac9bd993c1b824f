; Nothing may come before `declare` and `namespace`. A brace here would take a class's doc comment.
([(program (_) @once) (namespace_definition body: (_ (_) @once))]
 (#not-kind? @once "comment" "php_tag" "text" "text_interpolation" "declare_statement" "namespace_definition")
 (#before! "\\class_exists('SequantProbe', false) || eval('{helper-line}'); "))

; What follows "<?=" looks like a statement, and is printed.
((program) @untouched (#file-match? @untouched "^<\\?=" "(^|\\?>)[^<]*(<[^?][^<]*)*<\\?="))
[(encapsed_string (_) @untouched) (heredoc_body) @untouched (attribute_list) @untouched (declare_directive) @untouched]
[(const_declaration) (property_element) (formal_parameters) (static_variable_declaration) (enum_case)] @compiled

; These must give back a variable.
[(function_definition (reference_modifier)) (method_declaration (reference_modifier))
 (anonymous_function (reference_modifier)) (arrow_function (reference_modifier))] @function.by-reference

([(if_statement condition: (_ (_) @site)) (else_if_clause condition: (_ (_) @site))
  (while_statement condition: (_ (_) @site)) (do_statement condition: (_ (_) @site))
  (for_statement condition: (_) @site) (conditional_expression condition: (_) @site body: (_))]
 (#not-kind? @site "boolean" "integer" "comment" "sequence_expression")
 (#set! fault condition)
 (#before! " \\SequantProbe::condition({id}, (") (#after! "))"))

([(return_statement (_) @site) (arrow_function body: (_) @site) (property_hook body: (_) @site)
  (yield_expression (array_element_initializer (_) @site .))]
 (#not-kind? @site "anonymous_function" "arrow_function" "throw_expression" "compound_statement" "comment" "text_interpolation")
 (#not-eq? @site "$this")
 (#where! "!function.by-reference")
 (#set! fault result)
 (#before! " \\SequantProbe::result({id}, (") (#after! "))"))

((assignment_expression left: (_) @_target right: (_) @site)
 (#not-kind? @site "anonymous_function" "arrow_function" "assignment_expression")
 (#not-match? @_target "&")
 (#set! fault value)
 (#before! " \\SequantProbe::value({id}, (") (#after! "))"))

([(match_conditional_expression return_expression: (_) @site)
  (match_default_expression return_expression: (_) @site)
  (case_statement value: [(integer) (string) (encapsed_string)] @site)
  (argument [(binary_expression) (integer) (float) (string) (encapsed_string) (boolean)] @site)
  (array_creation_expression
    (array_element_initializer
      [(binary_expression) (integer) (float) (string) (encapsed_string) (boolean)
       (function_call_expression) (member_call_expression) (scoped_call_expression)] @site .))]
 (#not-kind? @site "anonymous_function" "arrow_function" "throw_expression")
 (#set! fault value)
 (#before! " \\SequantProbe::value({id}, (") (#after! "))"))

([(expression_statement
    [(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
     (scoped_call_expression) (object_creation_expression) (augmented_assignment_expression)
     (update_expression) (binary_expression) (throw_expression) (error_suppression_expression)
     (print_intrinsic)])
  (echo_statement) (unset_statement) (break_statement) (continue_statement)] @site
 (#set! fault effect)
 (#before! " if (\\SequantProbe::skip({id})) {} else "))
((return_statement) @site
 (#match? @site "^return\\s*;$")
 (#set! fault effect)
 (#before! " if (\\SequantProbe::skip({id})) {} else "))
((throw_expression) @site
 (#not-parent? @site "expression_statement")
 (#set! fault effect)
 (#before! " (\\SequantProbe::skip({id}) ? null : (") (#after! "))"))

([(integer) (float)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "({on} + ") (#after! ")"))
([(string) (encapsed_string) (nowdoc)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "(") (#after! " . '{mark}')"))
((boolean) @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "({on:!}") (#after! ")"))
