# `make bench BENCH_FLAGS='one memory'` measures only those rows. See docs/figures.md.
bench: all
	$(AM_V_at)$(PYTHON) $(srcdir)/tests/bench/bench.py ./sequant $(BENCH_FLAGS)
.PHONY: bench
