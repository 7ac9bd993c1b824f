(comment) @comment
[(string) (heredoc_body) (regex) (simple_symbol) (bare_string) (bare_symbol)] @string
(string "\"" @quote)
[(integer) (float)] @number

((call !receiver method: (_) @_method) @import
 (#any-of? @_method "require" "require_relative" "autoload"))

(method name: (_) @name) @function
(singleton_method name: (_) @name) @function
(lambda) @function
; Outside a method, a block is mostly kept for later: a route, a callback or a task.
([(block) (do_block)] @function
 (#not-parent? @function "lambda")
 (#not-inside? @function "method" "singleton_method"))

((method name: (_) @name) @test (#match? @name "^test_") (#in-test-file? @test))
((class superclass: (_) @_base body: (_ (method name: (_) @name) @test))
 (#match? @_base "(Minitest::Test|TestCase)$")
 (#match? @name "^test_"))
((call !receiver method: (_) @_method arguments: (argument_list . (_) @name) block: (_)) @test
 (#match? @_method "^([xf]?(it|specify|example|scenario)|its|test|should)$")
 (#in-test-file? @test))
((call !receiver method: (_) @_method !arguments block: (_)) @test
 (#match? @_method "^[xf]?(it|specify|example|scenario)$")
 (#in-test-file? @test))

((call method: (_) @_method) @assertion
 (#match? @_method "^(assert|refute|must|wont)($|_)" "^flunk$"))
((call receiver: (_) @_subject method: (_) @_method) @assertion
 (#any-of? @_method "to" "not_to" "to_not")
 (#match? @_subject "^(expect|is_expected|are_expected)"))
((call method: (_) @_method !block) @assertion
 (#any-of? @_method "should" "should_not" "verify")
 (#in-test-file? @assertion))

((call method: (_) @_method) @weak
 (#match? @_method "^(refute_nil|assert_not_nil|wont_be_nil|assert_nothing_raised|refute_empty|assert_not_empty|wont_be_empty)$"
                   "^(assert|must(_be)?)_(kind_of|instance_of|respond_to)$"))
((call method: (_) @_method arguments: (argument_list . [(identifier) (instance_variable) (call) (element_reference) (true)] @_claim)) @weak
 (#eq? @_method "assert")
 (#not-match? @_claim "\\w\\?"))
((call method: (_) @_method arguments: (argument_list . (_) @_claim)) @weak
 (#eq? @_method "assert")
 (#match? @_claim "\\.(is_a|kind_of|instance_of|respond_to|present)\\?" "^!.*\\.nil\\?$" "!= *nil$")
 (#not-match? @_claim "&&"))
((call method: (_) @_method arguments: (argument_list . (_) @_claim)) @weak
 (#any-of? @_method "refute" "assert_not" "refute_equal" "assert_not_equal" "wont_equal")
 (#match? @_claim "(^nil|\\.nil\\?)$"))
((call method: (_) @_method arguments: (argument_list . (_) @_matcher)) @weak
 (#any-of? @_method "to" "should")
 (#match? @_matcher "^(be|be_truthy|be_present)$" "^(be_an?|be_(an?_)?(kind|instance)_of|respond_to)[ (][^.]*$"))
((call method: (_) @_method arguments: (argument_list . (_) @_matcher)) @weak
 (#any-of? @_method "not_to" "to_not" "should_not")
 (#match? @_matcher "^(be_nil|be_empty|raise_error|(be|eq)[ (]nil\\)?)$"))

[(return) (next) (break)] @exit
((call !receiver method: (_) @_method) @exit (#any-of? @_method "skip" "pending" "omit" "pend" "exit" "exit!"))
((identifier) @exit (#any-of? @exit "skip" "pending" "omit" "pend" "exit") (#not-parent? @exit "call"))
[(if condition: (_) @terms) (unless condition: (_) @terms) (elsif condition: (_) @terms)
 (while condition: (_) @terms) (until condition: (_) @terms) (conditional condition: (_) @terms)
 (if_modifier condition: (_) @terms) (unless_modifier condition: (_) @terms) (for value: (_) @terms)] @guard
[(else) (when) (in_clause) (lambda) (rescue_modifier) (begin (rescue)) (body_statement (rescue))] @guard
(call receiver: (_) @terms block: (_) @guard)

(binary left: (_) @compared operator: ["==" "===" "!=" "<" "<=" ">" ">=" "=~"])
(binary operator: ["==" "===" "!=" "<" "<=" ">" ">=" "=~"] right: (_) @compared)
(pattern (_) @compared)
(in_clause pattern: (_) @compared)
((call method: (_) @_method arguments: (argument_list (_) @compared))
 (#any-of? @_method "eql?" "equal?" "include?" "start_with?" "end_with?" "match?" "casecmp?"))
((call receiver: (_) @compared method: (_) @_method) (#any-of? @_method "include?" "member?"))
(assignment left: [(identifier) (constant)] @name right: (_) @bound)
