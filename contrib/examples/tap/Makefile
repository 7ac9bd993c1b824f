# make && make install, then: sequant run 42 --renderer tap
PLUGINDIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/sequant
LIBRARY = libtap.$(if $(filter Darwin,$(shell uname)),dylib,so)

# A plugin's file has the plugin's name, without Cargo's "lib".
tap.so: tap.rs abi.rs Cargo.toml
	cargo build --release --target-dir target
	cp target/release/$(LIBRARY) $@

install: tap.so
	mkdir -p "$(DESTDIR)$(PLUGINDIR)/renderers"
	install -m 644 $< "$(DESTDIR)$(PLUGINDIR)/renderers/"

clean:
	rm -rf tap.so target

.PHONY: install clean
