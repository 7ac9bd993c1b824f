if COMMAND_CONVENTIONS
command_LTLIBRARIES += plugins/commands/conventions/conventions.la
endif
plugins_commands_conventions_conventions_la_LIBADD = $(SYNTAX_LIBS)
plugins_commands_conventions_conventions_la_DEPENDENCIES = libsequant-syntax.a
plugins_commands_conventions_conventions_la_SOURCES = \
	plugins/commands/conventions/conventions.c \
	plugins/commands/conventions/detect.c \
	plugins/commands/conventions/detect.h
