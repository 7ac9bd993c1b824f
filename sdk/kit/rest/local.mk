libsequant_kit_la_SOURCES += sdk/kit/rest/hosted.c
libsequant_kit_la_SOURCES += sdk/kit/rest/hosted_issues.c
libsequant_kit_la_SOURCES += sdk/kit/rest/hosted_pulls.c
libsequant_kit_la_SOURCES += sdk/kit/rest/hosted_repo.c
libsequant_kit_la_SOURCES += sdk/kit/rest/http.c
libsequant_kit_la_SOURCES += sdk/kit/rest/libcurl.c
libsequant_kit_la_SOURCES += sdk/kit/rest/libcurl.h
libsequant_kit_la_SOURCES += sdk/kit/rest/rest.c
if HAVE_CURL
endif
