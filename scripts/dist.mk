# What is installed besides the program, and the tarball, which holds all that git does and the
# grammars.

EXTRA_DIST += .ci .clang-format .clang-tidy .gitignore LICENSE biome.json bootstrap pyproject.toml
whole_folders = contrib docs scripts tests

dist_doc_DATA = README.md CHANGELOG.md

# The pages and examples are installed by pattern, so that a new one needs no line here.
manual = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/,docs/*.* docs/*/*.*)))
examples = $(patsubst $(srcdir)/contrib/%,%,$(wildcard $(addprefix $(srcdir)/contrib/examples/*/, \
	Makefile *.c *.rs *.sh Cargo.*)))

install-data-local: install-manual
install-manual:
	for file in $(manual) $(examples); do \
	    case $$file in docs/*) from=$(srcdir) ;; *) from=$(srcdir)/contrib ;; esac; \
	    $(MKDIR_P) "$(DESTDIR)$(docdir)/$${file%/*}" && \
	    $(INSTALL_DATA) "$$from/$$file" "$(DESTDIR)$(docdir)/$$file" || exit 1; \
	done

uninstall-local: uninstall-manual
uninstall-manual:
	for file in $(manual) $(examples); do rm -f "$(DESTDIR)$(docdir)/$$file"; done

# The language plugins hold other people's grammars, whose licences ask to go with every copy.
grammars = $(shell sed -n 's/^\([a-z][^ ]*\) .*/\1/p' $(srcdir)/scripts/grammars.txt)
licencedir = $(docdir)/licences

install-data-local: install-licences
install-licences:
	$(MKDIR_P) "$(DESTDIR)$(licencedir)"
	for name in $(grammars); do \
	    $(INSTALL_DATA) $(GRAMMARS)/$$name/LICENSE \
	        "$(DESTDIR)$(licencedir)/tree-sitter-$$name.txt" || exit 1; \
	done

uninstall-local: uninstall-licences
uninstall-licences:
	rm -f $(grammars:%="$(DESTDIR)$(licencedir)/tree-sitter-%.txt")

# EXTRA_DIST would add the build's folders of the same names. Tools leave things in these too.
dist-hook:
	cp -fpR $(addprefix $(srcdir)/,$(whole_folders)) $(distdir)
	$(MKDIR_P) $(distdir)/grammars
	cp -fpR $(grammars:%=$(GRAMMARS)/%) $(distdir)/grammars
	chmod -R u+w $(distdir)
	cd $(distdir) && find $(whole_folders) \( -name __pycache__ -o -name node_modules \
	    -o -name target -o -name .deps -o -name .libs -o -name .dirstamp -o -name '*.o' \
	    -o -name '*.l[ao]' -o -name '*.so' -o -name '*.inc' -o -name '*~' -o -path tests/unit/run \
	    \) -prune -exec rm -rf {} +

# distcheck is about the packaging, so its `make check` runs the unit tests and only these.
DISTCHECK_TESTS = test_demo.py test_plugins.py test_processes.py
# Through a variable, since Automake drops its own rule for a target that is named here.
distcheck = distcheck
$(distcheck): distcheck-tools
$(distcheck): export PYTEST_FLAGS = $(addprefix tests/e2e/,$(DISTCHECK_TESTS))
$(distcheck): export SEQUANT_TEST_PYTHON ?= $(abs_builddir)/venv/bin/python
$(distcheck): export SEQUANT_TEST_TOOLS ?= $(abs_builddir)/tools
distcheck-tools:
	test "$$SEQUANT_TEST_PYTHON" != "$(abs_builddir)/venv/bin/python" || \
	    $(srcdir)/scripts/venv venv $(srcdir)/tests/requirements.txt

# The example builds against what was installed. With KEEP_INSTALLED=FOLDER, scripts/release keeps
# a copy of what distcheck installed, which saves it a build.
installcheck-local:
	rm -rf example && cp -R "$(docdir)/examples/changelog" example
	PKG_CONFIG_PATH="$(pkgconfigdir):$$PKG_CONFIG_PATH" MAKEFLAGS= $(MAKE) -C example CC="$(CC)"
	"$(bindir)/sequant" plugins check example/changelog.so
	rm -rf example
	test -z "$(KEEP_INSTALLED)" || cp -R "$(prefix)" "$(KEEP_INSTALLED)"

.PHONY: install-manual uninstall-manual install-licences uninstall-licences distcheck-tools
