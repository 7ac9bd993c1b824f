if RENDERER_TUI
renderer_LTLIBRARIES += plugins/renderers/tui/tui.la
endif
plugins_renderers_tui_tui_la_SOURCES = \
	plugins/renderers/tui/draw.h \
	plugins/renderers/tui/issue.c \
	plugins/renderers/tui/layout.c \
	plugins/renderers/tui/screen.c \
	plugins/renderers/tui/screen.h \
	plugins/renderers/tui/tui.c
