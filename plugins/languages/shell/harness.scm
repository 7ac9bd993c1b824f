(function_definition name: (_) @binding @global) @declaration
(variable_assignment name: (_) @binding) @declaration

((function_definition name: (_) @_name) @shared
 (#match? @_name "^(oneTime)?([sS]et[uU]p|[tT]ear[dD]own)"))

((program (command) @reaches) (#match? @reaches "^(exit( +0)?$|trap )"))
((program (command) @ends) (#match? @ends "^exit( +0)?$"))
