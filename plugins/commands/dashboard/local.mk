if COMMAND_DASHBOARD
command_LTLIBRARIES += plugins/commands/dashboard/dashboard.la
endif
plugins_commands_dashboard_dashboard_la_SOURCES = \
	plugins/commands/dashboard/board.c \
	plugins/commands/dashboard/board.h \
	plugins/commands/dashboard/changes.c \
	plugins/commands/dashboard/dashboard.c \
	plugins/commands/dashboard/detail.c \
	plugins/commands/dashboard/journals.c
plugins_commands_dashboard_dashboard_la_LIBADD = $(MICROHTTPD_LIBS)
embedded += plugins/commands/dashboard/web/board.js
embedded += plugins/commands/dashboard/web/diff.js
embedded += plugins/commands/dashboard/web/icon.svg
embedded += plugins/commands/dashboard/web/issue.js
embedded += plugins/commands/dashboard/web/main.js
embedded += plugins/commands/dashboard/web/page.html
embedded += plugins/commands/dashboard/web/parts.js
embedded += plugins/commands/dashboard/web/place.js
embedded += plugins/commands/dashboard/web/review.js
embedded += plugins/commands/dashboard/web/stats.js
embedded += plugins/commands/dashboard/web/stream.js
embedded += plugins/commands/dashboard/web/style.css
