/* The list of secrets that were handed over, and the search for them. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/git.h>

#include "sdk/kit/secrets/parts.h"

/* Values are filed by their first VALUE_MIN bytes. A file may have thousands that start alike, so
 * once a bucket is crowded, they are filed by their first LONG_KEY. */
enum { BUCKETS = 1 << 14, CROWD = 8, LONG_KEY = 20 };
enum { CLIPPED_MIN = 8, WORD_MAX = 12, ESCAPES_MAX = 8 };

static struct {
    sq_pool *pool;
    sq_known *first, **end, *buckets[BUCKETS];
    bool starts_one[256];
    const char *git_dir, *base;
} list;

/* JSON, Markdown and shells all escape with backslashes, so a comparison passes over them. */
static size_t skip_escapes(const char *data, size_t length, size_t at)
{
    for (size_t count = 0; at < length && data[at] == '\\' && count < ESCAPES_MAX; count++)
        at++;
    return at;
}

static sq_known **bucket_of(const char *data, size_t length, size_t key)
{
    size_t hash = 0;
    for (size_t at = 0, taken = 0; taken < key; at++, taken++) {
        if ((at = skip_escapes(data, length, at)) >= length)
            return NULL;
        hash = hash * 131 + (unsigned char)data[at];
    }
    return &list.buckets[hash % BUCKETS];
}

/* The buckets that a value which starts like `data` may be in; NULL where there is none. */
static void buckets_for(sq_known **out[2], const char *data, size_t length)
{
    size_t count = 0;
    out[0] = bucket_of(data, length, VALUE_MIN);
    for (const sq_known *known = out[0] ? *out[0] : NULL; known && count < CROWD;
         known = known->alike)
        count++;
    out[1] = count == CROWD ? bucket_of(data, length, LONG_KEY) : NULL;
}

static void add(sq_known known)
{
    sq_known **buckets[2];
    buckets_for(buckets, known.value, strlen(known.value));
    sq_known **bucket = buckets[1] ? buckets[1] : buckets[0];
    if (!bucket)
        return;
    for (int i = 0; i < 2 && buckets[i]; i++) {
        sq_known *same = *buckets[i];
        while (same && !sq_eq(same->value, known.value))
            same = same->alike;
        if (same && known.restorable && !same->restorable) {
            same->restorable = true;
            same->name = sq_dup(list.pool, known.name);
            same->file = sq_dup(list.pool, known.file);
        }
        if (same)
            return;
    }
    sq_known *added = sq_alloc(list.pool, sizeof *added);
    *added = (sq_known){.value = sq_dup(list.pool, known.value),
                        .name = sq_dup(list.pool, known.name),
                        .file = known.file ? sq_dup(list.pool, known.file) : NULL,
                        .restorable = known.restorable,
                        .alike = *bucket};
    *bucket = *list.end = added;
    list.end = &added->next;
    list.starts_one[(unsigned char)known.value[strspn(known.value, "\\")]] = true;
}

static void open_list(void)
{
    if (list.pool)
        return;
    list.pool = sq_pool_new();
    list.end = &list.first;
    sq_learn_variables(add);
}

void sq_secret_learn_file(const char *path, const char *label, bool checks_have_it)
{
    open_list();
    sq_learn_file(add, path, label, checks_have_it);
}

void sq_secret_learn_private(const sq_buf *bytes, const char *label)
{
    open_list();
    sq_learn_private(add, bytes, label);
}

const sq_known *sq_known_all(void)
{
    open_list();
    return list.first;
}

/* A plugin may be unloaded. */
__attribute__((destructor)) static void close_list(void)
{
    sq_pool_free(list.pool);
}

void sq_secret_set_base(const char *git_dir, const char *commit)
{
    open_list();
    if (!git_dir || !commit || (sq_eq(git_dir, list.git_dir) && sq_eq(commit, list.base)))
        return;
    list.git_dir = sq_dup(list.pool, git_dir);
    list.base = sq_dup(list.pool, commit);
    for (sq_known *known = list.first; known; known = known->next)
        known->base = SQ_BASE_UNASKED;
}

/* Git is asked only about a value that has turned up, so an ordinary run never searches the base.
 * It is asked through stdin, so that the secret is never on a command line. */
static bool is_public(sq_known *known)
{
    if (known->base == SQ_BASE_UNASKED && list.base) {
        sq_pool *scratch = sq_pool_new();
        sq_output output;
        sq_proc git = {.argv = SQ_STRINGS("grep", "-q", "-F", "-f", "-", list.base, "--"),
                       .folder = list.git_dir,
                       .input = known->value};
        bool held = sq_git_run(scratch, &git, &output, NULL) == 0 && output.code == 0;
        known->base = held ? SQ_BASE_HOLDS : SQ_BASE_LACKS;
        sq_pool_free(scratch);
    }
    return known->base == SQ_BASE_HOLDS;
}

static bool is_ellipsis(const char *data, size_t length)
{
    return length >= 3 && (memcmp(data, "...", 3) == 0 || memcmp(data, "…", 3) == 0);
}

static bool is_inside_a_word(const char *data, size_t length, size_t start, size_t end)
{
    bool after_escape = start >= 2 && data[start - 2] == '\\';
    return (start && isalnum((unsigned char)data[start - 1]) && !after_escape) ||
           (end < length && isalnum((unsigned char)data[end]));
}

/* Where `value` ends, if it stands at `start`; otherwise 0. */
static size_t match(const char *value, const char *data, size_t length, size_t start, bool clipped)
{
    size_t end = start;
    for (const char *next = value; *(next += strspn(next, "\\")); next++) {
        size_t at = skip_escapes(data, length, end);
        if (at < length && data[at] == *next)
            end = at + 1;
        else
            return clipped && end - start >= CLIPPED_MIN && is_ellipsis(data + end, length - end)
                       ? end
                       : 0;
    }
    bool may_be_a_word = end - start < WORD_MAX && strspn(value, SMALL DIGITS) == strlen(value);
    return may_be_a_word && is_inside_a_word(data, length, start, end) ? 0 : end;
}

static sq_known *longest_at(size_t *furthest, const char *data, size_t length, size_t at,
                            bool clipped)
{
    sq_known **buckets[2], *longest = NULL;
    buckets_for(buckets, data + at, length - at);
    for (int i = 0; i < 2 && buckets[i]; i++) {
        for (sq_known *known = *buckets[i]; known; known = known->alike) {
            size_t end = match(known->value, data, length, at, clipped);
            if (end > *furthest && !is_public(known)) {
                longest = known;
                *furthest = end;
            }
        }
    }
    return longest;
}

const sq_known *sq_known_find(sq_secret *out, const char *data, size_t length, size_t from,
                              bool clipped)
{
    for (size_t at = sq_known_all() ? from : length; at < length; at++) {
        size_t furthest = 0;
        sq_known *longest = list.starts_one[(unsigned char)data[at]]
                                ? longest_at(&furthest, data, length, at, clipped)
                                : NULL;
        if (!longest)
            continue;
        if (!longest->kind)
            longest->kind =
                longest->file
                    ? sq_fmt(list.pool, "the value of %s in %s", longest->name, longest->file)
                    : sq_fmt(list.pool, "the value of the variable %s", longest->name);
        *out = (sq_secret){longest->kind, at, furthest - at, true};
        return longest;
    }
    return NULL;
}

bool sq_secret_find_known(sq_secret *out, const char *data, size_t length, size_t from)
{
    return sq_known_find(out, data, length, from, false) != NULL;
}

sq_json *sq_secret_document(sq_pool *pool)
{
    sq_json *values = sq_json_new_arr(pool);
    for (const sq_known *known = sq_known_all(); known; known = known->next)
        sq_json_push(values, sq_json_make(pool, "value:s name:s file:s restorable:b", known->value,
                                          known->name, known->file, known->restorable));
    return sq_json_make(pool, "values:j gitDir:s base:s", values, list.git_dir, list.base);
}

void sq_secret_learn_document(const sq_json *document)
{
    open_list();
    SQ_JSON_EACH (row, sq_json_arr(document, "values"))
        add((sq_known){.value = sq_json_str(row, "value", ""),
                       .name = sq_json_str(row, "name", ""),
                       .file = sq_json_str(row, "file", NULL),
                       .restorable = sq_json_bool(row, "restorable", false)});
    sq_secret_set_base(sq_json_str(document, "gitDir", NULL), sq_json_str(document, "base", NULL));
}
