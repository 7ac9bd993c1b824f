include lib/checks/local.mk
include lib/command/local.mk
include lib/reports/local.mk
include lib/setup/local.mk
