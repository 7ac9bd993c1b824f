/* Secrets in any commit of the branch. A push publishes them all, so the last one is not enough.
 * This gate also runs before each push, where it has no `change`. */
#include <string.h>

#include "gate.h"
#include "util/git.h"
#include "util/secrets.h"

struct search {
    struct gate *gate;
    sq_pool *pool; /* of one commit */
    const char *git_dir, *base, *head, *commit;
    sq_list allowed;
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

static void report(struct search *search, const sq_secret *secret, const char *value,
                   const char *path, int line)
{
    struct gate *gate = search->gate;
    const char *key = sq_fmt(search->pool, "%s\n%s", path ? path : "", value);
    if (sq_json_get(search->seen, key))
        return;
    sq_json_set(search->seen, key, sq_json_new_bool(gate->pool, true));
    if (path && !sq_secret_counts(secret, path))
        gate_question(gate, path, line, "This looks like %s. Is it made up?", secret->kind);
    else if (is_in_tree(search, search->base, telling_part(search->pool, value)))
        gate_question(gate, path, line, "This repeats %s that the base already has. Is it made up?",
                      secret->kind);
    else
        gate_finding(gate, SQ_NOT_MET, path, line,
                     "A secret, %s, is in %scommit %.7s. Take it out by amending or squashing: "
                     "a later commit that deletes it is not enough.%s",
                     secret->kind, path ? "" : "the message of ", search->commit,
                     path ? " If it is made up, list the file in gates.allowSecretsIn." : "");
}

/* `line` is that of the start of `text`, or 0 if lines mean nothing there. */
static void scan(struct search *search, const char *text, const char *path, int line)
{
    size_t counted = 0;
    sq_secret secret;
    for (size_t at = 0; sq_secret_find(&secret, text, at); at = secret.start + secret.length) {
        for (; line && counted < secret.start; counted++)
            line += text[counted] == '\n';
        if (path || secret.certain)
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

/* Without its NULs, UTF-16 reads as ASCII. In other binary files a NUL ends a string. */
static int scan_whole(struct search *search, const sq_diff_file *file)
{
    sq_buf bytes;
    if (sq_diff_blob(&bytes, search->pool, search->git_dir, file->blob, search->gate->step->err) <
        0)
        return -1;
    bool wide = sq_starts(bytes.data, "\xff\xfe") || sq_starts(bytes.data, "\xfe\xff");
    size_t length = 0;
    for (size_t i = 0; i < bytes.len; i++)
        if (bytes.data[i] || !wide)
            bytes.data[length++] = (char)(bytes.data[i] ? bytes.data[i] : '\n');
    bytes.data[length] = 0;
    scan(search, bytes.data, file->path, wide || !file->binary ? 1 : 0);
    return 0;
}

static bool is_allowed(const struct search *search, const char *path)
{
    for (size_t i = 0; i < search->allowed.len; i++)
        if (sq_path_matches(search->allowed.items[i], path))
            return true;
    return false;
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
    scan(search, message.data, NULL, 0);
    for (const sq_diff_file *file = diff.files; file < diff.files + diff.len; file++) {
        if (!file->blob || is_allowed(search, file->path))
            continue;
        if (!file->binary && !may_be_a_key_file(file))
            scan_added_lines(search, file);
        else if (scan_whole(search, file) < 0)
            return -1;
    }
    return 0;
}

int gate_secrets(struct gate *gate)
{
    const sq_json *job = gate->step->job;
    struct search search = {
        .gate = gate,
        .git_dir = sq_json_str(job, "gitDir", "."),
        .base = sq_json_str(job, "base", ""),
        .head = sq_json_str(job, "head", ""),
        .allowed = sq_setting_list(gate->pool, gate->step->host, "gates.allowSecretsIn"),
        .seen = sq_json_new_obj(gate->pool)};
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
