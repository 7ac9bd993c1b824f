libsequant_kit_la_SOURCES += sdk/kit/files/file_kinds.c
libsequant_kit_la_SOURCES += sdk/kit/files/setup_inputs.c
libsequant_kit_la_SOURCES += sdk/kit/files/toml.c
