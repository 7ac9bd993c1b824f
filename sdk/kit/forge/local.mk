libsequant_sdk_a_SOURCES += sdk/kit/forge/remote.c
libsequant_sdk_a_SOURCES += sdk/kit/forge/slot.c
