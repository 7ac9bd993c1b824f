# What the forge plugins share.
libsequant_sdk_a_SOURCES += sdk/forge/hosted.c
libsequant_sdk_a_SOURCES += sdk/forge/hosted.h
libsequant_sdk_a_SOURCES += sdk/forge/hosted_issues.c
libsequant_sdk_a_SOURCES += sdk/forge/hosted_pulls.c
libsequant_sdk_a_SOURCES += sdk/forge/hosted_repo.c
if HAVE_CURL
libsequant_sdk_a_SOURCES += sdk/forge/http.c
libsequant_sdk_a_SOURCES += sdk/forge/libcurl.c
endif
libsequant_sdk_a_SOURCES += sdk/forge/libcurl.h
libsequant_sdk_a_SOURCES += sdk/forge/http.h
libsequant_sdk_a_SOURCES += sdk/forge/remote.c
libsequant_sdk_a_SOURCES += sdk/forge/remote.h
libsequant_sdk_a_SOURCES += sdk/forge/rest.c
libsequant_sdk_a_SOURCES += sdk/forge/rest.h
libsequant_sdk_a_SOURCES += sdk/forge/slot.c
libsequant_sdk_a_SOURCES += sdk/forge/slot.h
