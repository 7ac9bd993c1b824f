# The core loads this when a plugin first asks for it.
extension_LTLIBRARIES = lib/checks/checks.la
lib_checks_checks_la_SOURCES = lib/checks/extension.c
lib_checks_checks_la_LIBADD = $(GIT2_LIBS)

libprivate_a_SOURCES += lib/checks/checkout.c
libprivate_a_SOURCES += lib/checks/execute.c
libprivate_a_SOURCES += lib/checks/faults.c
libprivate_a_SOURCES += lib/checks/hooks.c
libprivate_a_SOURCES += lib/checks/hooks.h
libprivate_a_SOURCES += lib/checks/leftovers.c
libprivate_a_SOURCES += lib/checks/loan.c
libprivate_a_SOURCES += lib/checks/probe.c
libprivate_a_SOURCES += lib/checks/probe.h
libprivate_a_SOURCES += lib/checks/readings.c
libprivate_a_SOURCES += lib/checks/readings.h
libprivate_a_SOURCES += lib/checks/result_cache.c
libprivate_a_SOURCES += lib/checks/runner.c
libprivate_a_SOURCES += lib/checks/runner.h
libprivate_a_SOURCES += lib/checks/scratch.h
libprivate_a_SOURCES += lib/checks/setup.c
libprivate_a_SOURCES += lib/checks/setup_record.c
libprivate_a_SOURCES += lib/checks/slot.c
libprivate_a_SOURCES += lib/checks/snapshot.c
libprivate_a_SOURCES += lib/checks/submodules.c
libprivate_a_SOURCES += lib/checks/trees.c
libprivate_a_SOURCES += lib/checks/trees.h
libprivate_a_SOURCES += lib/command/modules.h
