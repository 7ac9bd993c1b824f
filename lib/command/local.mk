libsequant_sdk_a_SOURCES += lib/command/branches.c
libsequant_sdk_a_SOURCES += lib/command/branches.h
if HAVE_MICROHTTPD
libsequant_sdk_a_SOURCES += lib/command/loopback.c
endif
libsequant_sdk_a_SOURCES += lib/command/loopback.h
libsequant_sdk_a_SOURCES += lib/command/predict.c
libsequant_sdk_a_SOURCES += lib/command/predict.h
libsequant_sdk_a_SOURCES += lib/command/removal.c
libsequant_sdk_a_SOURCES += lib/command/removal.h
libsequant_sdk_a_SOURCES += lib/command/target.c
libsequant_sdk_a_SOURCES += lib/command/target.h
libsequant_sdk_a_SOURCES += lib/command/version.c
libsequant_sdk_a_SOURCES += lib/command/version.h
