libsequant_sdk_a_SOURCES += sdk/kit/rest/hosted.c
libsequant_sdk_a_SOURCES += sdk/kit/rest/hosted_issues.c
libsequant_sdk_a_SOURCES += sdk/kit/rest/hosted_pulls.c
libsequant_sdk_a_SOURCES += sdk/kit/rest/hosted_repo.c
if HAVE_CURL
libsequant_sdk_a_SOURCES += sdk/kit/rest/http.c
libsequant_sdk_a_SOURCES += sdk/kit/rest/libcurl.c
endif
libsequant_sdk_a_SOURCES += sdk/kit/rest/libcurl.h
libsequant_sdk_a_SOURCES += sdk/kit/rest/rest.c
