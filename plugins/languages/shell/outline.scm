(comment) @comment
[(string) (raw_string) (ansi_c_string) (heredoc_body)] @string
(number) @number

((command name: (_) @_program) @import
 (#any-of? @_program "." "source"))

(function_definition name: (_) @name) @function

(test_command) @assertion
