renderer_LTLIBRARIES += plugins/renderers/lines/lines.la
plugins_renderers_lines_lines_la_SOURCES = plugins/renderers/lines/lines.c
