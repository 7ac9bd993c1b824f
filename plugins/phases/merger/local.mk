if PHASE_MERGER
phase_LTLIBRARIES += plugins/phases/merger/merger.la
endif
embedded += plugins/phases/merger/prompt.md
plugins_phases_merger_merger_la_SOURCES = \
	plugins/phases/merger/ancestry.c \
	plugins/phases/merger/combine.c \
	plugins/phases/merger/subsets.c \
	plugins/phases/merger/merger.c \
	plugins/phases/merger/merger.h \
	plugins/phases/merger/order.c \
	plugins/phases/merger/overlap.c \
	plugins/phases/merger/residue.c \
	plugins/phases/merger/review.c \
	plugins/phases/merger/together.c
