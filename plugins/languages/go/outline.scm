(comment) @comment
[(interpreted_string_literal) (raw_string_literal) (rune_literal)] @string
[(int_literal) (float_literal)] @number
(";" @optional (#not-parent? @optional "for_clause"))

[(package_clause) (import_declaration)] @import

(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(func_literal) @function

((function_declaration name: (_) @name parameters: (_) @_parameters) @test
 (#match? @name "^(Test|Fuzz)")
 (#match? @_parameters "testing\\.[TF]"))
([(function_declaration name: (_) @name) (method_declaration name: (_) @name)] @test
 (#match? @name "^(Test[^M]|TestM[^a]|Example)")
 (#in-test-file? @test))

; The head of an `if` that fails the test.
((if_statement
   "if" @assertion
   condition: (_) @assertion
   (block (expression_statement (call_expression function: (_) @_callee))))
 (#match? @_callee "^(t|tb|tt|b|f|.*\\.T\\(\\))\\.(Error|Fatal|Fail)"))
((expression_statement (call_expression function: (_) @_callee) @assertion)
 (#match? @_callee "^(t|tb|tt)\\.(Error|Fatal|Fail)")
 (#not-inside? @assertion "if_statement" "!func_literal"))
((expression_statement (call_expression arguments: (argument_list . (identifier) @_first)) @assertion)
 (#any-of? @_first "t" "tb")
 (#in-test-file? @assertion))
((expression_statement (call_expression function: (_) @_callee) @assertion)
 (#match? @_callee "^(assert|require|is)\\.[A-Z]" "^(g\\.)?Expect\\(" "^c\\.(Assert|Check)$"
                   "^(s|suite)\\.((Require|Assert)\\(\\)\\.)?(Not|No)?(Equal|Nil|True|False|Error|Contains|Len|Empty)")
 (#in-test-file? @assertion))
((comment) @assertion (#match? @assertion "^// (Unordered o|O)utput:") (#in-test-file? @assertion))

((if_statement
   "if" @weak
   condition: (_) @weak @_condition
   (block (expression_statement (call_expression function: (_) @_callee))))
 (#match? @_callee "^(t|tb|tt|b|f|.*\\.T\\(\\))\\.(Error|Fatal|Fail)")
 (#match? @_condition "^(([A-Za-z]*[eE]rr[0-9]* != nil|[^&|]* == (nil|\"\")|!ok|len\\([^&|]*\\) == 0)( \\|\\| |$))+$")
 (#not-match? @_condition "[eE]rr[0-9]* == nil"))
((expression_statement (call_expression function: (selector_expression field: (_) @_callee)) @weak)
 (#match? @_callee "^(NotNil|NoErr|NoError|NotEmpty|NotZero|IsType|Implements|NotPanics)f?$")
 (#in-test-file? @weak))

[(return_statement) (continue_statement) (break_statement) (goto_statement)] @exit
((call_expression function: (_) @_callee) @exit
 (#match? @_callee "\\.Skip(f|Now)?$" "^(recover|os\\.Exit)$"))
(if_statement condition: (_) @terms consequence: (_) @guard)
(if_statement condition: (_) @terms alternative: (_) @guard)
(for_statement . (_) @terms body: (_) @guard)
[(expression_case) (default_case) (func_literal)] @guard

(binary_expression left: (_) @compared operator: ["==" "!=" "<" "<=" ">" ">="])
(binary_expression operator: ["==" "!=" "<" "<=" ">" ">="] right: (_) @compared)
(expression_case value: (_) @compared)
((call_expression function: (selector_expression field: (_) @_callee) arguments: (argument_list (_) @compared))
 (#any-of? @_callee "Equal" "EqualFold" "DeepEqual" "Compare" "HasPrefix" "HasSuffix" "Contains"))
(const_spec name: (_) @name value: (_) @bound)
(var_spec name: (_) @name value: (_) @bound)
(short_var_declaration left: (_) @name right: (_) @bound)
