command_LTLIBRARIES += plugins/commands/assess-render/assess-render.la
plugins_commands_assess_render_assess_render_la_SOURCES = \
	plugins/commands/assess-render/assess_render.c
