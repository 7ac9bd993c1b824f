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

libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/ask.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/call.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/clock.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/diff.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/disk.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/error.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/failure.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/file.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/git.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/hosted.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/http.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/invoke.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/json.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/language.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/markdown.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/narrate.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/opencode.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/paths.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/pool.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/proc.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/prompt.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/providers.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/remote.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/rest.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/rules.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/runview.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/secrets.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/shape.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/slot.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/spent.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/step.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/str.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/term.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/text.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/turn.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/verdict.h
libsequant_sdk_a_SOURCES += sdk/include/sequant/kit/work.h

include sdk/kit/agent/local.mk
include sdk/kit/base/local.mk
include sdk/kit/files/local.mk
include sdk/kit/forge/local.mk
include sdk/kit/phase/local.mk
include sdk/kit/rest/local.mk
include sdk/kit/secrets/local.mk
include sdk/kit/source/local.mk
include sdk/kit/view/local.mk
