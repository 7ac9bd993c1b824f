; A build may check types or style, and probes pass neither.
((program (_) @once)
 (#not-kind? @once "comment" "hash_bang_line")
 (#before! "/* eslint-disable */\n// @ts-nocheck\n"))

; Compilers of components look for these calls in the text.
((variable_declarator value: (call_expression function: (_) @_callee)) @untouched
 (#match? @_callee "^(define[A-Z][a-z]+|withDefaults|\\$[a-z.]+)$"))
((expression_statement (call_expression function: (_) @_callee)) @untouched
 (#match? @_callee "^(define[A-Z][a-z]+|\\$[a-z]+|super)$"))

([(if_statement condition: (parenthesized_expression (_) @site))
  (while_statement condition: (parenthesized_expression (_) @site))
  (do_statement condition: (parenthesized_expression (_) @site))
  (for_statement condition: (_) @site)
  (ternary_expression condition: (_) @site)]
 (#not-kind? @site "true" "false" "number" "comment" "empty_statement")
 (#not-match? @site "^require\\.main|^import\\.meta\\.(main|vitest)")
 (#set! fault condition)
 (#before! " _sqc({id}, (") (#after! "))"))

([(return_statement (_) @site) (yield_expression (_) @site) (arrow_function body: (_) @site)]
 (#not-kind? @site "statement_block" "arrow_function" "function_expression" "class" "comment")
 (#set! fault result)
 (#before! " _sqv({id}, (") (#after! "))"))

; Node finds a module's exports by reading what is assigned there.
((assignment_expression left: (_) @_target right: (_) @site)
 (#not-match? @_target "^(module\\.)?exports$")
 (#not-kind? @site "arrow_function" "function_expression" "generator_function" "class" "assignment_expression")
 (#set! fault value)
 (#before! " _sqv({id}, (") (#after! "))"))

([(variable_declarator value: (_) @site)
  (assignment_pattern right: (_) @site)
  (object_assignment_pattern right: (_) @site)
  (for_in_statement right: (_) @site)
  (pair value: [(number) (string) (template_string) (true) (false) (regex) (binary_expression) (call_expression)] @site)
  (arguments (binary_expression) @site)
  (array [(number) (string)] @site)]
 (#not-kind? @site "arrow_function" "function_expression" "generator_function" "class")
 (#set! fault value)
 (#before! " _sqv({id}, (") (#after! "))"))

([(expression_statement
    [(call_expression) (await_expression) (new_expression) (update_expression) (unary_expression)
     (augmented_assignment_expression) (binary_expression)])
  (throw_statement) (break_statement) (continue_statement)] @site
 (#not-parent? @site "labeled_statement")
 (#set! fault effect)
 (#before! "if (_sq({id})) {} else "))

((return_statement) @site
 (#match? @site "^return;?$")
 (#set! fault effect)
 (#before! "if (_sq({id})) {} else "))
