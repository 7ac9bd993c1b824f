; The topic "outline"; docs/languages.md gives its captures.
