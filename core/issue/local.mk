libcore_a_SOURCES += core/issue/issue.h
