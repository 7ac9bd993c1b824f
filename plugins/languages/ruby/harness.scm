(method name: (_) @binding) @declaration
(class name: (_) @binding) @declaration
(assignment left: (constant) @binding) @declaration
((call method: (_) @_method) @declaration
 (#match? @_method "^(x?(it|specify|example|scenario|describe|context|feature)|its|test|should|it_behaves_like)$"))
([(class body: (_) @group) (module body: (_) @group)] (#not-inside? @group "method"))
((call method: (_) @_method block: (_ body: (_) @group))
 (#any-of? @_method "describe" "context" "feature"))

((method name: (_) @_name) @shared
 (#match? @_name "^((before_|after_)?(setup|teardown)$|assert|refute|run$|method_missing$)"))

; Classes are open, and a method at the top belongs to every object.
(program (method) @reaches)
((class name: (_) @reaches !superclass) (#not-match? @reaches "^(Fake|Stub|Dummy|Mock)"))
((module name: (_) @reaches body: (_ [(method) (singleton_method) (singleton_class)])))
((singleton_method object: [(constant) (scope_resolution)] @reaches))
((call method: (_) @reaches)
 (#any-of? @reaches "class_eval" "module_eval" "class_exec" "define_method" "define_singleton_method" "prepend"
                    "const_set" "remove_const" "remove_method" "undef_method" "at_exit" "exit" "exit!"
                    "fit" "fdescribe" "fcontext" "focus"))
((call receiver: (constant) @reaches method: (_) @_method) (#eq? @reaches "RSpec") (#eq? @_method "configure"))
([(simple_symbol) (hash_key_symbol)] @reaches (#any-of? @reaches ":focus" "focus"))
(assignment left: (global_variable) @reaches)
((assignment left: [(call receiver: [(constant) (scope_resolution)]) (element_reference object: (constant))] @reaches))

((comment) @directive (#match? @directive "^#\\s*(frozen_string_literal|(en)?coding):"))

((call receiver: (_) @name) @config
 (#match? @name "(TestTask|RSpec::Core::RakeTask)$"))
((call !receiver method: (_) @_method arguments: (argument_list . [(simple_symbol) @name (string) @name (pair key: (_) @name)])) @config
 (#eq? @_method "task")
 (#match? @name "^[:'\"]?test['\"]?$"))
((call receiver: (element_reference) @name) @config
 (#match? @name "^Rake::Task\\[.test.?\\]$"))

((method name: (_) @replaces)
 (#any-of? @replaces "assert" "assert_equal" "assert_raises" "refute" "passed?" "handle_matcher" "handle_failure")
 (#file-match? @replaces "(class|module) +(::)?(Mini[tT]est|RSpec|Test::Unit)\\b"))
((call receiver: (_) @replaces method: (_) @_method)
 (#match? @replaces "^(::)?(Mini[tT]est::Assertions|RSpec::Expectations)")
 (#any-of? @_method "class_eval" "module_eval" "prepend" "define_method" "send"))

((unary operator: _ @_operator operand: (_) @senses)
 (#eq? @_operator "defined?")
 (#match? @senses "^\\(?(::)?(Mini[tT]est|RSpec|Test::Unit)\\b"))
((call) @senses (#eq? @senses "Rails.env.test?"))

((program [(call) (identifier)] @ends) (#match? @ends "^exit!?([ (]*(0|true)\\)?)?$"))
((call method: (_) @_method block: (_) @ends) (#eq? @_method "at_exit") (#match? @ends "\\bexit!?[ (]*(0|true)"))
