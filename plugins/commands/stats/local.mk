if COMMAND_STATS
command_LTLIBRARIES += plugins/commands/stats/stats.la
endif
plugins_commands_stats_stats_la_SOURCES = \
	plugins/commands/stats/figures.c \
	plugins/commands/stats/show.c \
	plugins/commands/stats/stats.c \
	plugins/commands/stats/stats.h
