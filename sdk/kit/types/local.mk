libsequant_kit_la_SOURCES += sdk/kit/types/counterexample.c
libsequant_kit_la_SOURCES += sdk/kit/types/criterion.c
libsequant_kit_la_SOURCES += sdk/kit/types/evidence.c
libsequant_kit_la_SOURCES += sdk/kit/types/finding.c
libsequant_kit_la_SOURCES += sdk/kit/types/issue.c
libsequant_kit_la_SOURCES += sdk/kit/types/job.c
libsequant_kit_la_SOURCES += sdk/kit/types/report.c
libsequant_kit_la_SOURCES += sdk/kit/types/verdict.c
