; The topic "sites"; docs/languages.md gives its captures.
