; The helper goes on the line of the first statement, so that every line keeps its number.
((program (_) @once)
 (#not-kind? @once "comment")
 (#before! "::Kernel.eval({helper-string}, ::TOPLEVEL_BINDING) unless defined?(::SequantProbe); "))

; Tools read these from the text, or they are never evaluated.
(interpolation) @untouched
((unary operator: _ @_operator operand: (_) @untouched) (#eq? @_operator "defined?"))
((assignment left: (constant) @_name) @untouched (#any-of? @_name "VERSION" "RELEASE"))
((call !receiver method: (_) @_method) @untouched (#eq? @_method "sig"))

; To skip one of these shows that a name exists, and no more.
((call !receiver method: (_) @_method) @declares
 (#match? @_method "^(attr(_[a-z]+)?|include|extend|prepend|using|refine|alias_method|define_method|def_delegators?|delegate)$"
                   "^(private|protected|public|module_function)(_class_method|_constant)?$")
 (#not-inside? @declares "method" "singleton_method"))

[(method_parameters (identifier) @local) (block_parameters (identifier) @local)
 (lambda_parameters (identifier) @local) (destructured_parameter (identifier) @local)
 (optional_parameter name: (_) @local) (keyword_parameter name: (_) @local)
 (splat_parameter name: (_) @local) (hash_splat_parameter name: (_) @local)
 (block_parameter name: (_) @local) (exception_variable (identifier) @local)
 (assignment left: (identifier) @local) (operator_assignment left: (identifier) @local)
 (left_assignment_list (identifier) @local)]

; A range or a pattern means something else when it is a condition.
([(if condition: (_) @site) (unless condition: (_) @site) (elsif condition: (_) @site)
  (while condition: (_) @site) (until condition: (_) @site) (conditional condition: (_) @site)
  (if_modifier condition: (_) @site) (unless_modifier condition: (_) @site)
  (while_modifier condition: (_) @site) (until_modifier condition: (_) @site)
  (if_guard condition: (_) @site) (unless_guard condition: (_) @site)]
 (#not-kind? @site "true" "false" "nil" "integer" "regex")
 (#not-match? @site "__FILE__" "^[^][]*\\.\\.")
 (#set! fault condition)
 (#before! " ::SequantProbe.condition({id}, (") (#after! "))"))

((call !receiver method: (_) @_method) @site
 (#any-of? @_method "raise" "fail" "throw" "abort")
 (#set! fault effect)
 (#before! " (::SequantProbe.skip({id}) ? nil : (") (#after! "))"))
([(return) (break) (next)] @site
 (#any-of? @site "return" "break" "next")
 (#set! fault effect)
 (#before! " (::SequantProbe.skip({id}) ? nil : (") (#after! "))"))

([(return (argument_list (_) @site)) (method body: (_) @site) (singleton_method body: (_) @site)]
 (#not-kind? @site "body_statement" "comment" "pair" "splat_argument" "hash_splat_argument" "heredoc_body"
                   "lambda" "if" "unless" "case" "case_match" "begin")
 (#set! fault result)
 (#before! " ::SequantProbe.value({id}, (") (#after! "))"))

; ---- Statements: each form fits only where the value goes that way ----

; A bare name that is no variable is a call.
((identifier) @site
 (#parent? @site "body_statement" "block_body" "then" "else" "begin" "do" "ensure")
 (#not-any-of? @site "private" "protected" "public" "module_function" "it" "_1" "_2")
 (#where! "!local")
 (#set! fault effect) (#call! "effect"))
([(if_modifier body: (identifier) @site) (unless_modifier body: (identifier) @site)]
 (#where! "!local")
 (#set! fault effect) (#call! "effect"))

([(body_statement (_) @site) (block_body (_) @site) (then (_) @site) (else (_) @site) (begin (_) @site)
  (if_modifier body: (_) @site) (unless_modifier body: (_) @site)]
 (#kind? @site "call" "binary" "unary" "conditional" "element_reference" "yield" "identifier" "constant"
               "scope_resolution" "instance_variable" "class_variable" "global_variable" "parenthesized_statements"
               "string" "chained_string" "heredoc_beginning" "simple_symbol" "delimited_symbol" "regex" "subshell"
               "integer" "float" "rational" "true" "false" "nil" "array" "string_array" "symbol_array" "hash"
               "range" "test_pattern" "rescue_modifier")
 (#not-match? @site "^\\(\\s*(return|next|break)\\b" "^(puts|print|warn)\\b")
 (#where! "!declares")
 (#set! fault result) (#call! "result"))
([(body_statement (_) @site) (block_body (_) @site) (then (_) @site) (else (_) @site) (begin (_) @site)
  (if_modifier body: (_) @site) (unless_modifier body: (_) @site)]
 (#kind? @site "call" "binary" "unary" "conditional" "element_reference" "yield" "identifier" "constant"
               "scope_resolution" "instance_variable" "class_variable" "global_variable" "parenthesized_statements"
               "string" "chained_string" "heredoc_beginning" "simple_symbol" "delimited_symbol" "regex" "subshell"
               "integer" "float" "rational" "true" "false" "nil" "array" "string_array" "symbol_array" "hash"
               "range" "test_pattern" "rescue_modifier")
 (#not-match? @site "^\\(\\s*(return|next|break)\\b" "^(puts|print|warn)\\b")
 (#where! "!declares")
 (#set! fault value) (#call! "value"))

([(program (_) @site) (body_statement (_) @site) (block_body (_) @site) (then (_) @site) (else (_) @site)
  (begin (_) @site) (do (_) @site) (ensure (_) @site)
  (if_modifier body: (_) @site) (unless_modifier body: (_) @site)
  (while_modifier body: (_) @site) (until_modifier body: (_) @site)]
 (#kind? @site "call" "binary" "operator_assignment" "yield" "super" "rescue_modifier")
 (#where! "!declares")
 (#set! fault effect) (#call! "effect"))

([(call method: (_) @site) (binary operator: "<<" @site) (yield "yield" @site (argument_list))] @_statement
 (#parent? @_statement "body_statement" "block_body" "then" "else" "begin" "if_modifier" "unless_modifier")
 (#not-match? @site "\\?$" "^(raise|fail|throw|abort|puts|print|warn|new|to_[a-z]+|map|select|sum|size|length|join)$")
 (#where! "!declares" "!condition")
 (#set! fault effect) (#call! "last-effect"))
[(if_modifier condition: (_) @condition) (unless_modifier condition: (_) @condition)]

; ---- Values ----

([(assignment right: (_) @site) (operator_assignment right: (_) @site) (right_assignment_list (_) @site)
  (optional_parameter value: (_) @site) (keyword_parameter value: (_) @site) (pair value: (_) @site)
  (in (_) @site) (next (argument_list (_) @site)) (break (argument_list (_) @site))]
 (#not-kind? @site "assignment" "right_assignment_list" "splat_argument" "hash_splat_argument" "pair" "lambda"
                   "comment" "heredoc_body" "if" "unless" "case" "case_match" "begin")
 (#set! fault value)
 (#before! " ::SequantProbe.value({id}, (") (#after! "))"))

([(argument_list [(binary) (integer) (float) (string) (true) (false)] @site)
  (array [(integer) (float) (string) (simple_symbol)] @site)
  (pattern [(integer) (string) (simple_symbol) (regex)] @site)]
 (#set! fault value)
 (#before! " ::SequantProbe.value({id}, (") (#after! "))"))
