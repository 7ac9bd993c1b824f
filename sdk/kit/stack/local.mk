libsequant_kit_la_SOURCES += sdk/kit/stack/project.c
libsequant_kit_la_SOURCES += sdk/kit/stack/read_format.c
libsequant_kit_la_SOURCES += sdk/kit/stack/read_junit.c
libsequant_kit_la_SOURCES += sdk/kit/stack/read_rows.c
libsequant_kit_la_SOURCES += sdk/kit/stack/read_tap.c
libsequant_kit_la_SOURCES += sdk/kit/stack/reading.c
libsequant_kit_la_SOURCES += sdk/kit/stack/test_pairs.c
libsequant_kit_la_SOURCES += sdk/kit/stack/test_results.c
