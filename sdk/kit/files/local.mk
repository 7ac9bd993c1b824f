libsequant_kit_la_SOURCES += sdk/kit/files/config_change.c
libsequant_kit_la_SOURCES += sdk/kit/files/file_kinds.c
libsequant_kit_la_SOURCES += sdk/kit/files/package_json.c
libsequant_kit_la_SOURCES += sdk/kit/files/parts.c
libsequant_kit_la_SOURCES += sdk/kit/files/parts.h
libsequant_kit_la_SOURCES += sdk/kit/files/parts_build.c
libsequant_kit_la_SOURCES += sdk/kit/files/parts_code.c
libsequant_kit_la_SOURCES += sdk/kit/files/test_parts.c
