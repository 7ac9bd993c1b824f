# ./bootstrap check makes an environment with tests/requirements.txt in the build folder.
PYTHON = $(firstword $(SEQUANT_TEST_PYTHON) $(wildcard venv/bin/python) python3)
RUN_TESTS = $(PYTHON) $(srcdir)/scripts/run_tests.py $(builddir) $(PYTEST_FLAGS)

check-local:
	$(AM_V_at)$(RUN_TESTS)

built-sources: $(BUILT_SOURCES)
.PHONY: built-sources
