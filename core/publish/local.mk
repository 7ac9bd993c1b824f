libcore_a_SOURCES += core/publish/publish.c
libcore_a_SOURCES += core/publish/publish.h
libcore_a_SOURCES += core/publish/pull_text.c
libcore_a_SOURCES += core/publish/pull_text.h
libcore_a_SOURCES += core/publish/push_checks.c
libcore_a_SOURCES += core/publish/push_checks.h
