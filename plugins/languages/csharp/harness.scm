(method_declaration name: (_) @binding) @declaration
(class_declaration name: (_) @binding) @declaration
(record_declaration name: (_) @binding) @declaration
(property_declaration name: (_) @binding) @declaration
(field_declaration (variable_declaration (variable_declarator name: (_) @binding))) @declaration
[(class_declaration body: (_) @group) (namespace_declaration body: (_) @group)]

((_ (attribute_list (attribute name: (_) @_mark))) @shared
 (#match? @_mark "(SetUp|TearDown|(Test|Class)(Initialize|Cleanup))$"))
((method_declaration (modifier) @_modifier) @shared (#eq? @_modifier "override"))
((method_declaration name: (_) @_name) @shared (#any-of? @_name "Dispose" "DisposeAsync" "InitializeAsync"))

(global_attribute) @reaches
((using_directive) @reaches (#match? @reaches "^global "))
((attribute name: (_) @reaches) (#match? @reaches "(ModuleInitializer|SetUpFixture|Assembly(Initialize|Cleanup))$"))
((invocation_expression function: (_) @reaches) (#match? @reaches "Environment\\.(Exit|FailFast)$"))
