libsequant_sdk_a_SOURCES += sdk/agent/failure.c
libsequant_sdk_a_SOURCES += sdk/agent/failure.h
libsequant_sdk_a_SOURCES += sdk/agent/turn.h
libsequant_sdk_a_SOURCES += sdk/agent/turn_read.c
libsequant_sdk_a_SOURCES += sdk/agent/turn_start.c
libsequant_sdk_a_SOURCES += sdk/agent/providers.c
libsequant_sdk_a_SOURCES += sdk/agent/providers.h
