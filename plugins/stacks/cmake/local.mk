stack_LTLIBRARIES += plugins/stacks/cmake/cmake.la
plugins_stacks_cmake_cmake_la_SOURCES = \
	plugins/stacks/cmake/chosen.c \
	plugins/stacks/cmake/cmake.h \
	plugins/stacks/cmake/options.c \
	plugins/stacks/cmake/cmake.c
