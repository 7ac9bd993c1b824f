# make && make install                     for yourself
# make && sudo make install PLUGINDIR="$(pkg-config --variable=plugindir sequant)"   for everyone
CFLAGS ?= -O2 -Wall -Wextra
PKG_CONFIG ?= pkg-config
PLUGINDIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/sequant

brick.so: brick.c
	$(PKG_CONFIG) --print-errors --exists sequant
	$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $< \
	    $$($(PKG_CONFIG) --cflags --libs sequant)

install: brick.so
	mkdir -p "$(DESTDIR)$(PLUGINDIR)/stacks"
	install -m 644 $< "$(DESTDIR)$(PLUGINDIR)/stacks/"

clean:
	rm -f brick.so

.PHONY: install clean
