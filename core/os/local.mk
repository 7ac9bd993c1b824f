libcore_a_SOURCES += core/os/child.c
libcore_a_SOURCES += core/os/child.h
libcore_a_SOURCES += core/os/keeper.c
libcore_a_SOURCES += core/os/keeper.h
libcore_a_SOURCES += core/os/process.c
libcore_a_SOURCES += core/os/process.h
libcore_a_SOURCES += core/os/stop.c
libcore_a_SOURCES += core/os/stop.h
