; A name in capitals, or Test, is a macro that defines a test.
((function_definition declarator: (function_declarator declarator: (_) @binding)) @declaration
 (#not-match? @binding "^([A-Z_]+|Test)$"))
[(function_definition) (declaration) (type_definition) (struct_specifier)] @declaration
[(preproc_def) (preproc_function_def) (preproc_call)] @shared

((call_expression function: (identifier) @reaches) (#any-of? @reaches "_exit" "_Exit" "atexit"))
((attribute_specifier) @reaches (#match? @reaches "constructor|destructor"))

((preproc_def name: (_) @replaces) (#any-of? @replaces "assert" "NDEBUG"))
((preproc_function_def name: (_) @replaces) (#eq? @replaces "assert"))
