(method_declaration name: (_) @binding) @declaration
(class_declaration name: (_) @binding) @declaration
(record_declaration name: (_) @binding) @declaration
(field_declaration declarator: (_ name: (_) @binding)) @declaration
(import_declaration (scoped_identifier name: (_) @binding) .) @declaration
((class_declaration body: (_) @group) (#not-inside? @group "method_declaration"))

((_ (modifiers [(marker_annotation name: (_) @_mark) (annotation name: (_) @_mark)])) @shared
 (#match? @_mark "(^|\\.)(Before|After|(Class)?Rule$|RegisterExtension$|Override$)"))
((method_declaration name: (_) @_name) @shared (#any-of? @_name "setUp" "tearDown"))

(assignment_expression left: (field_access) @patched)
((method_invocation object: (_) @_owner name: (_) @reaches)
 (#any-of? @reaches "exit" "halt") (#match? @_owner "System|Runtime"))
