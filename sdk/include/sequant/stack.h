/* A stack: how the projects of one language or build tool are found, set up, built and tested, and
 * how the results of their tests are read. Since 3.1.
 *
 * A stack has no instance, so its head's `open` and `close` are not called. Patterns are those of
 * a .gitignore, separated by spaces. Lists of strings end with NULL, and tables with {0}. */
#ifndef SEQUANT_STACK_H
#define SEQUANT_STACK_H

#include <sequant/plugin.h>
#include <sequant/test_results.h>

struct sq_pool; /* the kit's; a plugin that does without the kit can ignore it */

/* ---- Detection ---- */

typedef struct sq_project_file {
    const char *path;
    const char *text; /* of a manifest, a .gitignore, or a file that a stack `reads`; else NULL */
} sq_project_file;

/* One folder of a commit, which `describe` is asked about. */
typedef struct sq_project {
    uint32_t size;
    uint32_t index;               /* how many projects of this stack were found before it */
    const char *folder;           /* "" for the top */
    const sq_project_file *files; /* all of the commit, sorted by path */
    size_t file_count;
    struct sq_pool *pool;

    /* These are for `describe` to fill, and each is optional. A string must be a constant, or come
     * from `copy` or `pool`. Commands are for `sh -c`, in `folder`. Set-up must change no tracked
     * file, and install only into the checkout. `dev` starts a development server on $PORT. */
    const char *setup, *build, *lint, *typecheck, *test, *dev;
    const char *package_manager, *runner;
    const char *local_path; /* a folder for PATH, relative to wherever a command runs */
    uint32_t has_members;   /* it takes care of the projects of its stack below it */
    uint32_t only_tests;    /* it has no code to ship, and may be there to test another's */

    const char *(*copy)(const struct sq_project *project, const char *text);
    /* Puts a folder of the project ("" for itself) first in a variable such as PATH. */
    void (*search)(const struct sq_project *project, const char *variable, const char *folder);
    /* Sets a variable for every command, or with NULL unsets it. */
    void (*set)(const struct sq_project *project, const char *variable, const char *value);
    /* Names what may stay when a checkout is switched to another tree: dependencies, and caches
     * that cannot answer for the wrong tree. All else that is not tracked is removed. */
    void (*keep)(const struct sq_project *project, const char *pattern);
    /* Gives agents and commands a program of this name, first in PATH. `text` is a script. */
    void (*provide)(const struct sq_project *project, const char *name, const char *text);

    /* Also for `describe` to fill, and only where `setup` runs none of the project's own code. It
     * vouches that a file which is added or removed has no say in it, but for a manifest, nor has
     * the history. These are patterns of the files that it may open to no effect, or "". */
    const char *setup_ignores;
    /* For a kept cache that goes by the files' times: patterns of those whose changes it is sure to
     * notice. When any other file changes, these are all touched. */
    const char *cache_notices;
} sq_project;

/* A file that pins a project's dependencies. The user is warned if a project has some, and none of
 * them can be used. */
typedef struct sq_lockfile {
    const char *name;
    /* Separated by spaces, and any one will do. NULL if the stack's set-up never reads the file. */
    const char *programs;
} sq_lockfile;

/* A file that may name dependencies by their path, which `find_paths` is asked about. It is in a
 * commit, or in a folder that another such file has named. */
typedef struct sq_manifest {
    uint32_t size;
    const char *path, *text;
    struct sq_pool *pool;

    /* Names a package's folder or archive: absolute, or from the folder that the file is in. Paths
     * that stay in the repository may be named too, and are passed over. */
    void (*depends_on)(const struct sq_manifest *manifest, const char *path);
    /* Says that its tool also needs the nearest file or folder of this name above that folder. */
    void (*looks_above)(const struct sq_manifest *manifest, const char *name);
} sq_manifest;

/* ---- Reading results ---- */

/* What one reader has made of one run of a command. */
typedef struct sq_reading {
    uint32_t size;
    /* The reader sets this once it is sure that its runner ran. Until then its tests may be
     * look-alikes, and do not count. */
    uint32_t recognised;
    uint32_t partial;  /* the reader sets this if the runner stopped early */
    const char *limit; /* and this constant, if it met a limit of its own */
    void *state;       /* the reader's own, NULL at first */

    const struct sq_reader *reader;
    const char *checkout;
    const char *ran_in; /* the runner's own folder, where that is known */
    struct sq_pool *pool;

    /* Adds a test, with copies of the strings. `file` is optional. Returns the test, which the
     * reader may still change, or NULL once there are too many. */
    sq_test *(*add)(struct sq_reading *reading, const char *name, uint32_t status,
                    const char *file);
    sq_test **tests;
    size_t count;
    size_t bytes; /* about as much as its tests may come to hold */
} sq_reading;

enum sq_reader_trait {
    /* It counts only if no runner has reported in its own way, and no JUnit file was left. */
    SQ_READER_GENERAL = 1 << 0,
    SQ_READER_LAST = 1 << 1,   /* the same, and only if there was no TAP either */
    SQ_READER_RELAYS = 1 << 2, /* its runner may print the TAP or the like of its programs */
};

/* Every reader of every stack sees every run of tests, since any command can start any runner. */
typedef struct sq_reader {
    const char *name; /* required: the runner's, such as "pytest" */
    uint32_t traits;  /* enum sq_reader_trait */

    void (*line)(sq_reading *reading, const char *line); /* optional: of the output, uncoloured */
    void (*end)(sq_reading *reading);                    /* optional: after the last line */

    /* Optional: reads a report that this run wrote, of one of the two kinds below. */
    void (*file)(sq_reading *reading, const char *path);
    const char *patterns;  /* of reports in the checkout */
    const char *extension; /* of reports that a hook writes to @/reports, or to @/reports$PWD */
    /* Optional. After a line with one of these texts, the reports in @/reports$PWD are read at
     * once, since the command may start the runner again. */
    const char *const *last_lines;

    const void *data; /* the reader's own */
} sq_reader;

/* A way to make a runner report, wherever in a command it is started: a file, a variable, or both.
 * It must not change what the exit code means. In `value`, @ stands for the hooks' folder. */
typedef struct sq_hook {
    const char *words;       /* required: which call for it, in a project of another stack */
    const char *file, *text; /* optional; the file is executable if it starts with #! */
    const char *variable, *value, *separator; /* optional: put before what the variable holds */
    const char *program;                      /* optional: which must be installed */
    uint32_t survives_assignment;             /* 1: also put into a command's own VARIABLE=... */
    uint32_t only_with_probes;                /* 1: a variable, for runs on the switched tree */
} sq_hook;

/* ---- Running chosen tests ---- */

/* A test as it is written, by the @test of its language's outline. */
typedef struct sq_chosen_test {
    const char *file; /* relative to the project's folder */
    const char *name; /* without quotes; NULL for the whole file, as when the name is computed */
    /* The classes, modules or namespaces around it, the outermost first. Calls such as describe()
     * are not among them. */
    const char *const *groups;
    uint32_t line; /* where it starts, from 1; 0 for the whole file */
} sq_chosen_test;

/* ---- The sandbox ---- */

/* A file for the home folder that commands get in the sandbox. */
typedef struct sq_home_file {
    const char *place, *text;
    uint32_t for_setup_only;
} sq_home_file;

/* ---- The stack ---- */

enum sq_stack_rank {
    SQ_STACK_PRIMARY = 0,
    SQ_STACK_NATIVE = 1,  /* may be how a primary project builds its compiled parts */
    SQ_STACK_WRAPPER = 2, /* counts only where nothing else runs tests */
};

enum sq_stack_trait {
    /* The top folder is described even if it has no marker: last of all, and as a wrapper. */
    SQ_STACK_TRIES_TOP = 1 << 0,
    /* Its tools start each line of a member's tests with "NAME test: ". */
    SQ_STACK_LABELS_MEMBERS = 1 << 1,
    /* Installing a path dependency writes to its folder, so set-up is given a copy of that. */
    SQ_STACK_BUILDS_IN_PLACE = 1 << 2,
};

/* Every member after the head is optional. */
typedef struct sq_stack {
    sq_plugin head;
    uint32_t rank;   /* enum sq_stack_rank */
    uint32_t traits; /* enum sq_stack_trait */
    int32_t order;   /* among those of its rank; the shipped ones have 100, 200 and so on */

    const char *markers; /* names or patterns of the files that make a folder a project */
    const char *reads;   /* patterns of other files whose text `describe` needs */
    const char *samples; /* the same, where the first twenty are enough */
    const char *drives;  /* patterns of its files that name a native stack which it builds with */
    /* Fills in the project. Returns 0 if on a closer look the folder is none, and otherwise 1. */
    int (*describe)(sq_project *project);
    /* Patterns of files that decide what set-up installs, besides the well-known manifests. */
    const char *setup_files;

    const sq_reader *readers;
    const sq_hook *hooks;
    const char *const *test_env;    /* changes for every run of tests, as in sq_spawn's `env` */
    const char *const *early_stops; /* texts by which its tools say that they left tests out */
    const char *never_reports;      /* names of folders that are not searched for reports */

    /* What its tools need inside the sandbox, in projects of every stack. Secrets and logins go to
     * set-up alone. */
    const sq_need *sandbox;
    const sq_home_file *home_files;
    const char *const *caches; /* places in the home that outlast a command; the rest is removed */
    const char *const *system_settings; /* files under /etc that may hold its logins */
    /* For a file of SQ_NEED_LOGIN that builds cannot do without: writes what is left of it without
     * its logins, and returns 1. Returns 0 for any other file. */
    int (*without_logins)(const char *path, const char *text, const sq_sink *rest);

    /* The command that runs these tests, of which there is at least one, and as few others as the
     * runner allows. It is for `sh -c`, in the project's folder, after the build. Names and paths
     * are a stranger's text, and must be quoted. NULL if a file is none of this stack's, or if its
     * tests can only be run with all the rest.
     *
     * Of `project` it may use `folder`, `files`, `pool` and `copy`, and the `test`, `runner` and
     * `package_manager` that `describe` gave. Manifests, markers and the tests' files have text. */
    const char *(*test_command)(const sq_project *project, const sq_chosen_test *tests,
                                size_t count);

    const sq_lockfile *lockfiles;
    /* Patterns of the files for `find_paths`. Only a folder that has one counts as a package. */
    const char *path_files;
    /* What the base commit names outside the repository is shown to commands, read-only. */
    void (*find_paths)(const sq_manifest *manifest);
} sq_stack;

/* ---- The extension SQ_STACKS, which host.h's `extension` gives ---- */

#define SQ_STACKS "sq.stacks/1"

typedef struct sq_stacks {
    uint32_t size;
    /* Every installed stack, by rank and order, and then NULL. Fails, with NULL, if one does not
     * load: nobody can tell which tests it would have found. */
    const sq_stack *const *(*list)(const struct sq_host *host, sq_error *err);
} sq_stacks;

#endif
