libcore_a_SOURCES += core/job/directives.c
libcore_a_SOURCES += core/job/directives.h
libcore_a_SOURCES += core/job/job.c
libcore_a_SOURCES += core/job/job.h
libcore_a_SOURCES += core/job/phase_plan.c
libcore_a_SOURCES += core/job/phase_plan.h
