stack_LTLIBRARIES += plugins/stacks/rust/rust.la
embedded += plugins/stacks/rust/cargo.sh
plugins_stacks_rust_rust_la_SOURCES = \
	plugins/stacks/rust/chosen.c \
	plugins/stacks/rust/reader.c \
	plugins/stacks/rust/paths.c \
	plugins/stacks/rust/rust.c \
	plugins/stacks/rust/rust.h
