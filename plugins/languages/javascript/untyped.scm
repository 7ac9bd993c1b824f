; Declarations of functions are hoisted, so the helper can come last.
((program) @once
 (#after! "\n/* istanbul ignore file */ /* c8 ignore start */\n{helper}/* c8 ignore stop */\n"))
