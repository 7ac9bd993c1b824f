; The compiler refuses a name that is declared twice, so only a built-in one can be shadowed.
(function_declaration name: (_) @binding) @declaration
[(method_declaration) (type_declaration) (const_declaration) (var_declaration)] @declaration
(import_spec) @binding

(assignment_statement left: (_ (selector_expression) @patched))
((function_declaration name: (_) @reaches) (#any-of? @reaches "TestMain" "init"))
((selector_expression) @reaches (#eq? @reaches "os.Exit"))

((comment) @directive (#match? @directive "^//(go:| \\+build|export )"))
((function_declaration name: (_) @_name body: (_ (comment) @directive)) (#match? @_name "^Example"))

((selector_expression) @senses (#eq? @senses "testing.Testing"))
((call_expression function: (selector_expression field: (_) @_callee) arguments: (_ . (_) @senses))
 (#eq? @_callee "Lookup") (#match? @senses "^\"test\\."))
