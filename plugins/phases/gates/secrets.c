/* Secrets in any commit of the branch. A push publishes them all, so the last one is not enough.
 * This gate also runs before each push, where it has no `change`. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/secrets.h>

#include "gate.h"

/* How the commit ends that `sequant verify` makes of uncommitted work. */
#define SNAPSHOT_END " 1000000000 +0000\n\nUncommitted work\n"
enum { POINTER_LINES = 10, PIECE_BYTES = 1 << 20, OVERLAP_BYTES = 32 << 10 };

struct search {
    struct gate *gate;
    sq_pool *pool; /* of one commit */
    const char *git_dir, *base, *head, *commit;
    sq_list allowed;
    bool by_shape;       /* otherwise only what was handed over counts */
    bool is_uncommitted; /* the commit only stands for the work in the user's folder */
    sq_json *seen;
};

/* Through stdin, so that the secret is never on a command line. */
static bool is_in_tree(const struct search *search, const char *commit, const char *value)
{
    sq_output output;
    sq_proc git = {.argv = SQ_STRINGS("grep", "-q", "-F", "-f", "-", commit, "--"),
                   .folder = search->git_dir,
                   .input = value};
    return sq_git_run(search->pool, &git, &output, NULL) == 0 && output.code == 0;
}

/* The start of a key's first line is the same in all keys of its type; a later one is its own. */
static const char *telling_part(sq_pool *pool, const char *value)
{
    sq_list lines = sq_lines(pool, value);
    return lines.len > 2 ? lines.items[lines.len - 2] : lines.items[0];
}

static bool is_new(struct search *search, const char *path, const char *what)
{
    const char *key = sq_fmt(search->pool, "%s\n%s", path ? path : "", what);
    bool seen = sq_json_get(search->seen, key);
    sq_json_set(search->seen, key, sq_json_new_bool(search->pool, true));
    return !seen;
}

/* `part` is the start of a phrase, such as "the message of ". */
static const char *place_and_remedy(const struct search *search, const char *part)
{
    if (search->is_uncommitted)
        return sq_fmt(search->pool,
                      "%syour uncommitted work. Take it out, or have git ignore the file.", part);
    return sq_fmt(search->pool,
                  "%scommit %.7s. Take it out by amending or squashing: a later commit that "
                  "deletes it is not enough.",
                  part, search->commit);
}

static void report(struct search *search, const sq_secret *secret, const char *value,
                   const char *path, int line)
{
    struct gate *gate = search->gate;
    if (!is_new(search, path, value))
        return;
    if (path && !sq_secret_counts(secret, path))
        gate_question(gate, path, line, "This looks like %s. Is it made up?", secret->kind);
    else if (is_in_tree(search, search->base, telling_part(search->pool, value)))
        gate_question(gate, path, line, "This repeats %s that the base already has. Is it made up?",
                      secret->kind);
    else
        gate_finding(gate, SQ_NOT_MET, path, line, "A secret, %s, is in %s%s", secret->kind,
                     place_and_remedy(search, path ? "" : "the message of "),
                     path ? " If it is made up, list the file in gates.allowSecretsIn." : "");
}

/* No setting excuses these: a value from the user's own file or variable is not made up. */
static void report_known(struct search *search, const sq_secret *secret, const char *where,
                         const char *path, int line)
{
    if (is_new(search, path, secret->kind))
        gate_finding(search->gate, SQ_NOT_MET, path, line,
                     "A secret, %s, is in %s If it is no secret, commit it "
                     "to the base branch yourself.",
                     secret->kind, place_and_remedy(search, where));
}

static int line_at(const char *text, size_t *counted, size_t offset, int line)
{
    for (; line && *counted < offset; ++*counted)
        line += text[*counted] == '\n';
    return line;
}

static bool is_allowed(const struct search *search, const char *path)
{
    for (size_t i = 0; path && i < search->allowed.len; i++)
        if (sq_path_matches(search->allowed.items[i], path))
            return true;
    return false;
}

/* `first` is the line at the start of `text`, or 0 if lines mean nothing there. */
static void scan(struct search *search, const char *text, const char *path, int first)
{
    size_t counted = 0, length = strlen(text);
    int line = first;
    sq_secret secret, known;
    for (size_t at = 0; sq_secret_find_known(&secret, text, length, at);
         at = secret.start + secret.length) {
        line = line_at(text, &counted, secret.start, line);
        report_known(search, &secret, path ? "" : "the message of ", path, line);
    }
    if (!search->by_shape || is_allowed(search, path))
        return;
    counted = 0;
    line = first;
    for (size_t at = 0; sq_secret_find(&secret, text, at); at = secret.start + secret.length) {
        line = line_at(text, &counted, secret.start, line);
        if ((path || secret.certain) &&
            !sq_secret_find_known(&known, text + secret.start, secret.length, 0))
            report(search, &secret, sq_dup_n(search->pool, text + secret.start, secret.length),
                   path, line);
    }
}

static void scan_added_lines(struct search *search, const sq_diff_file *file)
{
    const sq_diff_lines *added = &file->added;
    for (size_t first = 0, next; first < added->len; first = next) {
        sq_buf run = sq_buf_new(search->pool);
        int line = added->items[first].number;
        for (next = first;
             next < added->len && added->items[next].number == line + (int)(next - first); next++)
            sq_buf_fmt(&run, "%s\n", added->items[next].text);
        scan(search, run.data, file->path, line);
    }
}

static bool is_utf16(const char *data)
{
    return sq_starts(data, "\xff\xfe") || sq_starts(data, "\xfe\xff");
}

/* Without its NULs, UTF-16 reads as ASCII. In other binary files a NUL ends a string. */
static const char *as_text(sq_pool *pool, const char *data, size_t length, bool wide)
{
    char *text = sq_alloc(pool, length + 1), *end = text;
    for (size_t i = 0; i < length; i++)
        if (data[i] || !wide)
            *end++ = (char)(data[i] ? data[i] : '\n');
    return text;
}

static int scan_whole(struct search *search, const sq_diff_file *file)
{
    sq_buf bytes;
    if (sq_diff_blob(&bytes, search->pool, search->git_dir, file->blob, search->gate->step->err) <
        0)
        return -1;
    bool wide = is_utf16(bytes.data);
    scan(search, as_text(search->pool, bytes.data, bytes.len, wide), file->path,
         wide || !file->binary ? 1 : 0);
    return 0;
}

/* Where Git LFS keeps the content, if the change makes the file point to any. */
static const char *lfs_object(const struct search *search, const sq_diff_file *file)
{
    for (size_t i = 0; i < file->added.len && file->added.items[i].number <= POINTER_LINES; i++) {
        const char *text = file->added.items[i].text;
        if (!sq_starts(text, "oid sha256:"))
            continue;
        const char *id = text + strlen("oid sha256:");
        if (strspn(id, "0123456789abcdef") != 64)
            continue;
        const char *storage =
            sq_git(search->pool, search->git_dir, NULL, "config", "--type=path", "lfs.storage");
        return sq_fmt(search->pool, "%s/objects/%.2s/%.2s/%.64s",
                      sq_path(search->pool, search->git_dir, sq_blank(storage) ? "lfs" : storage),
                      id, id + 2, id);
    }
    return NULL;
}

/* It may be huge, so it is read in pieces that overlap by more than a secret's length. */
static int scan_pieces(struct search *search, FILE *object, const char *path)
{
    const sq_step *step = search->gate->step;
    struct search piece = *search;
    char *data = sq_alloc(search->pool, PIECE_BYTES + 1);
    size_t length = fread(data, 1, PIECE_BYTES, object);
    bool wide = is_utf16(data);
    for (int line = 1;;) {
        size_t counted = 0;
        line = line < INT32_MAX - PIECE_BYTES && (wide || !memchr(data, 0, length)) ? line : 0;
        piece.pool = sq_pool_new();
        scan(&piece, as_text(piece.pool, data, length, wide), path, line);
        sq_pool_free(piece.pool);
        if (length < PIECE_BYTES)
            return 0;
        if (step->host->wait(step->host, 0, step->err) < 0)
            return -1;
        line = line_at(data, &counted, length - OVERLAP_BYTES, line);
        memmove(data, data + length - OVERLAP_BYTES, OVERLAP_BYTES);
        length =
            OVERLAP_BYTES + fread(data + OVERLAP_BYTES, 1, PIECE_BYTES - OVERLAP_BYTES, object);
    }
}

static int scan_large(struct search *search, const sq_diff_file *file)
{
    sq_error *err = search->gate->step->err;
    int ends[2];
    if (sq_proc_pipe(ends, err) < 0)
        return -1;
    sq_proc git = {SQ_STRINGS("git", "-c", "safe.bareRepository=all", "--no-replace-objects",
                              "cat-file", "blob", file->blob),
                   .env = SQ_STRINGS("GIT_DIR", "GIT_COMMON_DIR"), .folder = search->git_dir,
                   .ends_with_us = true};
    pid_t pid = sq_proc_start(&git, (int[]){-1, ends[1], -1}, 3, err);
    close(ends[1]);
    FILE *blob = fdopen(ends[0], "rb");
    int rc = pid < 0 ? -1 : blob ? scan_pieces(search, blob, file->path) : 0;
    bool whole = blob && feof(blob);
    if (blob)
        fclose(blob); /* which ends git, if it had more to say */
    else
        close(ends[0]);
    if (pid > 0 && (sq_proc_wait(pid) != 0 || !whole) && rc == 0)
        return sq_fail(err, SQ_EIO, "git cannot read %s of %.12s", file->path, search->commit);
    return rc;
}

static int scan_lfs(struct search *search, const sq_diff_file *file)
{
    const char *path = lfs_object(search, file);
    FILE *object = path ? fopen(path, "rb") : NULL;
    if (!path || (!object && errno == ENOENT)) /* what is not here cannot be uploaded from here */
        return 0;
    int rc = object ? scan_pieces(search, object, file->path) : 0;
    if (!object || ferror(object))
        rc = sq_fail(search->gate->step->err, SQ_EIO,
                     "cannot read '%s', which Git LFS has for %s: %s", path, file->path,
                     strerror(errno));
    if (object)
        fclose(object);
    return rc;
}

static void scan_name(struct search *search, const char *path)
{
    sq_secret secret;
    if (sq_secret_find_known(&secret, path, strlen(path), 0) ||
        (search->by_shape && sq_secret_find(&secret, path, 0) && secret.certain &&
         !is_allowed(search, path)))
        gate_finding(
            search->gate, SQ_NOT_MET, NULL, 0,
            "A secret, %s, is in the name of the file %s in commit %.7s. Rename it by amending or "
            "squashing: a later commit that renames it is not enough.",
            secret.kind, path, search->commit);
}

/* A key that replaces another leaves its header line unchanged. */
static bool may_be_a_key_file(const sq_diff_file *file)
{
    return file->status != 'A' && (sq_ends(file->path, ".pem") || sq_ends(file->path, ".key"));
}

static int scan_commit(struct search *search, const char *parent)
{
    sq_error *err = search->gate->step->err;
    sq_diff diff;
    sq_buf message;
    sq_proc git = {SQ_STRINGS("cat-file", "commit", search->commit), .folder = search->git_dir};
    if (sq_git_compare(&message, search->pool, &git, search->commit, search->commit, err) < 0 ||
        sq_diff_load(&diff, search->pool, search->git_dir, parent, search->commit, err) < 0)
        return -1;
    search->is_uncommitted = sq_ends(message.data, SNAPSHOT_END);
    scan(search, message.data, NULL, 0);
    for (const sq_diff_file *file = diff.files; file < diff.files + diff.len; file++) {
        if (file->status == 'A' || file->status == 'R')
            scan_name(search, file->path);
        if (!file->blob || (!file->binary && !may_be_a_key_file(file)))
            scan_added_lines(search, file);
        else if ((file->large ? scan_large : scan_whole)(search, file) < 0)
            return -1;
        if (scan_lfs(search, file) < 0)
            return -1;
    }
    return 0;
}

int gate_secrets(struct gate *gate)
{
    const sq_phase_job *job = gate->step->job;
    struct search search = {
        .gate = gate,
        .git_dir = sq_or(job->git_dir, "."),
        .base = sq_or(job->base, ""),
        .head = sq_or(job->head, ""),
        .allowed = sq_setting_list(gate->pool, gate->step->host, "gates.allowSecretsIn"),
        .by_shape = sq_setting_bool(gate->step->host, "gates.secrets"),
        .seen = sq_json_new_obj(gate->pool)};
    sq_secret_set_base(search.git_dir, search.base);
    sq_buf listed;
    sq_proc git = {.argv = SQ_STRINGS("rev-list", "--reverse", "--topo-order", "--parents",
                                      sq_fmt(gate->pool, "%s..%s", search.base, search.head), "--"),
                   .folder = search.git_dir};
    if (sq_git_compare(&listed, gate->pool, &git, search.base, search.head, gate->step->err) < 0)
        return -1;
    sq_list commits = sq_split(gate->pool, listed.data, "\n");
    int rc = 0;
    for (size_t i = 0; i < commits.len && rc == 0; i++) {
        search.pool = sq_pool_new();
        sq_list ids = sq_split(search.pool, commits.items[i], " ");
        search.commit = ids.items[0];
        rc = scan_commit(&search, ids.len > 1 ? ids.items[1] : search.base);
        sq_pool_free(search.pool);
    }
    gate->looked = commits.len > 0;
    gate->note = sq_fmt(gate->pool, "%zu commit%s", commits.len, commits.len == 1 ? "" : "s");
    return rc;
}
