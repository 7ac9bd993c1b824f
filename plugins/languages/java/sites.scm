; The helper is a class of its own at the end, where it moves no line.
((program) @once
 (#after! "{helper}"))

; ---- Where no probe may run ----

[(annotation) (annotation_type_element_declaration) (switch_label) (assert_statement)] @untouched

; These may be constants, which `case` and annotations need.
([(field_declaration (modifiers "final") type: (_) @_type declarator: (_ value: (_) @compiled))
  (constant_declaration type: (_) @_type declarator: (_ value: (_) @compiled))]
 (#match? @_type "^([a-z]+|(java\\.lang\\.)?String)$")
 (#not-contains? @compiled "method_invocation" "object_creation_expression" "array_access"))
((local_variable_declaration (modifiers "final") type: (_) @_type declarator: (_ value: (_) @compiled))
 (#match? @_type "^([a-z]+|String)$")
 (#match? @compiled "^\"[^\"]*\"$" "^([^A-Za-z_]|[0-9A-Z][A-Za-z_0-9]*|true|false)*$")
 (#not-contains? @compiled "method_invocation" "array_access"))
; A table with a call in each cell may outgrow a method.
((array_initializer (_) @compiled)
 (#not-contains? @compiled "method_invocation" "object_creation_expression" "identifier" "lambda_expression"))

; ---- What a method gives back ----

(method_declaration) @function.method
(method_declaration type: (void_type)) @function.void
(method_declaration type: (boolean_type)) @function.boolean
(method_declaration type: [(integral_type) (floating_point_type)]) @function.number
((method_declaration type: (_) @_type) @function.small
 (#any-of? @_type "byte" "short" "Byte" "Short"))
((method_declaration type: (_) @_type) @function.char
 (#any-of? @_type "char" "Character"))
((method_declaration type: (_) @_type) @function.string
 (#any-of? @_type "String" "CharSequence" "Object"))

((return_statement (null_literal) @site)
 (#where! "function.string")
 (#set! fault result)
 (#before! " (Sequant{file}.probe({id}) ? \"x\" : ") (#after! ")"))

; Only a constant narrows by itself.
((return_statement (_) @site)
 (#match? @site "^-?[0-9][0-9A-Fa-fx_]*$")
 (#where! "function.small")
 (#set! fault result)
 (#before! " (Sequant{file}.probe({id}) ? (byte) ({@site} + 1) : ") (#after! ")"))
((return_statement (_) @site)
 (#match? @site "^[0-9][0-9A-Fa-fx_]*$")
 (#where! "function.char")
 (#set! fault result)
 (#before! " (char) Sequant{file}.result({id}, ") (#after! ")"))

([(return_statement (_) @site) (yield_statement (_) @site)]
 (#not-kind? @site "null_literal" "this" "switch_expression" "line_comment" "block_comment")
 (#where! "!targeted")
 (#set! fault result)
 (#before! " Sequant{file}.result({id}, ") (#after! ")"))

; A call in a lambda may give nothing back.
((lambda_expression body: (_) @site)
 (#not-kind? @site "block" "method_invocation" "object_creation_expression" "assignment_expression"
   "update_expression" "null_literal" "switch_expression")
 (#where! "!targeted")
 (#set! fault result)
 (#before! " Sequant{file}.result({id}, ") (#after! ")"))

((switch_expression) @switch_value
 (#not-parent? @switch_value "block" "constructor_body" "switch_block_statement_group" "labeled_statement"
   "expression_statement" "if_statement" "for_statement" "enhanced_for_statement" "while_statement"))
((switch_expression body: (_ (switch_rule (expression_statement (_) @site) @arm))) @_switch
 (#not-parent? @_switch "block" "constructor_body" "switch_block_statement_group" "labeled_statement"
   "expression_statement" "if_statement" "for_statement" "enhanced_for_statement" "while_statement")
 (#not-kind? @site "null_literal" "switch_expression" "line_comment" "block_comment")
 (#where! "!targeted")
 (#set! fault result)
 (#before! " Sequant{file}.result({id}, ") (#after! ")"))

; What takes its type from where it stands cannot be handed to the helper. Only its start is
; marked, so that sites further in are kept.
(lambda_expression parameters: (_) @targeted)
(method_reference . (_) @targeted)
(ternary_expression condition: (_) @targeted consequence: [(lambda_expression) (method_reference)])
(ternary_expression condition: (_) @targeted alternative: [(lambda_expression) (method_reference)])
(array_initializer "{" @targeted)

; ---- Conditions ----

; The compiler must see how a condition binds a name or assigns one.
([(if_statement condition: (_ (_) @site)) (ternary_expression condition: (_) @site)]
 (#not-kind? @site "true" "false" "line_comment" "block_comment")
 (#not-match? @site "^!?[A-Z0-9_]+$" "instanceof +(final +)?[][A-Za-z0-9_.]+(<.*>)?( +[A-Za-z_]|[(])"
   "(&&|[|][|]).*[^=!<>]=[^=]")
 (#set! fault condition)
 (#before! " Sequant{file}.flip({id}, ") (#after! ")"))
([(while_statement condition: (_ (_) @site)) (do_statement condition: (_ (_) @site)) (for_statement condition: (_) @site)]
 (#not-kind? @site "true" "false" "line_comment" "block_comment")
 (#not-match? @site "^!?[A-Z0-9_]+$" "instanceof +(final +)?[][A-Za-z0-9_.]+(<.*>)?( +[A-Za-z_]|[(])"
   "(&&|[|][|]).*[^=!<>]=[^=]")
 (#set! fault condition)
 (#before! " Sequant{file}.loop({id}, ") (#after! ")"))
([(instanceof_expression name: (_)) (instanceof_expression pattern: (_))] @site
 (#set! fault condition)
 (#before! "(") (#after! " && !Sequant{file}.probe({id}))"))
((binary_expression left: (_) @_left operator: ["&&" "||"] right: (_) @site)
 (#match? @_left "instanceof +(final +)?[][A-Za-z0-9_.]+(<.*>)?( +[A-Za-z_]|[(])")
 (#not-contains? @site "instanceof_expression" "assignment_expression")
 (#set! fault condition)
 (#before! " Sequant{file}.flip({id}, ") (#after! ")"))

; ---- Values ----

((_ type: (_) @_type declarator: (variable_declarator value: (_) @site))
 (#any-of? @_type "byte" "short" "char")
 (#match? @site "^(-?[0-9][0-9A-Fa-fx_]*|[A-Z_]+)$")
 (#set! fault value)
 (#before! " ({@_type}) Sequant{file}.value({id}, 0 + ") (#after! ")"))

([(variable_declarator value: (_) @site) (enhanced_for_statement value: (_) @site)]
 (#not-kind? @site "null_literal" "this" "switch_expression")
 (#where! "!targeted")
 (#set! fault value)
 (#before! " Sequant{file}.value({id}, ") (#after! ")"))

; An array may be one of bytes, which takes a number only as a constant.
((assignment_expression left: (array_access) right: (_) @narrowed)
 (#match? @narrowed "^(-?[0-9]|'|[A-Z_]+$)"))
((assignment_expression operator: "=" right: (_) @site)
 (#not-kind? @site "null_literal" "this" "switch_expression" "assignment_expression")
 (#where! "!targeted" "!narrowed")
 (#set! fault value)
 (#before! " Sequant{file}.value({id}, ") (#after! ")"))

((assignment_expression operator: "=" right: [(decimal_integer_literal) (hex_integer_literal)] @site)
 (#where! "!narrowed")
 (#set! fault value)
 (#before! " (Sequant{file}.probe({id}) ? (byte) ({@site} + 1) : ") (#after! ")"))

; What an object is made from, for one that cannot be copied.
([(object_creation_expression arguments: (_ (_) @site))
  (explicit_constructor_invocation arguments: (_ (_) @site))
  (enum_constant arguments: (_ (_) @site))]
 (#kind? @site "identifier" "field_access" "binary_expression" "string_literal" "character_literal"
   "decimal_integer_literal" "hex_integer_literal" "decimal_floating_point_literal" "true" "false"
   "unary_expression")
 (#set! fault value)
 (#before! " Sequant{file}.value({id}, ") (#after! ")"))
((method_invocation arguments: (_ (_) @site))
 (#kind? @site "binary_expression" "string_literal" "character_literal" "decimal_integer_literal"
   "decimal_floating_point_literal" "true" "false")
 (#inside? @site "return_statement" "throw_statement" "variable_declarator" "lambda_expression" "!block")
 (#where! "!function.number" "!function.boolean")
 (#set! fault value)
 (#before! " Sequant{file}.value({id}, ") (#after! ")"))

; ---- Effects ----

((expression_statement [(method_invocation) (object_creation_expression) (update_expression)]) @site
 (#where! "!arm")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.probe({id})) ") (#after! " }"))
((expression_statement (assignment_expression operator: _ @_operator)) @site
 (#not-eq? @_operator "=")
 (#where! "!arm")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.probe({id})) ") (#after! " }"))

; A local or a final field must be seen to be assigned. To skip something new would leave a null.
(formal_parameter name: (_) @local)
(local_variable_declaration declarator: (_ name: (_) @local))
((expression_statement (assignment_expression left: (_) @site operator: "=" right: (_) @_value)) @_statement
 (#not-kind? @_value "object_creation_expression" "array_creation_expression" "assignment_expression")
 (#where! "function.method" "!local" "!arm")
 (#set! fault effect)
 (#before! @_statement "{ if (!Sequant{file}.probe({id})) ") (#after! @_statement " }"))

; The code after a throw may count on it, so the method returns instead.
((throw_statement) @site
 (#where! "function.void" "!switch_value")
 (#set! fault effect)
 (#before! "{ if (Sequant{file}.probe({id})) return; ") (#after! " }"))
((throw_statement) @site
 (#where! "function.boolean" "!switch_value")
 (#set! fault effect)
 (#before! "{ if (Sequant{file}.probe({id})) return false; ") (#after! " }"))
((throw_statement) @site
 (#where! "function.number" "!switch_value")
 (#set! fault effect)
 (#before! "{ if (Sequant{file}.probe({id})) return 0; ") (#after! " }"))
((throw_statement) @site
 (#where! "function.method" "!function.void" "!function.boolean" "!function.number" "!switch_value")
 (#set! fault effect)
 (#before! "{ if (Sequant{file}.probe({id})) return null; ") (#after! " }"))

; Only under an `if` with no `else` can control go on where it did not.
((if_statement
   condition: (_) @_condition
   consequence: [(throw_statement) @site (break_statement) @site (continue_statement) @site (return_statement) @site
                 (block [(throw_statement) (break_statement) (continue_statement) (return_statement)] @site)]
   !alternative)
 (#not-match? @site "^return[[:space:]]*[^;[:space:]]")
 (#not-match? @_condition "instanceof" "[^=!<>]=[^=]")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.probe({id})) ") (#after! " }"))

; ---- Where nothing else fits ----

([(return_statement) (throw_statement) (break_statement) (continue_statement) (expression_statement)] @site
 (#not-match? @site "^return[[:space:]]+([^nt]|n[^u]|t[^h]|this[.])" "^[^(]*[^=!<>]= *([^n ]|n[^u])")
 (#where! "!arm")
 (#set! fault none)
 (#before! "{ Sequant{file}.probe({id}); ") (#after! " }"))

; ---- Constants: the text is as it was until one is selected ----

([(true) (false)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:!}"))
((string_literal) @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:\"x\"+}"))
([(decimal_integer_literal) (hex_integer_literal) (octal_integer_literal) (binary_integer_literal)
  (decimal_floating_point_literal) (character_literal)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:(1+}") (#after! "{on:)}"))
