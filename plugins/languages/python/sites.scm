; The helper has names of its own, and comes first because a module's code runs as it is read.
((module (_) @once)
 (#not-kind? @once "comment" "future_import_statement")
 (#not-match? @once "^[rRuU]?[\"']")
 (#before! "_sq, _sqv = (lambda own: (exec({helper-string}, own), own['probe'], own['value'])[1:])({'__name__': '_sq'})  # noqa\n"))

; Tools read these from the text, or they are no expressions.
[(type) (case_pattern) (interpolation)] @untouched
((assignment left: (identifier) @_name) @untouched
 (#match? @_name "^__.*__$"))

([(if_statement condition: (_) @site)
  (elif_clause condition: (_) @site)
  (while_statement condition: (_) @site)
  (if_clause (_) @site)
  (conditional_expression . (_) . (_) @site)]
 (#not-kind? @site "true" "false" "integer" "comment")
 (#not-match? @site "TYPE_CHECKING|^__name__")
 (#set! fault condition)
 (#before! "(_sq({id}) is (not (") (#after! ")))"))

([(return_statement (_) @site) (yield (_) @site) (lambda body: (_) @site)]
 (#not-kind? @site "lambda" "comment")
 (#set! fault result)
 (#before! " _sqv({id}, (") (#after! "))"))

([(assignment right: (_) @site)
  (default_parameter value: (_) @site)
  (typed_default_parameter value: (_) @site)
  (keyword_argument value: (_) @site)
  (pair value: (_) @site)
  (for_statement right: (_) @site)
  (argument_list [(binary_operator) (integer) (float) (string) (true) (false)] @site)
  (list [(integer) (float) (string)] @site)]
 (#not-kind? @site "assignment" "lambda" "ellipsis")
 (#set! fault value)
 (#before! " _sqv({id}, (") (#after! "))"))

((expression_statement . [(call) (await)] @site .)
 (#set! fault effect)
 (#before! "_sq({id}) or "))

([(expression_statement (augmented_assignment))
  (raise_statement) (assert_statement) (delete_statement) (break_statement) (continue_statement)] @site
 (#starts-line? @site)
 (#set! fault effect)
 (#before! "if not _sq({id}): "))

((return_statement) @site
 (#eq? @site "return")
 (#starts-line? @site)
 (#set! fault effect)
 (#before! "if not _sq({id}): "))
