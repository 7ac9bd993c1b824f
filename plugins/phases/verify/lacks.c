/* What a command that failed may have lacked: something of the machine that the sandbox kept from
 * it, or a file that only the user's own checkout has. */
#include <fnmatch.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

#include "proof.h"

enum { FILES_MAX = 5, WORDS_MAX = 400 };

void advise(const proof *p, sq_finding *finding, const char *sentence)
{
    if (!finding)
        return;
    sq_list advice = sq_list_new(p->pool);
    sq_list_add_all(&advice, finding->advice);
    sq_list_add(&advice, sentence);
    finding->advice = advice.items;
}

const char *setting_to_add(const proof *p, const char *section, const char *key, sq_list more)
{
    sq_list all = sq_setting_list(p->pool, p->step->host, sq_fmt(p->pool, "%s.%s", section, key));
    sq_list_add_all(&all, more.items);
    for (size_t i = 0; i < all.len; i++)
        all.items[i] = sq_json_text(p->pool, sq_json_new_str(p->pool, all.items[i]));
    return sq_fmt(
        p->pool,
        "set %s.%s in .sequant/settings.json, and run this again: `{\"%s\": {\"%s\": [%s]}}`",
        section, key, section, key, sq_join(p->pool, all.items, ", "));
}

/* The files that projects keep out of git and that their tests read without a word. */
static bool holds_local_settings(const char *path)
{
    for (const char *const *pattern =
             SQ_STRINGS(".env", ".env.local", ".env.test*", ".env.dev", ".env.development",
                        ".env.development.local", ".dev.vars", "master.key", "test.key",
                        "database.yml", "local_settings.py", "local.properties",
                        "local.settings.json", "secrets.toml", "secrets.y*ml");
         *pattern; pattern++)
        if (fnmatch(*pattern, sq_path_name(path), 0) == 0)
            return !sq_ends(path, ".example");
    return false;
}

/* The words of the lines that miss something. A file that a stack trace names is there. */
static sq_list missed_words(const proof *p, const sq_check_result *result)
{
    sq_list words = sq_list_new(p->pool);
    for (const char **line = sq_lines(p->pool, result_text(p, result)).items; *line; line++) {
        const char *lower = sq_lower(p->pool, *line);
        bool misses = false;
        for (const char *const *sign = SQ_STRINGS(
                 "no such", "not found", "notfound", "enoent", "not exist", "n't exist", "missing",
                 "cannot", "can't", "could not", "couldn't", "unable", "failed to");
             *sign; sign++)
            misses |= sq_contains(lower, *sign);
        sq_list all = sq_split(p->pool, misses ? *line : "", " \t\"'`:,;()[]<>=");
        for (const char **word = all.items; *word && words.len < WORDS_MAX; word++) {
            const char *path = *word;
            while (sq_starts(path, "./") || sq_starts(path, "../"))
                path = strchr(path, '/') + 1;
            if (strpbrk(path, "./"))
                sq_list_add_once(&words,
                                 sq_dup_n(p->pool, path, strlen(path) - sq_ends(path, ".")));
        }
    }
    return words;
}

/* What set-up or a build makes is not to be copied. */
static bool is_made(const char *path)
{
    for (const char *const *folder = SQ_STRINGS(".sequant/", "build/", "dist/", "target/", "out/",
                                                ".venv/", "venv/", "node_modules/");
         *folder; folder++)
        if (sq_starts(path, *folder))
            return true;
    return sq_path_is_vendored(path);
}

/* The file that `entry`, an untracked file or folder, has for one of these words; or NULL. */
static const char *file_meant(const proof *p, const char *checkout, const char *entry,
                              const sq_list *words)
{
    for (const char **word = words->items; *word; word++) {
        if (!sq_ends(entry, "/")) {
            size_t length = strlen(entry), own = strlen(*word);
            if (sq_ends(entry, *word) && (length == own || entry[length - own - 1] == '/'))
                return entry;
        } else if (sq_starts(*word, entry) && sq_is_file(sq_path(p->pool, checkout, *word))) {
            return *word;
        }
    }
    return NULL;
}

static const sq_list *untracked_files(proof *p, const char *checkout)
{
    sq_list *known = sq_eq(checkout, p->step->job->worktree) ? &p->left_in_worktree : &p->untracked;
    if (!known->items &&
        sq_git_records(known, p->pool, checkout,
                       SQ_STRINGS("ls-files", "-z", "--others", "--directory"), NULL) < 0)
        *known = sq_list_new(p->pool);
    return known;
}

/* With `guess`, files of local settings count even if the failure does not name them. */
static sq_list files_lacked(proof *p, const char *checkout, const sq_check_result *result,
                            bool guess)
{
    sq_list named = sq_list_new(p->pool), likely = sq_list_new(p->pool);
    sq_list words = missed_words(p, result);
    if (!words.len && !guess)
        return named;
    sq_list copied = sq_list_new(p->pool);
    sq_list_add_all(&copied, p->step->job->provisioned);
    for (const char **entry = untracked_files(p, checkout)->items; *entry; entry++) {
        const char *meant = is_made(*entry) ? NULL : file_meant(p, checkout, *entry, &words);
        sq_list *list = meant ? &named : &likely;
        const char *path = meant ? meant : *entry;
        if ((meant || (guess && holds_local_settings(path))) && list->len < FILES_MAX &&
            !sq_among(path, copied.items))
            sq_list_add(list, path);
    }
    return named.len ? named : likely;
}

sq_list lacks_of(proof *p, const sq_check_result *result, bool guess)
{
    const char *checkout = sq_or(p->step->job->checkout, ".");
    sq_list sentences = sq_list_new(p->pool), ignored = sq_list_new(p->pool),
            uncommitted = sq_list_new(p->pool);
    sq_list_add_all(&sentences, result->lacks);
    for (const char **path = files_lacked(p, checkout, result, guess).items; *path; path++) {
        bool is_ignored = sq_git(p->pool, checkout, NULL, "check-ignore", "--quiet", "--", *path);
        sq_list_add(is_ignored ? &ignored : &uncommitted, *path);
    }
    if (ignored.len)
        sq_list_add(&sentences,
                    sq_fmt(p->pool,
                           "Your checkout has %s, which git ignores, so checks run without it. To "
                           "hand it over, %s",
                           name_some(p, ignored), setting_to_add(p, "run", "copyFiles", ignored)));
    if (uncommitted.len)
        sq_list_add(
            &sentences,
            sq_fmt(p->pool,
                   "Your checkout has %s, which is not committed, so checks run without "
                   "it. Commit and push it, or have git ignore it and list it in run.copyFiles.",
                   name_some(p, uncommitted)));
    const char *worktree = p->step->job->worktree;
    sq_list left = sq_list_new(p->pool);
    if (worktree && !sq_eq(worktree, checkout) && !ignored.len && !uncommitted.len)
        left = files_lacked(p, worktree, result, false);
    if (left.len)
        sq_list_add(
            &sentences,
            sq_fmt(p->pool,
                   "The worktree has %s, which is not committed. Checks get it only if "
                   "set-up or the build makes it; if it is source, commit it with `git add -f`.",
                   name_some(p, left)));
    return sentences;
}

sq_finding *with_lacks(proof *p, sq_finding *finding, const sq_check_result *result, bool guess)
{
    sq_list sentences = finding ? lacks_of(p, result, guess) : sq_list_new(p->pool);
    for (size_t i = 0; i < sentences.len; i++)
        advise(p, finding, sentences.items[i]);
    return finding;
}
