if COMMAND_ASSESS
command_LTLIBRARIES += plugins/commands/assess/assess.la
endif
plugins_commands_assess_assess_la_SOURCES = \
	plugins/commands/assess/assess.c \
	plugins/commands/assess/assess.h \
	plugins/commands/assess/decide.c \
	plugins/commands/assess/gather.c \
	plugins/commands/assess/report.c
