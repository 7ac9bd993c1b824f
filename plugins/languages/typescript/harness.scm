[(interface_declaration) (type_alias_declaration)] @declaration
(enum_declaration name: (_) @binding) @declaration
