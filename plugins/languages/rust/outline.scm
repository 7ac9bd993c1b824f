[(line_comment) (block_comment)] @comment
[(string_literal) (raw_string_literal) (char_literal)] @string
[(integer_literal) (float_literal)] @number

[(use_declaration) (extern_crate_declaration)] @import
(mod_item !body) @import

(function_item name: (_) @name) @function
(closure_expression) @function

((attribute_item (attribute) @_mark) @test . [(attribute_item) (line_comment)]* . (function_item name: (_) @name) @test
 (#match? @_mark "^([a-z_]+::)?(test|rstest|test_case|quickcheck|wasm_bindgen_test)($|\\()"))
((attribute_item (attribute) @_mark) @tests . [(attribute_item) (line_comment)]* . (_) @tests
 (#match? @_mark "^cfg\\((all\\()?test[,)]"))

((macro_invocation macro: (_) @_macro) @assertion
 (#match? @_macro "assert"))
((attribute_item (attribute) @_mark) @assertion
 (#match? @_mark "^should_panic"))

((macro_invocation macro: (_) @_macro (token_tree) @_claim) @weak
 (#match? @_macro "assert$")
 (#match? @_claim "\\.is_(some|ok)\\(\\)[[:space:]]*(,|\\)$)" "^\\(!.*\\.is_(none|err|empty)\\(\\)[[:space:]]*(,|\\)$)"
                  "^\\(matches!\\(.*, (Some|Ok)\\(_\\)\\)" "^\\(true\\)$")
 (#not-match? @_claim "=="))
((macro_invocation macro: (_) @_macro (token_tree) @_claim) @weak
 (#match? @_macro "assert_ne$")
 (#match? @_claim ", None[,)]"))

[(return_expression) (continue_expression) (break_expression)] @exit
(if_expression condition: (_) @terms) @guard
(while_expression condition: (_) @terms) @guard
(for_expression value: (_) @terms) @guard
[(else_clause) (match_arm) (closure_expression)] @guard

(binary_expression left: (_) @compared operator: ["==" "!=" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="] right: (_) @compared)
(match_pattern . (_) @compared)
(let_condition pattern: (_) @compared)
((macro_invocation macro: (_) @_macro (token_tree) @compared) (#eq? @_macro "matches"))
((call_expression function: (field_expression field: (_) @_callee) arguments: (arguments (_) @compared))
 (#any-of? @_callee "eq" "ne" "eq_ignore_ascii_case" "starts_with" "ends_with" "contains"))
((call_expression function: (field_expression value: (_) @compared field: (_) @_callee))
 (#any-of? @_callee "eq" "contains"))
(const_item name: (_) @name value: (_) @bound)
(static_item name: (_) @name value: (_) @bound)
(let_declaration pattern: (identifier) @name value: (_) @bound)
