; A script runs as it is read, so the helper comes first.
((program (_) @once)
 (#not-kind? @once "comment")
 (#before! "{helper-line}"))

; The grammar misreads these, as it does "for i do" and "a=$b/$c.d".
((command name: (_) @_program) @untouched
 (#any-of? @_program "do" "done" "then" "else" "elif" "fi" "esac" "}"))
((command . (variable_assignment) @_first) @untouched
 (#match? @_first "\\$$"))

; What prints a result prints another one, since a test that only asks for output would notice none.
((command . name: (_) @_program) @site
 (#match? @_program "^(echo|printf|cat|sed|awk|tr|cut|sort|uniq|head|tail|wc|expr|bc|jq|basename|dirname|date|seq)$")
 (#not-match? @site " -i| -v")
 (#set! fault result)
 (#before! "_sqo {id} "))

; A probe is a command, so none goes where the last command's status is still wanted.
([(if_statement condition: (_) @site)
  (while_statement condition: (_) @site)
  (elif_clause . (_) @site)
  (list . (_) @site)
  (test_command) @site]
 (#not-kind? @site "comment" "variable_assignment" "declaration_command")
 (#not-contains? @site "heredoc_redirect" "comment")
 (#not-match? @site "^(true|false|:|set .*|(\\.|source) .*)$")
 (#set! fault condition)
 (#before! "{ ") (#after! "; _sqc {id} $?; }"))

((variable_assignment value: (_) @site)
 (#not-kind? @site "array")
 (#not-match? @site "\\$$")
 (#not-contains? @site "command_substitution")
 (#set! fault value)
 (#after! "$(_sqv {id})"))

([(command) (redirected_statement body: (command))] @site
 (#parent? @site "program" "compound_statement" "do_group" "if_statement" "elif_clause" "else_clause" "case_item" "subshell")
 (#not-match? @site "\\$\\{?(\\?|PIPESTATUS)|^(return|exit|:|true)$|^(set|shift|trap|cd|shopt|echo|printf|cat)( |$)")
 (#set! fault effect)
 (#before! "_sq {id} || "))

((list (command) @site .)
 (#not-match? @site "\\$\\{?(\\?|PIPESTATUS)|^(return|exit|:|true)$")
 (#set! fault effect)
 (#before! "{ _sq {id} || ") (#after! "; }"))
