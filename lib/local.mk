# What the core and a few commands share. It is an archive, so each takes only what it calls.
noinst_LIBRARIES += libprivate.a
libprivate_a_SOURCES =

include lib/checks/local.mk
include lib/command/local.mk
include lib/detect/local.mk
include lib/grammar/local.mk
include lib/reports/local.mk
include lib/setup/local.mk
