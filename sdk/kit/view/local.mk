libsequant_kit_la_SOURCES += sdk/kit/view/narrate.c
libsequant_kit_la_SOURCES += sdk/kit/view/past_runs.c
libsequant_kit_la_SOURCES += sdk/kit/view/runview.c
libsequant_kit_la_SOURCES += sdk/kit/view/summary.c
