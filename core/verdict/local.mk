libcore_a_SOURCES += core/verdict/evidence.c
libcore_a_SOURCES += core/verdict/evidence.h
libcore_a_SOURCES += core/verdict/ledger.c
libcore_a_SOURCES += core/verdict/ledger.h
