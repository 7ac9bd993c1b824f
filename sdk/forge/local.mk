# What the forge plugins share.
libsequant_sdk_a_SOURCES += sdk/forge/slot.c
libsequant_sdk_a_SOURCES += sdk/forge/slot.h
