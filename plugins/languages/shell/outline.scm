(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
(number) @number
([(word) (extglob_pattern)] @word (#not-parent? @word "command_name" "function_definition"))

((command name: (_) @_program) @import
 (#any-of? @_program "." "source"))

(function_definition name: (_) @name) @function

((function_definition name: (_) @name) @test
 (#match? @name "^test")
 (#in-test-file? @test))
; To the grammar, a test of bats is a command that ends in "{", more commands, and a command "}".
((command name: (_) @_start . argument: (_) @name) @test.open (#match? @_start "^@test$"))
((command name: (_) @_end) @test.close (#eq? @_end "}"))

(test_command) @assertion
((command name: (_) @_program) @assertion
 (#match? @_program "^(test|diff|cmp|(assert|refute).*)$"))
((command name: (_) @_program argument: (word) @_option) @assertion
 (#match? @_program "^[ef]?grep$")
 (#match? @_option "^-[A-Za-z]*q" "^--quiet$"))
((command name: (_) @_program) @assertion
 (#match? @_program "^(expect|check)(_|$)")
 (#in-test-file? @assertion))

([(test_command) (command)] @weak
 (#match? @weak "^(\\[\\[?|test) +(-[nefsdx]|! +-z) " "^(\\[\\[?|test) .* != *(\"\"|'')( +\\]\\]?)?$"
                "^(\\[\\[?|test) +\"?\\$(status|\\?)\"? +(-eq|==?) +\"?0\"?( +\\]\\]?)?$"
                "^(assertNotNull|assert_success)( |$)")
 (#not-match? @weak " (-a|&&) "))

((command name: (_) @_program) @exit
 (#any-of? @_program "return" "exit" "continue" "break" "skip" "startSkipping")
 (#not-match? @exit " [1-9]$"))
((command) @exit (#match? @exit "^set +\\+e"))
((list "||" . (_) @terms) @guard)
(if_statement condition: (_) @terms) @guard
(while_statement condition: (_) @terms) @guard
[(else_clause) (elif_clause) (case_item) (for_statement) (negated_command)] @guard

((binary_expression left: (_) @compared operator: _ @_sign) (#match? @_sign "^([=!<>]=?|-(eq|ne|lt|le|gt|ge))$"))
((binary_expression operator: _ @_sign right: (_) @compared) (#match? @_sign "^([=!<>]=?|-(eq|ne|lt|le|gt|ge))$"))
((command name: (_) @_program argument: (_) @compared) (#eq? @_program "test"))
(case_item value: (_) @compared)
(variable_assignment name: (_) @name value: (_) @bound)
