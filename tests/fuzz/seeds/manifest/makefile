Makefile
TESTS = a \
 b
check test: all
	./run
lint:
TESTS = a
test:
	true
