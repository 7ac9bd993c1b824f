if RENDERER_PROGRESS
renderer_LTLIBRARIES += plugins/renderers/progress/progress.la
endif
plugins_renderers_progress_progress_la_SOURCES = plugins/renderers/progress/progress.c
