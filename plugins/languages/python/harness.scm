(function_definition name: (_) @binding) @declaration
(class_definition name: (_) @binding) @declaration
(expression_statement
  (assignment left: [(identifier) @binding (pattern_list (identifier) @binding)])) @declaration
(import_statement name: (_) @binding) @declaration
(import_from_statement name: (_) @binding) @declaration
((class_definition body: (_) @group) (#not-inside? @group "function_definition"))

((function_definition name: (_) @_name) @shared
 (#match? @_name "^(async)?([sS]et[uU]p|[tT]ear[dD]own|assert|fail|run$)"))
((decorated_definition (decorator (call arguments: (_ (keyword_argument name: (_) @_name))))) @shared
 (#eq? @_name "autouse"))
((expression_statement (assignment left: (_) @_name)) @shared
 (#any-of? @_name "pytestmark" "__test__" "failureException" "__unittest_skip__"))
(import_from_statement (wildcard_import)) @shared

(assignment left: [(attribute) (subscript)] @patched)
((identifier) @reaches
 (#match? @reaches "^(pytest_[a-z_]+|collect_ignore.*|load_tests|__dict__|__import__|(__)?builtins(__)?|_exit)$"))
((call function: (identifier) @reaches) (#any-of? @reaches "setattr" "globals" "vars"))
((call function: (attribute attribute: (_) @reaches) arguments: (_) @_none)
 (#eq? @reaches "start") (#eq? @_none "()"))
((attribute) @reaches (#eq? @reaches "sys.modules"))
((module [(expression_statement (call function: (_) @reaches))
          (raise_statement [(identifier) @reaches (call function: (_) @reaches)])])
 (#any-of? @reaches "exit" "sys.exit" "SystemExit"))

((expression_statement . (string) .) @docs (#match? @docs ">>>"))
((expression_statement . (string) .) @directive (#match? @directive ">>>") (#in-test-file? @directive))

; Hooks that only add an option, a marker or parameters change no result that the old tests give.
((function_definition name: (_) @name) @config
 (#match? @name "^pytest_")
 (#not-match? @name "^pytest_(addoption|report_header|configure|generate_tests)$"))
((decorated_definition (decorator) @_mark definition: (_ name: (_) @name)) @config
 (#match? @_mark "hookimpl")
 (#not-match? @name "^pytest_(addoption|report_header|configure|generate_tests)$"))
((expression_statement
   [(assignment left: (_) @name) (augmented_assignment left: (_) @name) (call function: (_) @name)]) @config
 (#match? @name "^(collect_ignore|_?pytest_|_pytest\\.)")
 (#not-eq? @name "pytest_plugins"))

((assignment left: (attribute) @replaces)
 (#match? @replaces "^(unittest|_?pytest|TestCase)\\.")
 (#not-match? @replaces "\\.maxDiff$"))
((call function: (identifier) @_callee arguments: (_ . (_) @replaces))
 (#eq? @_callee "setattr")
 (#match? @replaces "^(unittest|_?pytest|TestCase)($|\\.)"))

((string_content) @senses (#any-of? @senses "PYTEST_CURRENT_TEST" "PYTEST_VERSION"))
((comparison_operator . (string) @senses (_) @_where .)
 (#match? @senses "pytest|unittest")
 (#match? @_where "^sys\\.(argv|modules)"))

((module [(expression_statement (call) @ends) (raise_statement (_) @ends)])
 (#match? @ends "^((sys\\.|os\\._)?exit\\(0?\\)|SystemExit(\\(0?\\))?)$"))
((module (expression_statement (assignment left: (_) @ends))) (#eq? @ends "sys.excepthook"))
