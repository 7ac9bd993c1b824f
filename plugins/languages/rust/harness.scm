(function_item name: (_) @binding) @declaration
(const_item name: (_) @binding) @declaration
(static_item name: (_) @binding) @declaration
(struct_item name: (_) @binding) @declaration
(enum_item name: (_) @binding) @declaration
(type_item name: (_) @binding) @declaration
(mod_item name: (_) @binding) @declaration
(macro_definition name: (_) @binding) @declaration
(use_declaration
  argument: [(identifier) @binding
             (scoped_identifier name: (_) @binding)
             (use_as_clause alias: (_) @binding)
             (scoped_use_list list: (use_list (_) @binding))]) @declaration
((mod_item body: (_) @group) (#not-inside? @group "function_item"))

[(attribute_item) (line_comment outer: (_)) (block_comment outer: (_))] @attached
[(line_comment doc: (_)) (block_comment doc: (_))] @docs
((attribute_item (attribute) @_mark) @inline
 (#match? @_mark "^([a-z_]+::)*(test|rstest|test_case|bench|quickcheck)($|\\()"
                 "^cfg\\((test\\)|all\\((test,|.*, *test\\)\\)$))")
 (#not-match? @_mark "not\\(test"))

((scoped_identifier) @reaches (#match? @reaches "process::exit$"))

((macro_definition name: (_) @replaces) (#any-of? @replaces "assert" "assert_eq" "assert_ne"))

((macro_invocation macro: (_) @_macro (token_tree) @senses)
 (#eq? @_macro "cfg") (#match? @senses "^\\((not\\()?test\\)"))
((attribute) @senses (#match? @senses "^cfg\\(not\\(test\\)"))
