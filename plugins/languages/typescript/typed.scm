; With a signature, a value keeps its type for the files that import it.
((program) @once
 (#after! "\n/* istanbul ignore file */ /* c8 ignore start */\n"
          "function _sqv<T>(id: number, old: T): T;\n{helper}/* c8 ignore stop */\n"))
