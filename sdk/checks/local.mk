# Stacks, trees, running a command on a tree, and reading test reports.
libsequant_sdk_a_SOURCES += sdk/checks/language.h
libsequant_sdk_a_SOURCES += sdk/checks/paths.h
libsequant_sdk_a_SOURCES += sdk/checks/results.h
libsequant_sdk_a_SOURCES += sdk/checks/stack.h
libsequant_sdk_a_SOURCES += sdk/checks/checkout.c
libsequant_sdk_a_SOURCES += sdk/checks/execute.c
libsequant_sdk_a_SOURCES += sdk/checks/leftovers.c
libsequant_sdk_a_SOURCES += sdk/checks/modules.c
libsequant_sdk_a_SOURCES += sdk/checks/modules.h
libsequant_sdk_a_SOURCES += sdk/checks/result_cache.c
libsequant_sdk_a_SOURCES += sdk/checks/runner.c
libsequant_sdk_a_SOURCES += sdk/checks/runner.h
libsequant_sdk_a_SOURCES += sdk/checks/scratch.h
libsequant_sdk_a_SOURCES += sdk/checks/setup.c
libsequant_sdk_a_SOURCES += sdk/checks/slot.c
libsequant_sdk_a_SOURCES += sdk/checks/snapshot.c
libsequant_sdk_a_SOURCES += sdk/checks/submodules.c
libsequant_sdk_a_SOURCES += sdk/checks/trees.c
libsequant_sdk_a_SOURCES += sdk/checks/trees.h
include sdk/checks/stacks.mk
