; The topic "gates"; docs/languages.md gives its captures.
