if COMMAND_SERVE
command_LTLIBRARIES += plugins/commands/serve/serve.la
endif
plugins_commands_serve_serve_la_SOURCES = \
	plugins/commands/serve/jobs.c \
	plugins/commands/serve/replies.c \
	plugins/commands/serve/replies.h \
	plugins/commands/serve/protocol.c \
	plugins/commands/serve/result.c \
	plugins/commands/serve/serve.c \
	plugins/commands/serve/serve.h \
	plugins/commands/serve/tools.c
plugins_commands_serve_serve_la_LIBADD = $(MICROHTTPD_LIBS)
embedded += plugins/commands/serve/tools.json
