# Stacks, trees, running a command on a tree, and reading test reports.
libsequant_sdk_a_SOURCES += sdk/checks/language.h
libsequant_sdk_a_SOURCES += sdk/checks/paths.h
libsequant_sdk_a_SOURCES += sdk/checks/results.h
libsequant_sdk_a_SOURCES += sdk/checks/stack.h
