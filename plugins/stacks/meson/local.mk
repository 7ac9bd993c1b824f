stack_LTLIBRARIES += plugins/stacks/meson/meson.la
plugins_stacks_meson_meson_la_SOURCES = \
	plugins/stacks/meson/chosen.c \
	plugins/stacks/meson/meson.h \
	plugins/stacks/meson/options.c \
	plugins/stacks/meson/meson.c
