abidir = $(includedir)/sequant
abi_HEADERS = \
	sdk/include/sequant/agent.h \
	sdk/include/sequant/base.h \
	sdk/include/sequant/command.h \
	sdk/include/sequant/events.h \
	sdk/include/sequant/forge.h \
	sdk/include/sequant/host.h \
	sdk/include/sequant/phase.h \
	sdk/include/sequant/plugin.h \
	sdk/include/sequant/renderer.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = sequant.pc

libsequant_sdk_a_SOURCES += sdk/abi.c

include sdk/util/local.mk
include sdk/checks/local.mk
include sdk/agent/local.mk
include sdk/phase/local.mk
include sdk/view/local.mk
include sdk/command/local.mk
include sdk/forge/local.mk
include sdk/setup/local.mk
