[(comment) (hash_bang_line)] @comment
[(string) (template_string) (regex)] @string
(string "'" @quote)
(number) @number
(";" @optional (#not-parent? @optional "empty_statement" "for_statement"))

(import_statement) @import
((variable_declarator
   value: [(call_expression function: (identifier) @_callee)
           (member_expression object: (call_expression function: (identifier) @_callee))]) @import
 (#eq? @_callee "require"))
((expression_statement (call_expression function: (identifier) @_callee)) @import
 (#eq? @_callee "require"))

(function_declaration name: (_) @name) @function
(generator_function_declaration name: (_) @name) @function
(method_definition name: (_) @name) @function
(variable_declarator name: (identifier) @name value: [(arrow_function) (function_expression)] @function)
(pair key: (_) @name value: [(arrow_function) (function_expression)] @function)
(assignment_expression
  left: [(identifier) @name (member_expression property: (_) @name)]
  right: [(arrow_function) (function_expression)] @function)
[(arrow_function) (function_expression) (generator_function)] @function

((call_expression
   function: (_) @_callee
   arguments: (arguments . [(string) (template_string)] @name [(arrow_function) (function_expression)])) @test
 (#match? @_callee "^(t\\.|Deno\\.|QUnit\\.|tap\\.)?([xf]?it|x?test|specify)($|\\.)"))
; Among source, these could be anything: pattern.test(text), or a test(name, value) of the product.
((call_expression function: (_) @_callee arguments: (arguments . (_) @name . (_))) @test
 (#match? @_callee "^(t\\.|Deno\\.|QUnit\\.|tap\\.)?([xf]?it|x?test|specify)($|\\.(only|skip|todo|each|for|serial|concurrent|failing|fails|skipIf|runIf))")
 (#not-match? @_callee "\\.(each|for)$")
 (#in-test-file? @test))
((if_statement condition: (_) @_condition) @tests (#eq? @_condition "(import.meta.vitest)"))

((call_expression function: (_) @_callee) @assertion
 (#match? @_callee "^(t\\.|chai\\.|console\\.)?assert([A-Z][A-Za-z]*)?($|\\.[A-Za-z.]+$)"
                   "^expect(\\.soft)?\\(" "\\.should\\."))
((call_expression function: (_) @_callee) @assertion
 (#match? @_callee "^(t\\.)?(ok|notOk|(not)?([dD]eep)?([sS]trict|[lL]oose)?[eE]quals?|(not)?[tT]hrows(Async)?|rejects|doesNot[A-Za-z]+|ifError|fail)$"
                   "^t\\.(is|not|true|false|truthy|falsy|like|same|notSame|strictSame|match|regex|notRegex|snapshot|error|pass|type)$")
 (#in-test-file? @assertion))
((expression_statement (member_expression) @assertion)
 (#match? @assertion "^expect\\(" "\\.should\\."))

((call_expression function: (_) @_callee) @weak
 (#match? @_callee "^expect\\(.*\\.(toBeDefined|toBeInstanceOf|toBeTypeOf|not\\.(toBeNull|toBeUndefined|toBeNaN|toThrow|toThrowError|to\\.throw)|be\\.(an?|instance[oO]f))$"
                   "^expect\\((typeof |Array\\.isArray\\().*\\)\\.to"
                   "^(assert|t)\\.(doesNotThrow|doesNotReject|notThrows|notThrowsAsync|ifError|error|pass|type|exists|isDefined|isNotNull|instanceOf|typeOf|is(Number|String|Object|Array|Function|Boolean))$"))
((call_expression function: (_) @_callee) @weak
 (#match? @_callee "^expect\\(.*\\.toBeTruthy$")
 (#not-match? @_callee "[=<>]=| [<>] |\\.(includes|startsWith|endsWith|test|match|every|some|has|equals)\\("))
((call_expression
   function: (_) @_callee
   arguments: (arguments . [(identifier) (member_expression) (subscript_expression) (call_expression) (await_expression) (true)] @_claim)) @weak
 (#match? @_callee "^(assert|((t\\.)?assert\\.|t\\.)?(ok|isOk|truthy))$")
 (#not-match? @_claim "\\.(includes|startsWith|endsWith|test|match|every|some|has|equals)\\("))
((call_expression function: (_) @_callee arguments: (arguments . (_) @_claim)) @weak
 (#match? @_callee "^(assert($|\\.)|t\\.(assert\\.)?(ok|is|true|equal|strictEqual)$|(ok|equal|strictEqual)$)")
 (#match? @_claim "^typeof " " instanceof " "!==? *(null|undefined)$" "^(Array\\.isArray|Number\\.is[A-Za-z]+)\\(" "\\.length *> *0$")
 (#not-match? @_claim "&&.*[^!=]==" "^[^t].*[^!=]==.*&&"))
((call_expression function: (_) @_callee arguments: (arguments [(null) (undefined)])) @weak
 (#match? @_callee "^((t\\.)?assert\\.|t\\.)?not[A-Za-z]*$" "^expect\\(.*\\.not\\.(toBe|toEqual|to\\.equal)$"))
((call_expression function: (_) @_callee arguments: (_) @_arguments) @weak
 (#match? @_callee "^expect\\(")
 (#match? @_arguments "^\\(expect\\.any(thing)?\\([A-Za-z]*\\)\\)$"))
((expression_statement (member_expression) @weak)
 (#match? @weak "(^expect\\(|\\.should\\.).*(\\.(exist|ok)|not\\.(to\\.)?be\\.(null|undefined))$"))

[(return_statement) (continue_statement) (break_statement)] @exit
((call_expression function: (_) @_callee) @exit
 (#match? @_callee "^(t|this|ctx|context)\\.(skip|todo)$" "^process\\.exit$"))
(if_statement condition: (_) @terms) @guard
(while_statement condition: (_) @terms) @guard
(for_statement condition: (_) @terms) @guard
(for_in_statement right: (_) @terms) @guard
(ternary_expression condition: (_) @terms) @guard
(binary_expression left: (_) @terms operator: ["&&" "||" "??"]) @guard
(try_statement handler: (_)) @guard
[(else_clause) (switch_case) (arrow_function) (function_expression) (function_declaration)] @guard

(binary_expression left: (_) @compared operator: ["==" "===" "!=" "!==" "<" "<=" ">" ">=" "in"])
(binary_expression operator: ["==" "===" "!=" "!==" "<" "<=" ">" ">=" "in"] right: (_) @compared)
(switch_case value: (_) @compared)
((call_expression function: (member_expression property: (_) @_callee) arguments: (arguments (_) @compared))
 (#any-of? @_callee "includes" "startsWith" "endsWith" "is" "equals" "localeCompare"))
((call_expression function: (member_expression object: (_) @compared property: (_) @_callee))
 (#any-of? @_callee "includes" "has" "indexOf"))
(variable_declarator name: (identifier) @name value: (_) @bound)
