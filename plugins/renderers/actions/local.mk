if RENDERER_ACTIONS
renderer_LTLIBRARIES += plugins/renderers/actions/actions.la
endif
plugins_renderers_actions_actions_la_SOURCES = \
	plugins/renderers/actions/actions.c \
	plugins/renderers/actions/report.c \
	plugins/renderers/actions/report.h
