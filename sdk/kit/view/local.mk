libsequant_sdk_a_SOURCES += sdk/kit/view/narrate.c
libsequant_sdk_a_SOURCES += sdk/kit/view/runview.c
libsequant_sdk_a_SOURCES += sdk/kit/view/summary.c
