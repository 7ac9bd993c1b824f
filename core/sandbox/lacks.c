#include "core/sandbox/lacks.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>

#include "core/sandbox/home.h"
#include "core/sandbox/needs.h"
#include "core/sandbox/variables.h"

enum { LACKS_MAX = 8, NAME_MIN = 5 };

static void add(sq_guest *guest, const char *sentence)
{
    if (guest->lacks.len < LACKS_MAX)
        sq_list_add_once(&guest->lacks, sentence);
}

static const char *as_user_writes_it(sq_pool *pool, const char *path)
{
    const char *home = sq_env("HOME");
    return home && sq_path_within(path, home) ? sq_fmt(pool, "~%s", path + strlen(home)) : path;
}

/* The user's path that the guest was after, or NULL if it had one of its own. */
static const char *meant_by(const sq_guest *guest, const char *word)
{
    const char *rest = sq_starts(word, "~/")               ? word + 1
                       : sq_path_within(word, guest->home) ? word + strlen(guest->home)
                                                           : NULL;
    if (!rest)
        return word;
    if (!sq_env("HOME") || sq_exists(sq_fmt(guest->pool, "%s%s", guest->home, rest)))
        return NULL;
    return sq_fmt(guest->pool, "%s%s", sq_env("HOME"), rest);
}

/* Whether no setting should open it: it is the sandbox's own, or on the way to what it has. */
static bool is_beside_the_point(const sq_guest *guest, const char *real)
{
    const char *ours = sq_path_real(guest->pool, sq_home_root(guest->pool));
    for (const sq_rule *rule = guest->view.rules; rule; rule = rule->next)
        if (sq_path_within(rule->path, real) && sq_is_dir(real))
            return true;
    return sq_eq(real, "/") || sq_path_within(real, "/proc") || sq_path_within(real, "/dev") ||
           sq_eq(real, "/tmp") || (ours && sq_path_within(real, ours));
}

static void consider_path(sq_guest *guest, const char *word, bool could_not_write)
{
    sq_pool *pool = guest->pool;
    const char *path = meant_by(guest, word), *real = sq_path_real(pool, path);
    struct stat status;
    if (could_not_write && (!real || sq_view_access(&guest->view, real) != SQ_WRITE))
        add(guest,
            sq_fmt(pool, "the sandbox does not let it write %s; add that to sandbox.writable",
                   as_user_writes_it(pool, path ? path : word)));
    else if (real && sq_view_access(&guest->view, real) == SQ_HIDDEN && stat(real, &status) == 0 &&
             !is_beside_the_point(guest, real))
        add(guest,
            sq_fmt(pool, "the sandbox hides %s; if it may be read, add it to sandbox.readable%s",
                   as_user_writes_it(pool, path),
                   S_ISSOCK(status.st_mode) ? ", which gives all that its server can do" : ""));
}

static void find_paths(sq_guest *guest, const char *line)
{
    bool could_not_write = sq_contains(line, strerror(EROFS)) || sq_contains(line, "EROFS") ||
                           sq_contains(line, "read-only file system");
    /* The last bytes are those of the quotes that GNU's tools print. */
    sq_list words = sq_split(guest->pool, line, " \t'\"`:,;()[]<>=\xE2\x80\x98\x99");
    for (size_t i = 0; i < words.len; i++) {
        char *word = sq_dup(guest->pool, words.items[i]);
        while (sq_starts(word, "//"))
            word++;
        if (sq_ends(word, "."))
            word[strlen(word) - 1] = '\0';
        if (*word == '/' || sq_starts(word, "~/"))
            consider_path(guest, word, could_not_write);
    }
}

/* No setting opens these. */
static void find_mechanisms_limits(sq_guest *guest, const char *text)
{
    static const char *const limits[][2] = {
        {"/tmp/", "Landlock closes /tmp; have it use $TMPDIR"},
        {"openpty", "Landlock gives no terminals; do without"},
        {"pty devices", "Landlock gives no terminals; do without"},
        {"Address already in use", "Landlock shares this machine's ports; set verify.exclusive"},
        {"EADDRINUSE", "Landlock shares this machine's ports; set verify.exclusive"},
    };
    sq_list lines = sq_lines(guest->pool, text);
    for (size_t i = 0; i < lines.len && guest->sandbox->mechanism == SQ_LANDLOCK; i++) {
        const char *line = sq_replace(guest->pool, lines.items[i], guest->scratch, "");
        bool was_denied = sq_contains(sq_lower(guest->pool, line), "permission denied");
        for (size_t j = !was_denied; j < SQ_COUNT(limits); j++)
            if (sq_contains(line, limits[j][0]))
                add(guest, sq_fmt(guest->pool, "%s, or get bubblewrap (see 'sequant doctor')",
                                  limits[j][1]));
    }
}

static bool is_name_byte(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool mentions(const char *text, const char *name)
{
    for (const char *at = text; (at = strstr(at, name)); at++)
        if ((at == text || !is_name_byte(at[-1])) && !is_name_byte(at[strlen(name)]))
            return true;
    return false;
}

static void find_variables(sq_guest *guest, const char *text)
{
    sq_list names = sq_variable_names(guest->pool);
    const char *setting = guest->asked.kind == SQ_GUEST_AGENT   ? "run.modelVariables"
                          : guest->asked.kind == SQ_GUEST_SETUP ? "sandbox.setupVariables"
                                                                : "sandbox.variables";
    for (size_t i = 0; i < names.len; i++) {
        const char *name = names.items[i];
        if (strlen(name) >= NAME_MIN && mentions(text, name) && !sq_guest_variable(guest, name) &&
            !sq_needs_match(&guest->sandbox->forge_variables, name))
            add(guest,
                sq_fmt(guest->pool,
                       "the sandbox withholds the variable %s; if it may be read, add it to %s",
                       name, setting));
    }
}

void sq_lacks_find(sq_guest *guest)
{
    const char *text = sq_text_plain(guest->pool, sq_excerpt_text(guest->pool, &guest->said));
    sq_list lines = sq_lines(guest->pool, text);
    /* An agent talks of many files, and its last words say why it stopped. */
    size_t first = guest->asked.kind == SQ_GUEST_AGENT && lines.len > 5 ? lines.len - 5 : 0;
    for (size_t i = first; i < lines.len; i++)
        find_paths(guest, lines.items[i]);
    text = sq_join(guest->pool, lines.items + first, "\n");
    find_variables(guest, text);
    find_mechanisms_limits(guest, text);
}
