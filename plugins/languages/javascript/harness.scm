(function_declaration name: (_) @binding) @declaration
(generator_function_declaration name: (_) @binding) @declaration
(class_declaration name: (_) @binding) @declaration
(lexical_declaration
  (variable_declarator name: [(identifier) @binding (_ (_) @binding)])) @declaration
(variable_declaration
  (variable_declarator name: [(identifier) @binding (_ (_) @binding)])) @declaration
(import_statement
  (import_clause [(identifier) @binding (namespace_import) @binding (named_imports (_) @binding)])) @declaration
((expression_statement
   [(call_expression function: (_) @_callee) (await_expression (call_expression function: (_) @_callee))]) @declaration
 (#match? @_callee "^(t\\.|Deno\\.)?(test|it|specify|describe|suite|context)($|\\.(each|for|skip|todo|concurrent|serial|describe$))"))
((call_expression function: (_) @_callee arguments: (arguments (_ body: (statement_block) @group)))
 (#match? @_callee "^(test\\.)?(describe|suite|context)($|\\.)"))

((program (expression_statement (call_expression function: (_) @_callee)) @shared)
 (#match? @_callee "^((before|after)(Each|All)?|(jest|vi)\\.mock)$"))

(assignment_expression left: [(member_expression) (subscript_expression)] @patched)
((assignment_expression left: [(member_expression) (subscript_expression)] @reaches)
 (#match? @reaches "^(global|globalThis|require|expect)[.[(]" "\\.prototype\\."))
((member_expression property: (_) @_name) @reaches
 (#any-of? @_name "cache" "assign" "defineProperty" "exit" "on" "only")
 (#match? @reaches "^(require\\.cache|Object\\.[a-zA-Z]+|process\\.[a-z]+)$" "\\.only$"))

((comment) @directive (#match? @directive "@(jest|vitest)-environment"))

((pair key: (_) @name value: (object)) @config
 (#match? @name "^['\"]?test['\"]?$") (#set! before "plugins:"))

((assignment_expression left: [(member_expression) (subscript_expression)] @replaces)
 (#match? @replaces "^(assert|expect|chai|should)[.[]" "^require\\(['\"](node:)?assert(/strict)?['\"]\\)"))
((call_expression function: (member_expression) @_callee arguments: (arguments . (_) @replaces))
 (#any-of? @_callee "Object.assign" "Object.defineProperty")
 (#match? @replaces "^(assert($|\\.)|require\\(['\"](node:)?assert)"))
((property_identifier) @replaces (#eq? @replaces "reallyExit"))

([(identifier) (property_identifier) (shorthand_property_identifier_pattern) (string_fragment)] @senses
 (#any-of? @senses "NODE_TEST_CONTEXT" "JEST_WORKER_ID" "VITEST" "VITEST_WORKER_ID" "VITEST_POOL_ID"))
((binary_expression operator: ["==" "==="]) @senses
 (#match? @senses "NODE_ENV[]'\"]* *===? *['\"]test['\"]$" "^['\"]test['\"] *===? .*NODE_ENV[]'\"]*$"))
((binary_expression left: (_) @senses operator: ["==" "===" "!=" "!=="])
 (#match? @senses "npm_lifecycle_event[]'\"]*$"))

((program (expression_statement (call_expression) @ends))
 (#match? @ends "^process\\.(exit\\(0?\\)$|(on|once)\\(.uncaughtException)"))
((assignment_expression left: (member_expression property: (_) @_name) right: (number) @ends)
 (#eq? @_name "exitCode") (#eq? @ends "0"))
