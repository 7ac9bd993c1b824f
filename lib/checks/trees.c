#include "lib/checks/trees.h"

#include <git2.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/map.h>

#include "lib/checks/git_trees.h"

enum { TEXT_LIMIT = 4 << 20 };

struct sq_trees {
    sq_pool *pool;
    sq_error *err;
    git_odb *odb;
    git_repository *repo;
    const char *alternates; /* the file through which the git program reads what we borrow */
    sq_git_trees *by_program;
};

static int fail(const sq_trees *trees, const char *doing, const char *subject)
{
    const git_error *cause = git_error_last();
    return sq_fail(trees->err, SQ_EIO, "cannot %s %s: %s", doing, subject,
                   cause ? cause->message : "unknown cause");
}

static void release(void *thing)
{
    sq_trees *trees = thing;
    git_repository_free(trees->repo);
    git_odb_free(trees->odb);
}

static void shut_down(void *unused)
{
    (void)unused;
    git_libgit2_shutdown();
}

void sq_trees_start(sq_pool *pool)
{
    git_libgit2_init();
    sq_pool_defer(pool, shut_down, NULL);
}

static char *id_text(const sq_trees *trees, const git_oid *id)
{
    return sq_dup(trees->pool, git_oid_tostr_s(id));
}

sq_trees *sq_trees_open(sq_pool *pool, const char *git_dir, const char *scratch_objects,
                        sq_error *err)
{
    sq_trees *trees = sq_alloc(pool, sizeof *trees);
    *trees = (sq_trees){
        .pool = pool, .err = err, .alternates = sq_path(pool, scratch_objects, "info/alternates")};
    trees->by_program = sq_git_trees_new(pool, git_dir, scratch_objects, TEXT_LIMIT, err);
    sq_trees_start(pool);
    sq_pool_defer(pool, release, trees);
    /* In a partial clone a tree names files that have not been fetched. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    if (sq_file_write_text(trees->alternates, "", err) < 0)
        return NULL;
    if (git_odb_open(&trees->odb, scratch_objects) < 0 ||
        git_repository_wrap_odb(&trees->repo, trees->odb) < 0) {
        fail(trees, "open", scratch_objects);
        return NULL;
    }
    return sq_trees_borrow(trees, sq_path(pool, git_dir, "objects")) == 0 ? trees : NULL;
}

int sq_trees_borrow(sq_trees *trees, const char *objects)
{
    if (git_odb_add_disk_alternate(trees->odb, objects) < 0)
        return fail(trees, "open", objects);
    return sq_file_append(trees->alternates, sq_fmt(trees->pool, "%s\n", objects), trees->err);
}

static git_tree *look_up(const sq_trees *trees, const char *tree)
{
    git_oid id;
    git_object *named = NULL, *peeled = NULL;
    if (git_oid_fromstr(&id, tree) < 0 ||
        git_object_lookup(&named, trees->repo, &id, GIT_OBJECT_ANY) < 0 ||
        git_object_peel(&peeled, named, GIT_OBJECT_TREE) < 0)
        fail(trees, "read", tree);
    git_object_free(named);
    return (git_tree *)peeled;
}

const char *sq_trees_id(sq_trees *trees, const char *tree)
{
    if (sq_git_trees_serve(tree))
        return sq_git_trees_id(trees->by_program, tree);
    git_tree *found = look_up(trees, tree);
    const char *id = found ? id_text(trees, git_tree_id(found)) : NULL;
    git_tree_free(found);
    return id;
}

const char *sq_trees_text(sq_trees *trees, const char *blob)
{
    if (sq_git_trees_serve(blob))
        return sq_git_trees_text(trees->by_program, blob);
    git_oid id;
    size_t size;
    git_object_t type;
    git_odb_object *object = NULL;
    if (git_oid_fromstr(&id, blob) < 0 || git_odb_read_header(&size, &type, trees->odb, &id) < 0 ||
        size > TEXT_LIMIT || git_odb_read(&object, trees->odb, &id) < 0)
        return NULL;
    const char *data = git_odb_object_data(object);
    const char *text = memchr(data, '\0', size) ? NULL : sq_dup_n(trees->pool, data, size);
    git_odb_object_free(object);
    return text;
}

static sq_tree_entry entry_of(sq_trees *trees, const char *path, unsigned mode, const git_oid *id)
{
    sq_tree_entry entry = {.path = path, .mode = mode, .id = mode ? id_text(trees, id) : NULL};
    if ((mode & ~0777U) == (SQ_MODE_FILE & ~0777U))
        entry.text = sq_trees_text(trees, entry.id);
    return entry;
}

sq_tree_entry sq_trees_entry(sq_trees *trees, const char *tree, const char *path)
{
    if (sq_git_trees_serve(tree))
        return sq_git_trees_entry(trees->by_program, tree, path);
    sq_tree_entry entry = {.path = path};
    git_tree *root = look_up(trees, tree);
    git_tree_entry *found = NULL;
    if (root && git_tree_entry_bypath(&found, root, path) == 0)
        entry = entry_of(trees, path, git_tree_entry_filemode(found), git_tree_entry_id(found));
    git_tree_entry_free(found);
    git_tree_free(root);
    return entry;
}

typedef struct listing {
    sq_pool *pool;
    sq_tree_entry *entries;
    size_t count, capacity;
} listing;

static int list_one(const char *folder, const git_tree_entry *entry, void *context)
{
    listing *list = context;
    sq_pool *pool = list->pool;
    if (git_tree_entry_type(entry) == GIT_OBJECT_TREE)
        return 0;
    if (list->count == list->capacity) {
        list->capacity = list->capacity * 2 + 64;
        list->entries = sq_resize(pool, list->entries, list->capacity * sizeof *list->entries);
    }
    list->entries[list->count++] =
        (sq_tree_entry){.path = sq_path(pool, folder, git_tree_entry_name(entry)),
                        .mode = git_tree_entry_filemode(entry),
                        .id = sq_dup(pool, git_oid_tostr_s(git_tree_entry_id(entry)))};
    return 0;
}

int sq_trees_files(sq_tree_entry **out, size_t *count, sq_pool *pool, sq_trees *trees,
                   const char *tree)
{
    if (sq_git_trees_serve(tree))
        return sq_git_trees_files(out, count, pool, trees->by_program, tree);
    listing list = {.pool = pool};
    git_tree *root = look_up(trees, tree);
    int rc = root ? 0 : -1;
    if (root && git_tree_walk(root, GIT_TREEWALK_PRE, list_one, &list) < 0)
        rc = fail(trees, "list", tree);
    git_tree_free(root);
    *out = list.entries;
    *count = list.count;
    return rc;
}

/* Renames are a hint, so a failure to find them is no error. */
static void pair_twins(const sq_map *by_path, git_diff *diff)
{
    git_diff_find_options options = {.version = GIT_DIFF_FIND_OPTIONS_VERSION,
                                     .flags = GIT_DIFF_FIND_RENAMES,
                                     .rename_limit = 1000};
    if (git_diff_find_similar(diff, &options) < 0)
        return;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->status != GIT_DELTA_RENAMED)
            continue;
        sq_file_change *from = sq_map_get(by_path, delta->old_file.path);
        sq_file_change *to = sq_map_get(by_path, delta->new_file.path);
        if (from && to) {
            from->twin = to;
            to->twin = from;
        }
    }
}

static sq_file_change *read_changes(sq_trees *trees, git_diff *diff, size_t count)
{
    sq_file_change *changes = sq_alloc(trees->pool, (count + 1) * sizeof *changes);
    sq_map *by_path = sq_map_new(trees->pool);
    for (size_t i = 0; i < count; i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        const char *path = sq_dup(trees->pool, delta->new_file.path);
        changes[i].path = path;
        changes[i].before = entry_of(trees, path, delta->old_file.mode, &delta->old_file.id);
        changes[i].after = entry_of(trees, path, delta->new_file.mode, &delta->new_file.id);
        sq_map_set(by_path, path, &changes[i]);
    }
    pair_twins(by_path, diff);
    return changes;
}

int sq_trees_diff(sq_file_change **out, size_t *count, sq_trees *trees, const char *from,
                  const char *to)
{
    if (sq_git_trees_serve(from))
        return sq_git_trees_diff(out, count, trees->by_program, from, to);
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_INCLUDE_TYPECHANGE,
                                .ignore_submodules = GIT_SUBMODULE_IGNORE_NONE};
    git_tree *before = look_up(trees, from);
    git_tree *after = before ? look_up(trees, to) : NULL;
    git_diff *diff = NULL;
    int rc = after ? 0 : -1;
    if (after && git_diff_tree_to_tree(&diff, trees->repo, before, after, &options) < 0)
        rc = fail(trees, "compare", sq_fmt(trees->pool, "%s with %s", from, to));
    *count = rc == 0 ? git_diff_num_deltas(diff) : 0;
    *out = rc == 0 ? read_changes(trees, diff, *count) : NULL;
    git_diff_free(diff);
    git_tree_free(before);
    git_tree_free(after);
    return rc;
}

static int put(const sq_trees *trees, git_index *index, const sq_tree_entry *entry)
{
    git_index_entry row = {.path = entry->path, .mode = entry->mode};
    int rc = entry->id ? git_oid_fromstr(&row.id, entry->id)
                       : git_odb_write(&row.id, trees->odb, entry->text, strlen(entry->text),
                                       GIT_OBJECT_BLOB);
    return rc < 0 ? rc : git_index_add(index, &row);
}

/* An index in memory, unlike git_tree_create_updated, lets a file take a folder's place. */
const char *sq_trees_edit(sq_trees *trees, const char *tree, const sq_tree_entry *entries,
                          size_t count)
{
    if (!count)
        return sq_trees_id(trees, tree);
    if (sq_git_trees_serve(tree))
        return sq_git_trees_edit(trees->by_program, tree, entries, count);
    git_tree *start = look_up(trees, tree);
    if (!start)
        return NULL;
    git_oid id;
    git_index *index = NULL;
    int rc = git_index_new(&index);
    if (rc == 0)
        rc = git_index_read_tree(index, start);
    for (size_t i = 0; i < count && rc == 0; i++) {
        if (entries[i].mode)
            rc = put(trees, index, &entries[i]);
        else
            git_index_remove(index, entries[i].path, 0); /* it may be gone already */
    }
    if (rc == 0)
        rc = git_index_write_tree_to(&id, index, trees->repo);
    if (rc < 0)
        fail(trees, "make a tree from", tree);
    git_index_free(index);
    git_tree_free(start);
    return rc == 0 ? id_text(trees, &id) : NULL;
}

const char *sq_trees_commit(sq_trees *trees, const char *tree, const char *parent)
{
    static const char who[] = "Sequant <sequant@localhost> 1700000000 +0000";
    const char *text = sq_fmt(trees->pool, "tree %s\nparent %s\nauthor %s\ncommitter %s\n\nCheck\n",
                              tree, parent, who, who);
    if (sq_git_trees_serve(tree))
        return sq_git_trees_write(trees->by_program, "commit", text);
    git_oid id;
    if (git_odb_write(&id, trees->odb, text, strlen(text), GIT_OBJECT_COMMIT) == 0)
        return id_text(trees, &id);
    fail(trees, "commit", tree);
    return NULL;
}

char *sq_cache_digest(sq_pool *pool, const char *text)
{
    git_oid id = {{0}};
    char hex[GIT_OID_HEXSZ + 1];
    git_libgit2_init();
    git_odb_hash(&id, text, strlen(text), GIT_OBJECT_BLOB);
    git_oid_tostr(hex, sizeof hex, &id);
    git_libgit2_shutdown();
    return sq_dup(pool, hex);
}
