((as_expression (predefined_type) @escapes)
 (#eq? @escapes "any")
 (#set! warn escape) (#set! name "as any"))
((as_expression (as_expression (predefined_type) @escapes))
 (#eq? @escapes "unknown")
 (#set! warn escape) (#set! name "as unknown as"))
; `T extends any[]` and `keyof any` hide nothing.
[(constraint [(predefined_type) @escapes (array_type (predefined_type) @escapes)])
 (conditional_type right: [(predefined_type) @escapes (array_type (predefined_type) @escapes)])
 (index_type_query (predefined_type) @escapes)]
((predefined_type) @escapes @name (#eq? @escapes "any") (#set! warn escape))
