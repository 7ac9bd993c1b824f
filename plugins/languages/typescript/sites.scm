(ambient_declaration) @untouched

([(public_field_definition value: (_) @site)
  (required_parameter value: (_) @site)]
 (#not-kind? @site "arrow_function" "function_expression" "class")
 (#set! fault value)
 (#before! " _sqv({id}, (") (#after! "))"))
