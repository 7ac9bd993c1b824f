libcore_a_SOURCES += core/repo/claim.c
libcore_a_SOURCES += core/repo/claim.h
libcore_a_SOURCES += core/repo/history.c
libcore_a_SOURCES += core/repo/history.h
libcore_a_SOURCES += core/repo/repo.c
libcore_a_SOURCES += core/repo/repo.h
libcore_a_SOURCES += core/repo/worktree.c
libcore_a_SOURCES += core/repo/worktree.h
