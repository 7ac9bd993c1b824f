; The helper's names differ for each file, as a package may have several with probes.
((package_clause) @once
 (#after! "; import (_sqos \"os\"; _sqreflect \"reflect\"; _sqstrconv \"strconv\"; _sqstrings \"strings\"; _sqsync \"sync\"; _sqatomic \"sync/atomic\"; _sqtime \"time\"; _squnsafe \"unsafe\")"))
((source_file) @once
 (#after! "\n{helper}"))

; The compiler must know these lengths.
[(array_type) (type_declaration)] @untouched

; ---- Conditions. The comparison makes a plain bool of any kind of bool. ----

([(if_statement condition: (_) @site)
  (expression_switch_statement !value (expression_case value: (expression_list (_) @site)))]
 (#not-kind? @site "true" "false" "comment")
 (#set! fault condition)
 (#before! " _sq{file}Flip({id}, (") (#after! ") == true)"))

; A loop is only ever ended early, so that it does not hang.
([(for_clause condition: (_) @site) (for_statement . (_) @site . (block))]
 (#not-kind? @site "for_clause" "range_clause" "true" "comment")
 (#set! fault condition)
 (#before! " _sq{file}While({id}, (") (#after! ") == true)"))

((for_statement (range_clause) @site body: (block "{" @_brace))
 (#set! fault condition)
 (#after! @_brace " if _sq{file}Skip({id}) { break }; "))

([(expression_switch_statement value: (_) (expression_case ":" @site))
  (type_case ":" @site)
  (default_case ":" @site)]
 (#set! fault condition)
 (#call! "case"))

([(expression_switch_statement value: (_) @site) (type_switch_statement value: (_) @site)]
 (#set! fault condition)
 (#call! "switch"))

; ---- Results and values ----

((return_statement) @site
 (#set! fault result)
 (#call! "result"))

([(short_var_declaration right: (_) @site)
  (var_spec value: (_) @site)
  (assignment_statement operator: "=" right: (_) @site)]
 (#not-match? @site "^func ?\\(.*\\}$|^nil$")
 (#set! fault value)
 (#call! "variables"))

((composite_literal
   type: [(type_identifier) (qualified_type) (generic_type)]
   body: (literal_value
     (keyed_element key: (literal_element (identifier)) value: (literal_element (_) @_value)) @site))
 (#not-kind? @_value "func_literal" "nil" "comment")
 (#set! fault value)
 (#call! "field"))

; ---- Effects ----

((return_statement (expression_list (_) @site .))
 (#not-kind? @site "nil")
 (#set! fault effect)
 (#call! "no-error"))

((expression_statement (call_expression function: (identifier) @_callee)) @site
 (#eq? @_callee "panic")
 (#set! fault effect)
 (#call! "panic"))

; What makes a map or a pointer is not skipped: that would leave nil.
([(expression_statement) (assignment_statement) (inc_statement) (dec_statement) (go_statement)
  (defer_statement) (break_statement) (continue_statement)] @site
 (#not-parent? @site "if_statement" "for_clause" "expression_switch_statement" "type_switch_statement")
 (#not-match? @site "^panic\\(|^[A-Za-z0-9_.]+ = (&|make\\(|new\\(|map\\[)")
 (#set! fault effect)
 (#before! "if !_sq{file}Skip({id}) { ") (#after! " }"))

([(block (send_statement) @site) (_ ":" (send_statement) @site)]
 (#set! fault effect)
 (#before! "if !_sq{file}Skip({id}) { ") (#after! " }"))

((return_statement) @site
 (#eq? @site "return")
 (#set! fault effect)
 (#before! "if !_sq{file}Skip({id}) { ") (#after! " }"))

([(return_statement) (goto_statement)] @site
 (#not-parent? @site "labeled_statement")
 (#set! fault none)
 (#before! "_sq{file}Skip({id}); "))

; ---- Constants. The text must tell their kind. ----

((const_spec value: (expression_list (_) @site))
 (#match? @site "^!|^(true|false)$|^[^\"`']*([=!<>]=|&&|\\|\\|)")
 (#set! fault constant)
 (#before! "(") (#after! ") != ({on} == 1)"))

((const_spec value: (expression_list (_) @site))
 (#contains? @site "interpreted_string_literal" "raw_string_literal")
 (#not-match? @site "^[^\"`]*(len\\(|[=!]=)")
 (#set! fault constant)
 (#before! "(") (#after! ") + \"{mark}\""))

; The most that a type holds can only go down.
((const_spec value: (expression_list (_) @site))
 (#match? @site "^(127|255|65535|0[xX][7fF][fF_]+|\\^.*|math\\.Max[A-Za-z0-9]+|.*<<.*- ?1)$")
 (#not-contains? @site "interpreted_string_literal" "raw_string_literal")
 (#set! fault constant)
 (#before! "(") (#after! ") - {on}"))

((const_spec value: (expression_list (_) @site))
 (#match? @site "(^|[^A-Za-z0-9_])([0-9']|iota|len\\()|[-*/%|&^]|^time\\.[A-Za-z]*(second|Second|Minute|Hour)$")
 (#not-kind? @site "comment" "interpreted_string_literal" "raw_string_literal")
 (#set! fault constant)
 (#before! "(") (#after! ") + {on}"))

; Rows of a table, and what a package's variables are made from, such as a regular expression.
([(literal_element [(interpreted_string_literal) (raw_string_literal)] @site)
  (argument_list [(interpreted_string_literal) (raw_string_literal)] @site)]
 (#not-inside? @site "block" "const_declaration")
 (#set! fault constant)
 (#after! " + \"{mark}\""))

([(literal_value (literal_element [(int_literal) (float_literal)] @site))
  (keyed_element value: (literal_element [(int_literal) (float_literal)] @site))
  (argument_list [(int_literal) (float_literal)] @site)]
 (#not-inside? @site "block" "const_declaration")
 (#not-match? @site "^(127|255|0[xX][7fF][fF_]+)$")
 (#set! fault constant)
 (#after! " + {on}"))
