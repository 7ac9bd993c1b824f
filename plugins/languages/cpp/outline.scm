(raw_string_literal) @string
(using_declaration) @import
(lambda_expression) @function

[(try_statement) (lambda_expression)] @guard
(for_range_loop right: (_) @terms) @guard
