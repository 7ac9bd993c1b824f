command_LTLIBRARIES += plugins/commands/verify/verify.la
plugins_commands_verify_verify_la_SOURCES = \
	plugins/commands/verify/gaps.c \
	plugins/commands/verify/history.c \
	plugins/commands/verify/show.c \
	plugins/commands/verify/snapshot.c \
	plugins/commands/verify/sources.c \
	plugins/commands/verify/verify.c \
	plugins/commands/verify/verify.h \
	plugins/commands/verify/written.c
