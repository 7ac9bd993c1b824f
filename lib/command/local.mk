libprivate_a_SOURCES += lib/command/accept_line.c
libprivate_a_SOURCES += lib/command/accept_line.h
libprivate_a_SOURCES += lib/command/base_branch.c
libprivate_a_SOURCES += lib/command/base_branch.h
libprivate_a_SOURCES += lib/command/branches.c
libprivate_a_SOURCES += lib/command/branches.h
libprivate_a_SOURCES += lib/command/copy_files.c
libprivate_a_SOURCES += lib/command/copy_files.h
libprivate_a_SOURCES += lib/command/loopback.h
libprivate_a_SOURCES += lib/command/modules.c
libprivate_a_SOURCES += lib/command/modules.h
libprivate_a_SOURCES += lib/command/points.h
libprivate_a_SOURCES += lib/command/predicted_files.c
libprivate_a_SOURCES += lib/command/predicted_files.h
libprivate_a_SOURCES += lib/command/process_age.c
libprivate_a_SOURCES += lib/command/process_age.h
libprivate_a_SOURCES += lib/command/target.c
libprivate_a_SOURCES += lib/command/target.h
libprivate_a_SOURCES += lib/command/teardown.c
libprivate_a_SOURCES += lib/command/teardown.h
libprivate_a_SOURCES += lib/command/version.c
libprivate_a_SOURCES += lib/command/version.h
libprivate_a_SOURCES += lib/command/worktree_removal.c
libprivate_a_SOURCES += lib/command/worktree_removal.h
if HAVE_MICROHTTPD
libprivate_a_SOURCES += lib/command/loopback.c
endif
