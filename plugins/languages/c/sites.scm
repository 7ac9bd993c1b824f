; C++ uses this too. Every form is a macro of the helper that works in both languages.
([(translation_unit) (ERROR)] @once
 (#before! "{helper}"))

; ---- Where no probe may run ----

[(attribute_specifier) (attribute_declaration) (ms_declspec_modifier) (gnu_asm_expression)
 (sizeof_expression) (alignof_expression) (offsetof_expression) (alignas_qualifier)
 (generic_expression) (bitfield_clause) (subscript_designator) (subscript_range_designator)] @untouched
((preproc_def name: (_) @_name) @untouched (#match? @_name "^_[A-Z_]+_SOURCE$"))
(linkage_specification value: (_) @untouched)
(case_statement value: (_) @untouched)
(preproc_if condition: (_) @untouched)
(preproc_elif condition: (_) @untouched)
(init_declarator declarator: (function_declarator) value: (_) @untouched)
; A macro or an intrinsic may quote its arguments, paste them, or need them to be constant.
((call_expression function: (identifier) @_callee arguments: (_) @untouched)
 (#match? @_callee "^(_|va_|v[a-z]+q?_n_)" "^[A-Z0-9_]+$" "(?i)assert"))

((init_declarator) @compiled
 (#not-inside? @compiled "compound_statement")
 (#not-contains? @compiled "lambda_expression"))
((declaration [(storage_class_specifier) (type_qualifier)] @_word) @compiled
 (#match? @_word "^(static|constexpr|constinit|thread_local|_Thread_local|__thread)$")
 (#not-contains? @compiled "lambda_expression"))
((declaration (type_qualifier) declarator: (init_declarator declarator: (identifier) value: (_) @compiled))
 (#not-match? @compiled "(^|[^A-Za-z0-9_])[a-z_]"))
(init_declarator declarator: (array_declarator) value: [(string_literal) (concatenated_string)] @compiled)
(initializer_list [(string_literal) (concatenated_string)] @compiled)
(initializer_pair value: [(string_literal) (concatenated_string)] @compiled)
(array_declarator size: (_) @compiled)
(enumerator value: (_) @compiled)
; With a macro before its name, a class or a namespace reads as a function.
(function_definition
  declarator: (identifier)
  body: (compound_statement [(declaration) @compiled (expression_statement) @compiled
                             (labeled_statement [(declaration) (expression_statement)] @compiled)]))

; ---- What a function gives back ----

; These go by the text, since a macro before a function's type misleads the grammar.
((function_definition) @function.void
 (#match? @function.void
   "^([^(<]*[[:space:]])?(void|VOID)[[:space:]]+[^(*]*[(]"
   "^[A-Za-z_ ]*[A-Z][(]void[)][[:space:]]*[A-Za-z_]"))
((function_definition) @function.bool
 (#match? @function.bool
   "^([^(<]*[[:space:]])?[A-Za-z_]*([Bb]ool|BOOL)(ean|_t)?[[:space:]]+[^(*&]*[(]"
   "^[A-Za-z_ ]*[A-Z][(][A-Za-z_]*[Bb]ool[)][[:space:]]*[A-Za-z_]"
   "^[^(]*operator bool"))
((function_definition) @function.number
 (#match? @function.number
   "^([^(<]*[[:space:]:])?(u?int[0-9a-z_]*_t|s?size_t(ype)?|ptrdiff_t|int|long|short|char|unsigned|float|double)[[:space:]]+[^(*&]*[(]"
   "^[A-Za-z_ ]*[A-Z][(](unsigned |long )*(int|long|size_t|double)[)][[:space:]]*[A-Za-z_]"))
((function_definition) @function.pointer
 (#match? @function.pointer
   "^[^(]*[*][[:space:]]*[A-Za-z_][^(>]*[(]"
   "^[A-Za-z_ ]*[A-Z][(][^()]*[*] *[)][[:space:]]*[A-Za-z_]"))

((return_statement (_) @site)
 (#not-kind? @site "comment" "initializer_list")
 (#where! "function.bool" "!function.reference")
 (#set! fault result)
 (#before! " (SEQUANT_ON({id}) != ((") (#after! ") ? 1 : 0))"))

((return_statement [(null) (number_literal)] @site)
 (#match? @site "^(0|NULL|nullptr)$")
 (#where! "function.pointer")
 (#set! fault result)
 (#before! " SEQUANT_NULL({id}, ") (#after! ")"))

((return_statement (identifier) @site) @_statement
 (#where! "local" "!function.number" "!function.pointer" "!function.reference" "!function.exact")
 (#set! fault result)
 (#before! @_statement "{ SEQUANT_TOUCH({id}, {@site}); ") (#after! @_statement " }")
 (#before! " SEQUANT_LOCAL({id}, (") (#after! "))"))

; In C++ a 0 that has been through a probe is no longer a null pointer.
((return_statement (number_literal) @site)
 (#where! "function.number")
 (#set! fault result)
 (#before! " SEQUANT_VALUE({id}, (") (#after! "))"))
((return_statement (_) @site)
 (#not-kind? @site "comment" "initializer_list" "null" "lambda_expression" "this")
 (#not-match? @site "^[(]?(0|NULL|nullptr)[)]?$")
 (#where! "!function.void" "!function.reference" "!function.exact")
 (#set! fault result)
 (#before! " SEQUANT_VALUE({id}, (") (#after! "))"))

; ---- Conditions ----

([(if_statement condition: (_ (_) @site .)) (conditional_expression condition: (_) @site)]
 (#not-kind? @site "true" "false" "number_literal" "comment" "declaration")
 (#not-match? @site "^[!(]*[A-Z0-9_]+[)]*$" "setjmp|__builtin_constant_p|is_constant_evaluated")
 (#set! fault condition)
 (#before! " (SEQUANT_ON({id}) != ((") (#after! ") ? 1 : 0))"))

; A loop is only ended early. One that ran on would leave its bounds.
([(while_statement condition: (_ (_) @site .))
  (do_statement condition: (_ (_) @site .))
  (for_statement condition: (_) @site)]
 (#not-kind? @site "true" "false" "number_literal" "comment" "declaration")
 (#not-match? @site "^[A-Z0-9_]+$" "setjmp")
 (#set! fault condition)
 (#before! " ((") (#after! ") ? !SEQUANT_ON({id}) : (SEQUANT_PASS({id}) && 0))"))

; ---- Values ----

(parameter_declaration declarator: [(identifier) @local (pointer_declarator declarator: (identifier) @local)])
((declaration
   declarator: [(identifier) @local
                (pointer_declarator declarator: (identifier) @local)
                (init_declarator declarator: [(identifier) @local (pointer_declarator declarator: (identifier) @local)])])
 @_declaration
 (#not-match? @_declaration "^(static|extern|register|thread_local)"))

((declaration type: (_) @_type declarator: (init_declarator declarator: (identifier) @_name value: (_) @site))
 (#not-kind? @site "initializer_list" "argument_list" "null" "lambda_expression")
 (#not-match? @site "^0$" "^[A-Z0-9_]*(INIT|NULL|EMPTY)[A-Z0-9_]*([(]|$)" "^L?\"")
 (#not-match? @_type "reference|decltype|__auto_type|va_list")
 (#set! fault value)
 (#before! " SEQUANT_STORED({id}, {@_name}, (") (#after! "))"))
((declaration
   type: [(primitive_type) (sized_type_specifier)]
   declarator: (init_declarator declarator: (identifier) @_name value: (number_literal) @site))
 (#set! fault value)
 (#before! " SEQUANT_STORED({id}, {@_name}, (") (#after! "))"))
((declaration
   type: (_) @_type
   declarator: (init_declarator declarator: (pointer_declarator declarator: (identifier) @_name) value: (_) @site))
 (#any-of? @_type "char" "auto")
 (#not-kind? @site "initializer_list" "argument_list" "null" "number_literal")
 (#set! fault value)
 (#before! " SEQUANT_STORED({id}, {@_name}, (") (#after! "))"))

((assignment_expression left: (_) @_target operator: "=" right: (_) @site)
 (#not-kind? @site "initializer_list" "null" "lambda_expression" "assignment_expression" "this")
 (#not-match? @site "^0$" "^[&]" "^[A-Z0-9_]*NULL")
 (#not-contains? @_target "comment")
 (#set! fault value)
 (#before! " SEQUANT_STORED({id}, ({@_target}), (") (#after! "))"))

; An object cannot be altered, but what it is made from can.
[(return_statement) (init_declarator) (assignment_expression)] @made
([(argument_list [(number_literal) (char_literal) (true) (false) (binary_expression) (string_literal)] @site)
  (initializer_list [(number_literal) (true) (false) (binary_expression) (call_expression)] @site)
  (initializer_pair value: [(number_literal) (true) (false) (binary_expression) (call_expression)] @site)]
 (#not-match? @site "^0$" "^\".*[%{]" "^[A-Z0-9_]+[(]" "sizeof")
 (#where! "made" "!function.number" "!function.bool")
 (#set! fault value)
 (#before! " SEQUANT_VALUE({id}, (") (#after! "))"))
([(initializer_list (field_expression) @site) (initializer_pair value: (field_expression) @site)]
 (#where! "made" "!function.number" "!function.bool")
 (#set! fault value)
 (#before! " SEQUANT_SAME({id}, (") (#after! "))"))
([(argument_list (identifier) @site) (initializer_list (identifier) @site) (initializer_pair value: (identifier) @site)]
 (#inside? @site "return_statement" "throw_statement" "initializer_list" "new_expression"
   "field_initializer" "!compound_statement")
 (#where! "local" "!function.number" "!function.bool" "!moved")
 (#set! fault value)
 (#before! " SEQUANT_SAME({id}, (") (#after! "))"))

; ---- Effects ----

; The last statement of ({ ... }) is its value.
(parenthesized_expression (compound_statement (expression_statement) @untouched .))

((expression_statement (call_expression function: (_) @_callee)) @site
 (#not-match? @_callee "^(va_|_Pragma|_*[Ss]tatic_assert|pthread_cleanup_)"
   "^[A-Z0-9_]*(DECL|DEFINE|PUSH|POP|BEGIN|END|UNUSED|PRAGMA|STATIC|FALL|SCOPE|GUARD|LOCK|TRACE)[A-Z0-9_]*$")
 (#inside? @site "compound_statement")
 (#where! "!declaring")
 (#set! fault effect)
 (#before! "if (SEQUANT_ON({id})) {} else "))

; Skipping the assignment of something new would leave a null pointer.
((expression_statement (assignment_expression right: (_) @_value)) @site
 (#not-match? @_value "(?i)^[^,]*(alloc|dup|new|create|make|open)[a-z_0-9]*[ (<]" "^\"")
 (#inside? @site "compound_statement")
 (#set! fault effect)
 (#before! "if (SEQUANT_ON({id})) {} else "))

([(expression_statement [(update_expression) (comma_expression) (binary_expression operator: ["<<" ">>" "&&" "||"])
                        (cast_expression value: (call_expression))])
  (break_statement) (continue_statement) (goto_statement)] @site
 (#inside? @site "compound_statement")
 (#not-match? @site "^[A-Za-z_:]+<[^<]")
 (#set! fault effect)
 (#before! "if (SEQUANT_ON({id})) {} else "))

((return_statement) @site
 (#match? @site "^return[[:space:]]*;")
 (#set! fault effect)
 (#before! "if (SEQUANT_ON({id})) {} else "))
((return_statement (call_expression) @site)
 (#where! "function.void")
 (#set! fault effect)
 (#before! " SEQUANT_ON({id}) ? (void)0 : (void)"))

; ---- Where nothing else fits ----

([(return_statement) (expression_statement [(call_expression) (assignment_expression)])] @site
 (#parent? @site "compound_statement")
 (#not-match? @site "^return[^;]*[A-Za-z1-9]" "^[A-Z0-9_]*FALL")
 (#set! fault none)
 (#before! "(void)SEQUANT_ON({id}); "))
([(return_statement (_) @site)
  (init_declarator declarator: [(identifier) (pointer_declarator)] value: (_) @site)]
 (#kind? @site "call_expression" "field_expression" "cast_expression" "subscript_expression"
   "binary_expression" "pointer_expression" "new_expression" "this")
 (#not-match? @site "^[A-Z0-9_]+[(]")
 (#where! "!function.exact")
 (#set! fault none)
 (#before! " ((void)SEQUANT_ON({id}), ") (#after! ")"))

; ---- Constants: the text is as it was until one is selected ----

((preproc_def value: (_) @site)
 (#match? @site "^[(]*1[uUlL]*[)]*[[:space:]]*(//.*)?$" "^(true|false)[[:space:]]*(//.*)?$")
 (#set! fault constant)
 (#before! "{on:!}"))
((preproc_def value: (_) @site)
 (#match? @site "^[-~( ]*([0-9.']|[A-Z_][A-Z0-9_]* *([-+*/|&]|<<) *[(A-Z0-9]|sizeof)" "^[(][(][a-z0-9_ ]+[)] *[-(0-9]")
 (#set! fault constant)
 (#before! "{on:1+}"))
((preproc_def value: (_) @site)
 (#match? @site "^\"")
 (#set! fault constant)
 (#before! "{on:\"x\"}"))
((preproc_function_def value: (_) @site)
 (#match? @site "^[(][^?;{]*([=!<>]=|[^-<>][<>][^<>]|&&|[|][|])[^?;{]*$")
 (#set! fault constant)
 (#before! "{on:!}"))
((preproc_function_def value: (_) @site)
 (#match? @site "^[(][^;{]*[) A-Za-z0-9_]([-+*/%|&^?]|<<|>>)[( A-Za-z0-9_][^;{]*$")
 (#not-match? @site "void|[^=!<>]=[^=]")
 (#set! fault constant)
 (#before! "{on:1+}"))

((enumerator value: (_) @site)
 (#set! fault constant)
 (#before! "{on:1+}"))
; In a table, 0 may be a null pointer or mark the end.
([(number_literal) (char_literal)] @site
 (#not-inside? @site "enumerator" "user_defined_literal")
 (#not-match? @site "^(0|1|'.0')$")
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:1+}"))
([(number_literal) (true) (false)] @site
 (#match? @site "^(0|1|true|false|TRUE|FALSE)$")
 (#not-inside? @site "enumerator" "user_defined_literal" "array_declarator")
 (#where! "compiled" "!table_end")
 (#set! fault constant)
 (#before! "{on:!}"))
((initializer_list . (number_literal) @table_end) (#eq? @table_end "0"))
([(string_literal) (concatenated_string)] @site
 (#not-parent? @site "concatenated_string")
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:\"x\"}"))
