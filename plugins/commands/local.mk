# One line for each plugin, whose folder has its own local.mk.
include plugins/commands/status/local.mk
include plugins/commands/state/local.mk
include plugins/commands/logs/local.mk
include plugins/commands/stats/local.mk
include plugins/commands/ready/local.mk
include plugins/commands/respond/local.mk
include plugins/commands/verify/local.mk
include plugins/commands/serve/local.mk
include plugins/commands/dashboard/local.mk
