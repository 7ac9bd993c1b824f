# All of the core but main() is an archive, which the unit tests link too.
noinst_LIBRARIES += libcore.a
libcore_a_SOURCES =
CORE_LIBS = libcore.a libprivate.a $(KIT_LIBS) $(FFI_LIBS)

bin_PROGRAMS += sequant
sequant_SOURCES = core/cli/main.c
sequant_LDFLAGS = -Wl,-rpath,$(ORIGIN)/uninstalled-plugins/lib \
	-Wl,-rpath,$(patsubst $(dir $(bindir))%,$(ORIGIN)/../%,$(libdir))
sequant_DEPENDENCIES = libcore.a libprivate.a
sequant_LDADD = $(CORE_LIBS)

# It holds the installation's paths, which configure may have changed.
core/plugin/loader.$(OBJEXT): sequant.pc

include core/cli/local.mk
include core/run/local.mk
include core/pipeline/local.mk
include core/publish/local.mk
include core/agent/local.mk
include core/job/local.mk
include core/plugin/local.mk
include core/verdict/local.mk
include core/compat/local.mk
include core/sandbox/local.mk
include core/issue/local.mk
include core/repo/local.mk
include core/store/local.mk
include core/os/local.mk
