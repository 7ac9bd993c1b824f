command_LTLIBRARIES += plugins/commands/completion/completion.la
plugins_commands_completion_completion_la_SOURCES = \
	plugins/commands/completion/completion.c \
	plugins/commands/completion/offer.c \
	plugins/commands/completion/offer.h \
	plugins/commands/completion/words.c
embedded += $(bashcompletion_DATA) $(zshcompletion_DATA) $(fishcompletion_DATA)

# A distribution that keeps them elsewhere sets these for `make install`.
bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
bashcompletion_DATA = plugins/commands/completion/sequant.bash
zshcompletion_DATA = plugins/commands/completion/_sequant
fishcompletion_DATA = plugins/commands/completion/sequant.fish
