command_LTLIBRARIES += plugins/commands/manual/manual.la
plugins_commands_manual_manual_la_SOURCES = \
	plugins/commands/manual/usage.c \
	plugins/commands/manual/manual.c \
	plugins/commands/manual/manual.h \
	plugins/commands/manual/markdown.c \
	plugins/commands/manual/roff.c
embedded += plugins/commands/manual/introduction.md plugins/commands/manual/overview.roff

# The program with the plugins of this build, and none of the builder's own.
own_sequant = SEQUANT_PLUGIN_PATH= XDG_DATA_HOME=/nonexistent ./sequant

# Which pages there are depends on the plugins that were built, so the program installs them.
install-data-local: install-man-pages
install-man-pages: all-local sequant$(EXEEXT)
	umask 022 && $(own_sequant) manual --man "$(DESTDIR)$(mandir)/man1"

uninstall-hook: uninstall-man-pages
uninstall-man-pages:
	for page in "$(DESTDIR)$(mandir)"/man1/sequant*.1; do \
	    if grep -qs '^\.TH .*"Sequant Manual"$$' "$$page"; then rm -f "$$page"; fi; \
	done

# Run this after adding or changing a command, a flag or a setting.
reference: all
	$(own_sequant) manual >$(srcdir)/docs/reference/commands.md
	$(own_sequant) schema --markdown >$(srcdir)/docs/reference/settings.md
	$(own_sequant) schema >$(srcdir)/docs/reference/settings.schema.json
.PHONY: install-man-pages uninstall-man-pages reference
