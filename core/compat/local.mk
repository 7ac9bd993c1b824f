libcore_a_SOURCES += core/compat/markers.c
libcore_a_SOURCES += core/compat/markers.h
