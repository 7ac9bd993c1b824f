; The helper is a class of its own at the end. Probes hide from the compiler what is not null, and
; many projects make such warnings errors.
((compilation_unit) @once
 (#before! "#pragma warning disable\n#line 1\n") (#after! "\n{helper}"))

; ---- Where no probe may run ----

[(attribute_list) (global_attribute) (constant_pattern) (relational_pattern) (goto_statement)] @untouched
(fixed_statement (variable_declaration) @untouched)
(preproc_if condition: (_) @untouched)
(preproc_elif condition: (_) @untouched)
; These may become expression trees, which a library such as Entity Framework translates.
(query_expression) @untouched
((lambda_expression body: (_) @untouched) (#not-kind? @untouched "block"))
((expression_statement) @untouched (#match? @untouched "^(Debug|Contract)\\."))

([(field_declaration (modifier) @_modifier (variable_declaration) @compiled)
  (local_declaration_statement (modifier) @_modifier (variable_declaration) @compiled)]
 (#eq? @_modifier "const"))
[(enum_member_declaration) (parameter)] @compiled

; ---- What a function gives back ----

([(return_statement (_) @site) (yield_statement (_) @site) (arrow_expression_clause (_) @site)
  (switch_expression_arm "=>" (_) @site)]
 (#not-kind? @site "comment" "throw_expression" "ref_expression" "lambda_expression" "anonymous_method_expression"
   "preproc_if")
 (#not-eq? @site "this")
 (#set! fault result)
 (#call! "result"))

; ---- Conditions ----

; The compiler must see how a condition binds a name or assigns one.
([(if_statement condition: (_) @site) (conditional_expression condition: (_) @site) (when_clause (_) @site)]
 (#not-kind? @site "boolean_literal" "comment")
 (#not-contains? @site "declaration_pattern" "var_pattern" "recursive_pattern" "list_pattern")
 (#not-match? @site "(&&|[|][|]|[?]).*([^=!<>]=[^=>]|\\bout )")
 (#set! fault condition)
 (#before! " Sequant{file}.Flip({id}, ") (#after! ")"))
([(while_statement condition: (_) @site) (do_statement condition: (_) @site) (for_statement condition: (_) @site)]
 (#not-kind? @site "boolean_literal")
 (#not-contains? @site "declaration_pattern" "var_pattern" "recursive_pattern" "list_pattern")
 (#not-match? @site "(&&|[|][|]|[?]).*([^=!<>]=[^=>]|\\bout )")
 (#set! fault condition)
 (#before! " Sequant{file}.Loop({id}, ") (#after! ")"))
((is_pattern_expression pattern: (negated_pattern) @_pattern) @site
 (#contains? @_pattern "declaration_pattern" "var_pattern" "recursive_pattern" "list_pattern")
 (#set! fault condition)
 (#before! "(") (#after! " || Sequant{file}.Probe({id}))"))
((is_pattern_expression pattern: (_) @_pattern) @site
 (#not-kind? @_pattern "negated_pattern")
 (#contains? @_pattern "declaration_pattern" "var_pattern" "recursive_pattern" "list_pattern")
 (#set! fault condition)
 (#before! "(") (#after! " && !Sequant{file}.Probe({id}))"))
; A condition that cannot be flipped whole is flipped in its parts.
((binary_expression operator: ["&&" "||"]) @binding
 (#match? @binding "\\bout " "\\bis "))
([(binary_expression left: (_) @site operator: ["&&" "||"]) (binary_expression operator: ["&&" "||"] right: (_) @site)]
 (#not-contains? @site "is_pattern_expression" "assignment_expression")
 (#not-match? @site "&&|[|][|]|[?]")
 (#where! "binding")
 (#set! fault condition)
 (#before! " Sequant{file}.Flip({id}, ") (#after! ")"))

; ---- Values ----

([(variable_declarator name: (_) "=" (_) @site) (property_declaration accessors: (_) value: (_) @site)
  (foreach_statement right: (_) @site)]
 (#not-kind? @site "comment" "initializer_expression" "null_literal" "default_expression" "ref_expression"
   "lambda_expression" "anonymous_method_expression" "preproc_if")
 (#not-contains? @site "stackalloc_expression")
 (#not-eq? @site "this")
 (#set! fault value)
 (#call! "value"))

; Only a constant becomes a byte, an unsigned number or an enum by itself.
((assignment_expression operator: "=" right: (integer_literal) @site)
 (#match? @site "^[1-9][0-9]?$")
 (#set! fault value)
 (#before! " (Sequant{file}.Probe({id}) ? (byte) ({@site} + 1) : (byte) ") (#after! ")"))
((assignment_expression left: (_) @_target operator: "=" right: (_) @site)
 (#not-kind? @site "initializer_expression" "assignment_expression" "integer_literal" "prefix_unary_expression")
 (#not-kind? @_target "tuple_expression")
 (#not-eq? @site "this")
 (#set! fault value)
 (#call! "value"))

; What an object is made from, for one that cannot be copied.
([(object_creation_expression arguments: (_ (argument (_) @site .)))
  (constructor_initializer (argument_list (argument (_) @site .)))]
 (#kind? @site "string_literal" "boolean_literal" "real_literal" "character_literal")
 (#set! fault value)
 (#call! "value"))

; ---- Effects ----

((expression_statement
   [(invocation_expression) (await_expression) (object_creation_expression) (postfix_unary_expression)
    (prefix_unary_expression)]) @site
 (#not-match? @site "\\bout ")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.Probe({id})) ") (#after! " }"))
((expression_statement (assignment_expression operator: _ @_operator)) @site
 (#not-any-of? @_operator "=" "??=")
 (#not-match? @site "\\bout ")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.Probe({id})) ") (#after! " }"))

; A local or an `out` parameter must be seen to be assigned. To skip something new would leave a null.
[(method_declaration) (accessor_declaration)] @function.method
[(parameter name: (_) @local) (variable_declarator name: (_) @local) (declaration_expression name: (_) @local)
 (declaration_pattern name: (_) @local)]
((expression_statement (assignment_expression left: (_) @site operator: "=" right: (_) @_value)) @_statement
 (#not-kind? @site "tuple_expression" "declaration_expression")
 (#not-kind? @_value "object_creation_expression" "implicit_object_creation_expression" "array_creation_expression"
   "assignment_expression")
 (#not-match? @_value "\\bout ")
 (#where! "function.method" "!local")
 (#set! fault effect)
 (#before! @_statement "{ if (!Sequant{file}.Probe({id})) ") (#after! @_statement " }"))

; A body that is one expression and gives nothing back becomes that of a local function.
([(method_declaration returns: (_) @_kind parameters: (_) @_parameters body: (arrow_expression_clause) @site)
  (accessor_declaration name: _ @_kind body: (arrow_expression_clause) @site)] @_function
 (#any-of? @_kind "void" "set")
 (#not-match? @_parameters "\\b(ref|out|in) " "Span<")
 (#not-match? @site "\\b(await|throw) ")
 (#not-inside? @site "struct_declaration")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.Probe({id})) Sequant{id}(); void Sequant{id}() ")
 (#after! @_function " /* {id} */ }"))

; Only under an `if` with no `else` can control go on where it did not.
((if_statement
   condition: (_) @_condition
   consequence: [(throw_statement) @site (break_statement) @site (continue_statement) @site (return_statement) @site
                 (block [(throw_statement) (break_statement) (continue_statement) (return_statement)] @site)]
   !alternative)
 (#not-match? @site "^return[[:space:]]*[^;[:space:]]")
 (#not-match? @_condition "\\bis " "\\bout " "[^=!<>]=[^=>]")
 (#set! fault effect)
 (#before! "{ if (!Sequant{file}.Probe({id})) ") (#after! " }"))

; ---- Where nothing else fits ----

([(throw_statement) (break_statement) (continue_statement) (return_statement) (expression_statement)] @site
 (#not-match? @site "^return[[:space:]]+([^t]|t[^h]|this[.])" "^[^(]*[^=!<>]= *[^0-9n -]" "\\bout (var|[A-Za-z<>?.]+) [A-Za-z_]"
   "^(var *)?\\(")
 (#set! fault none)
 (#before! "{ Sequant{file}.Probe({id}); ") (#after! " }"))

; ---- Constants: the text is as it was until one is selected ----

((boolean_literal) @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:!}"))
([(string_literal) (verbatim_string_literal) (raw_string_literal)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:\"x\"+}"))
([(integer_literal) (real_literal)] @site
 (#where! "compiled")
 (#set! fault constant)
 (#before! "{on:(1+}") (#after! "{on:)}"))
