EXTRA_DIST += bootstrap pyproject.toml scripts/packages scripts/packages.txt scripts/venv
EXTRA_DIST += scripts/run_tests.py tests/requirements.txt tests/e2e contrib/demo

# ./bootstrap check makes an environment with tests/requirements.txt in the build folder.
PYTHON = $(firstword $(wildcard venv/bin/python) python3)
RUN_TESTS = $(PYTHON) $(srcdir)/scripts/run_tests.py $(builddir) $(PYTEST_FLAGS)

check-local:
	$(AM_V_at)$(RUN_TESTS)

built-sources: $(BUILT_SOURCES)
.PHONY: built-sources
