((as_expression (predefined_type) @escapes)
 (#eq? @escapes "any")
 (#set! warn escape) (#set! name "as any"))
((as_expression (as_expression (predefined_type) @escapes))
 (#eq? @escapes "unknown")
 (#set! warn escape) (#set! name "as unknown as"))
; `T extends any` and `keyof any` hide nothing.
((predefined_type) @escapes @name
 (#eq? @escapes "any")
 (#not-parent? @escapes "constraint" "conditional_type" "index_type_query" "ERROR")
 (#set! warn escape))
