if COMMAND_MERGE
command_LTLIBRARIES += plugins/commands/merge/merge.la
endif
plugins_commands_merge_merge_la_SOURCES = \
	plugins/commands/merge/batch.h \
	plugins/commands/merge/gather.c \
	plugins/commands/merge/merge.c \
	plugins/commands/merge/render.c \
	plugins/commands/merge/report.c \
	plugins/commands/merge/watch.c
