libsequant_kit_la_SOURCES += sdk/kit/secrets/find.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/hide.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/judge.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/known.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/learn.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/parts.h
libsequant_kit_la_SOURCES += sdk/kit/secrets/read.c
libsequant_kit_la_SOURCES += sdk/kit/secrets/strip.c
