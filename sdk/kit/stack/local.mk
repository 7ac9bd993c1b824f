libsequant_kit_la_SOURCES += sdk/kit/stack/test_pairs.c
libsequant_kit_la_SOURCES += sdk/kit/stack/test_results.c
