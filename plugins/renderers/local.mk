# One line for each plugin, whose folder has its own local.mk.
include plugins/renderers/lines/local.mk
include plugins/renderers/json/local.mk
include plugins/renderers/progress/local.mk
include plugins/renderers/tui/local.mk
include plugins/renderers/actions/local.mk
