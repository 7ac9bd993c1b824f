if COMMAND_RESPOND
command_LTLIBRARIES += plugins/commands/respond/respond.la
endif
plugins_commands_respond_respond_la_SOURCES = \
	plugins/commands/respond/feedback.c \
	plugins/commands/respond/replies.c \
	plugins/commands/respond/respond.c \
	plugins/commands/respond/respond.h \
	plugins/commands/respond/round.c
