# All of the core but main() is an archive, which the unit tests link too.
noinst_LIBRARIES += libcore.a
libcore_a_SOURCES =
CORE_LIBS = libcore.a libsequant-sdk.a $(JSONC_LIBS) $(CMARK_LIBS) $(FFI_LIBS) -lm

include core/issue/local.mk
