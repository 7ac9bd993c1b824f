libprivate_a_SOURCES += lib/detect/commands.c
libprivate_a_SOURCES += lib/detect/commands.h
libprivate_a_SOURCES += lib/detect/projects.c
libprivate_a_SOURCES += lib/detect/projects.h
libprivate_a_SOURCES += lib/detect/survey.c
libprivate_a_SOURCES += lib/detect/survey.h
