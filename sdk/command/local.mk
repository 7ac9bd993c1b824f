libsequant_sdk_a_SOURCES += sdk/command/invoke.h
if HAVE_MICROHTTPD
libsequant_sdk_a_SOURCES += sdk/command/loopback.c
endif
libsequant_sdk_a_SOURCES += sdk/command/loopback.h
libsequant_sdk_a_SOURCES += sdk/command/target.c
libsequant_sdk_a_SOURCES += sdk/command/target.h
libsequant_sdk_a_SOURCES += sdk/command/version.c
libsequant_sdk_a_SOURCES += sdk/command/version.h
libsequant_sdk_a_SOURCES += sdk/command/branches.c
libsequant_sdk_a_SOURCES += sdk/command/branches.h
libsequant_sdk_a_SOURCES += sdk/command/removal.c
libsequant_sdk_a_SOURCES += sdk/command/removal.h
