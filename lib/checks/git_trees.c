#include "lib/checks/git_trees.h"

#include <stdlib.h>
#include <string.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/map.h>

enum { ID_LENGTH = 64 };

typedef struct listing {
    sq_tree_entry *files;
    size_t count;
} listing;

/* Each answer costs a process, and none can change, so the maps remember them. */
struct sq_git_trees {
    sq_pool *pool;
    sq_error *err;
    const char *git_dir, *objects, *index;
    size_t text_limit;
    sq_map *ids;     /* of trees, by their own or a commit's */
    sq_map *texts;   /* by blob; NULL for one that has none */
    sq_map *entries; /* by "TREE:PATH" */
};

sq_git_trees *sq_git_trees_new(sq_pool *pool, const char *git_dir, const char *scratch_objects,
                               size_t text_limit, sq_error *err)
{
    sq_git_trees *trees = sq_alloc(pool, sizeof *trees);
    *trees = (sq_git_trees){.pool = pool,
                            .err = err,
                            .git_dir = git_dir,
                            .objects = scratch_objects,
                            .index = sq_path(pool, scratch_objects, "info/index"),
                            .text_limit = text_limit,
                            .ids = sq_map_new(pool),
                            .texts = sq_map_new(pool),
                            .entries = sq_map_new(pool)};
    return trees;
}

bool sq_git_trees_serve(const char *id)
{
    return strlen(id) == ID_LENGTH && sq_git_is_id(id);
}

/* `input` is optional. */
static int ask(sq_buf *out, sq_pool *pool, const sq_git_trees *trees, const char *const *args,
               const sq_buf *input)
{
    sq_list argv = sq_list_new(pool);
    sq_list_add_all(&argv, SQ_STRINGS("--no-replace-objects", "--literal-pathspecs"));
    for (const char *const *setting =
             SQ_STRINGS("core.sparseCheckout=false", "index.sparse=false", "core.splitIndex=false",
                        "core.fsmonitor=false", "core.hooksPath=/dev/null", "core.bare=false");
         *setting; setting++)
        sq_list_add_all(&argv, SQ_STRINGS("-c", *setting));
    sq_list_add_all(&argv, args);
    sq_proc git = {.argv = argv.items,
                   .folder = trees->objects,
                   .input = input ? input->data : NULL,
                   .input_length = input ? input->len : 0,
                   .env = SQ_STRINGS(sq_fmt(pool, "GIT_DIR=%s", trees->git_dir), "GIT_WORK_TREE=.",
                                     sq_fmt(pool, "GIT_OBJECT_DIRECTORY=%s", trees->objects),
                                     sq_fmt(pool, "GIT_INDEX_FILE=%s", trees->index))};
    sq_output output;
    if (sq_git_check(pool, &git, &output, trees->err) < 0)
        return -1;
    *out = output.out;
    return 0;
}

static char *ask_line(const sq_git_trees *trees, const char *const *args, const sq_buf *input)
{
    sq_buf out;
    return ask(&out, trees->pool, trees, args, input) == 0 ? sq_trim(trees->pool, out.data) : NULL;
}

const char *sq_git_trees_id(sq_git_trees *trees, const char *tree)
{
    char *id = sq_map_get(trees->ids, tree);
    if (!id)
        id = ask_line(trees,
                      SQ_STRINGS("rev-parse", "--verify", sq_fmt(trees->pool, "%s^{tree}", tree)),
                      NULL);
    if (id) {
        sq_map_set(trees->ids, tree, id);
        sq_map_set(trees->ids, id, id);
    }
    return id;
}

/* `ids` has one on each line. Their sizes come first, so that a large file is never read. */
static void read_texts(sq_git_trees *trees, const sq_buf *ids)
{
    sq_pool *pool = ids->pool;
    sq_buf sizes, texts, small = sq_buf_new(pool);
    if (!ids->len ||
        ask(&sizes, pool, trees,
            SQ_STRINGS("cat-file", "--batch-check=%(objectname) %(objectsize)"), ids) < 0)
        return;
    sq_list lines = sq_lines(pool, sizes.data);
    for (size_t i = 0; i < lines.len; i++) {
        sq_list words = sq_split(pool, lines.items[i], " ");
        int64_t size;
        if (words.len != 2 || !sq_parse_int(&size, words.items[1]))
            continue;
        if ((size_t)size <= trees->text_limit)
            sq_buf_fmt(&small, "%s\n", words.items[0]);
        else
            sq_map_set(trees->texts, words.items[0], NULL);
    }
    if (!small.len ||
        ask(&texts, pool, trees, SQ_STRINGS("cat-file", "--batch=%(objectname) %(objectsize)"),
            &small) < 0)
        return;
    for (const char *at = texts.data, *end = at + texts.len; end - at > ID_LENGTH;) {
        char *data;
        size_t size = strtoul(at + ID_LENGTH, &data, 10);
        if (*data++ != '\n' || size >= (size_t)(end - data))
            return;
        sq_map_set(trees->texts, sq_dup_n(pool, at, ID_LENGTH),
                   memchr(data, '\0', size) ? NULL : sq_dup_n(trees->pool, data, size));
        at = data + size + 1;
    }
}

const char *sq_git_trees_text(sq_git_trees *trees, const char *blob)
{
    if (!sq_map_has(trees->texts, blob)) {
        sq_buf ids = sq_buf_new(sq_pool_new());
        sq_buf_fmt(&ids, "%s\n", blob);
        read_texts(trees, &ids);
        sq_pool_free(ids.pool);
    }
    return sq_map_get(trees->texts, blob);
}

static bool is_file(const sq_tree_entry *entry)
{
    return (entry->mode & ~0777U) == (SQ_MODE_FILE & ~0777U);
}

static sq_tree_entry entry_of(const char *path, const char *mode, const char *id)
{
    unsigned number = (unsigned)strtoul(mode, NULL, 8);
    return (sq_tree_entry){.path = path, .mode = number, .id = number ? id : NULL};
}

/* Each record is "MODE TYPE ID", a tab and the path. */
static int list(listing *out, sq_pool *pool, const sq_git_trees *trees, const char *const *args)
{
    sq_buf text;
    *out = (listing){0};
    if (ask(&text, pool, trees, args, NULL) < 0)
        return -1;
    sq_list records = sq_records(pool, &text);
    out->files = sq_alloc(pool, (records.len + 1) * sizeof *out->files);
    for (size_t i = 0; i < records.len; i++) {
        const char *record = records.items[i], *tab = strchr(record, '\t');
        if (tab && tab - record > ID_LENGTH)
            out->files[out->count++] =
                entry_of(tab + 1, record, sq_dup_n(pool, tab - ID_LENGTH, ID_LENGTH));
    }
    return 0;
}

sq_tree_entry sq_git_trees_entry(sq_git_trees *trees, const char *tree, const char *path)
{
    const char *key = sq_fmt(trees->pool, "%s:%s", tree, path);
    sq_tree_entry *entry = sq_map_get(trees->entries, key);
    if (entry)
        return *entry;
    listing found;
    if (list(&found, trees->pool, trees,
             SQ_STRINGS("ls-tree", "-z", "--full-tree", tree, "--", path)) < 0 ||
        found.count != 1 || !sq_eq(found.files->path, path))
        return (sq_tree_entry){.path = path};
    entry = found.files;
    if (is_file(entry))
        entry->text = sq_git_trees_text(trees, entry->id);
    sq_map_set(trees->entries, key, entry);
    return *entry;
}

int sq_git_trees_files(sq_tree_entry **out, size_t *count, sq_pool *pool, sq_git_trees *trees,
                       const char *tree)
{
    listing found;
    int rc = list(&found, pool, trees, SQ_STRINGS("ls-tree", "-r", "-z", "--full-tree", tree));
    *out = found.files;
    *count = found.count;
    return rc;
}

static int compare(sq_list *records, const sq_git_trees *trees, const char *const *how,
                   const char *from, const char *to)
{
    sq_buf text;
    sq_list args = sq_list_new(trees->pool);
    sq_list_add_all(&args, SQ_STRINGS("diff-tree", "-r", "-z", "--ignore-submodules=none"));
    sq_list_add_all(&args, how);
    sq_list_add_all(&args, SQ_STRINGS(from, to));
    if (ask(&text, trees->pool, trees, args.items, NULL) < 0)
        return -1;
    *records = sq_records(trees->pool, &text);
    return 0;
}

/* Renames are a hint, so a failure to find them is no error. */
static void pair_twins(const sq_git_trees *trees, const sq_map *by_path, const char *from,
                       const char *to)
{
    sq_list records;
    if (compare(&records, trees, SQ_STRINGS("-M", "-l1000", "--diff-filter=R", "--name-status"),
                from, to) < 0)
        return;
    for (size_t i = 0; i + 2 < records.len; i += 3) {
        sq_file_change *old = sq_map_get(by_path, records.items[i + 1]);
        sq_file_change *new = sq_map_get(by_path, records.items[i + 2]);
        if (old && new) {
            old->twin = new;
            new->twin = old;
        }
    }
}

static void fill_texts(sq_git_trees *trees, sq_file_change *changes, size_t count)
{
    sq_buf ids = sq_buf_new(sq_pool_new());
    for (size_t i = 0; i < 2 * count; i++) {
        const sq_tree_entry *entry = i % 2 ? &changes[i / 2].after : &changes[i / 2].before;
        if (is_file(entry) && !sq_map_has(trees->texts, entry->id))
            sq_buf_fmt(&ids, "%s\n", entry->id);
    }
    read_texts(trees, &ids);
    for (size_t i = 0; i < 2 * count; i++) {
        sq_tree_entry *entry = i % 2 ? &changes[i / 2].after : &changes[i / 2].before;
        if (is_file(entry))
            entry->text = sq_map_get(trees->texts, entry->id);
    }
    sq_pool_free(ids.pool);
}

/* Each change is a record ":MODE MODE ID ID STATUS", and one with its path. */
int sq_git_trees_diff(sq_file_change **out, size_t *count, sq_git_trees *trees, const char *from,
                      const char *to)
{
    sq_list records;
    *out = NULL;
    *count = 0;
    if (compare(&records, trees, SQ_STRINGS("--raw", "--no-renames"), from, to) < 0)
        return -1;
    sq_map *by_path = sq_map_new(trees->pool);
    *out = sq_alloc(trees->pool, (records.len / 2 + 1) * sizeof **out);
    for (size_t i = 0; i + 1 < records.len; i += 2) {
        sq_list words = sq_split(trees->pool, records.items[i], ": ");
        const char *path = records.items[i + 1];
        if (words.len < 4)
            continue;
        sq_file_change *change = &(*out)[(*count)++];
        change->path = path;
        change->before = entry_of(path, words.items[0], words.items[2]);
        change->after = entry_of(path, words.items[1], words.items[3]);
        sq_map_set(by_path, path, change);
    }
    fill_texts(trees, *out, *count);
    pair_twins(trees, by_path, from, to);
    return 0;
}

const char *sq_git_trees_write(sq_git_trees *trees, const char *type, const char *text)
{
    sq_buf input = sq_buf_new(sq_pool_new());
    sq_buf_add(&input, text);
    const char *id = ask_line(
        trees, SQ_STRINGS("hash-object", "-w", "-t", type, "--no-filters", "--stdin"), &input);
    sq_pool_free(input.pool);
    return id;
}

const char *sq_git_trees_edit(sq_git_trees *trees, const char *tree, const sq_tree_entry *entries,
                              size_t count)
{
    sq_buf rows = sq_buf_new(trees->pool);
    for (const sq_tree_entry *entry = entries; entry < entries + count; entry++) {
        /* A row that takes a file out needs an id too, which may be any. */
        const char *id = entry->mode ? entry->id : tree;
        if (!id && !(id = sq_git_trees_write(trees, "blob", entry->text)))
            return NULL;
        sq_buf_fmt(&rows, "%o %s\t%s", entry->mode, id, entry->path);
        sq_buf_add_char(&rows, '\0');
    }
    if (!ask_line(trees, SQ_STRINGS("read-tree", tree), NULL) ||
        !ask_line(trees, SQ_STRINGS("update-index", "-z", "--index-info"), &rows))
        return NULL;
    char *id = ask_line(trees, SQ_STRINGS("write-tree", "--missing-ok"), NULL);
    if (id)
        sq_map_set(trees->ids, id, id);
    return id;
}
