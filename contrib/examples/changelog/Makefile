# make && make install                     for yourself
# make && sudo make install PLUGINDIR="$(pkg-config --variable=plugindir sequant)"   for everyone
CFLAGS ?= -O2 -Wall -Wextra
PKG_CONFIG ?= pkg-config
PLUGINDIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/sequant

changelog.so: changelog.c
	$(PKG_CONFIG) --print-errors --exists sequant-kit
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ $< \
	    $$($(PKG_CONFIG) --cflags --libs sequant-kit)

install: changelog.so
	mkdir -p "$(DESTDIR)$(PLUGINDIR)/phases"
	install -m 644 $< "$(DESTDIR)$(PLUGINDIR)/phases/"

clean:
	rm -f changelog.so

.PHONY: install clean
