# make && make install                     for yourself
# make && sudo make install PLUGINDIR="$(pkg-config --variable=plugindir sequant)"   for everyone
CFLAGS ?= -O2 -Wall -Wextra
PKG_CONFIG ?= pkg-config
PLUGINDIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/sequant

changelog.so: changelog.c
	$(PKG_CONFIG) --print-errors --exists sequant json-c
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $< \
	    $$($(PKG_CONFIG) --cflags --libs sequant json-c)

install: changelog.so
	mkdir -p "$(DESTDIR)$(PLUGINDIR)/phases"
	install -m 644 $< "$(DESTDIR)$(PLUGINDIR)/phases/"

clean:
	rm -f changelog.so

.PHONY: install clean
