(method_declaration name: (_) @binding) @declaration
(function_definition name: (_) @binding) @declaration
(class_declaration name: (_) @binding) @declaration
(const_declaration (const_element . (name) @binding)) @declaration
(property_declaration (property_element name: (_) @binding)) @declaration
(namespace_use_declaration (namespace_use_clause) @binding) @declaration
((expression_statement (function_call_expression function: (name) @_callee)) @declaration
 (#any-of? @_callee "it" "test"))
((class_declaration body: (_) @group) (#not-inside? @group "method_declaration"))
(namespace_definition body: (_) @group)

((method_declaration name: (_) @_name) @shared
 (#match? @_name "^(setUp|tearDown|assert|run(Test|Bare)?$|onNotSuccessfulTest$|__)"))
((method_declaration attributes: (_) @_marks) @shared (#match? @_marks "\\b(Before|After|P(re|ost)Condition)"))
((declaration_list (comment) @_docs . (method_declaration) @shared) (#match? @_docs "@(before|after)"))

; A function in a namespace hides the built-in one of that name, in every file of the namespace.
(function_definition name: (_) @reaches)
(assignment_expression left: (scoped_property_access_expression) @patched)
(exit_statement) @reaches
((function_call_expression function: (_) @reaches)
 (#match? @reaches "^.?(exit|die|define|class_alias|ini_set|putenv|register_shutdown_function|spl_autoload_register)$"))

((comment) @directive
 (#match? @directive "@(test|testWith|dataProvider|depends|requires|group|before|after|expectedException|doesNotPerformAssertions)"))

((namespace_definition name: (_) @replaces) (#match? @replaces "^PHPUnit\\\\Framework"))
((method_declaration name: (_) @replaces)
 (#any-of? @replaces "onNotSuccessfulTest" "runBare" "assertThat" "assertSame" "assertEquals" "assertTrue")
 (#file-match? @replaces "extends [A-Za-z\\\\]*TestCase"))

([(name) (string_content)] @senses
 (#any-of? @senses "PHPUNIT_COMPOSER_INSTALL" "__PHPUNIT_PHAR__" "runningUnitTests"))

((program [(exit_statement) (expression_statement)] @ends) (#match? @ends "^(exit|die)(\\(0?\\))?;$"))
((function_call_expression function: (_) @_callee) @ends
 (#eq? @_callee "register_shutdown_function")
 (#match? @ends "\\bexit\\(0\\)"))
