(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function)
