renderer_LTLIBRARIES += plugins/renderers/json/json.la
plugins_renderers_json_json_la_SOURCES = plugins/renderers/json/json.c
