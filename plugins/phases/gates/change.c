#include "change.h"

#include <ctype.h>
#include <string.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/git.h>

enum { SOURCE_MAX = 4 << 20, LINE_MAX_BYTES = 2000 };

const char *change_read(const struct change *change, sq_pool *pool, const char *commit,
                        const char *path)
{
    sq_buf text;
    if (sq_diff_blob(&text, pool, change->git_dir, sq_fmt(pool, "%s:%s", commit, path), NULL) < 0)
        return NULL;
    return text.data + (sq_starts(text.data, "\xef\xbb\xbf") ? 3 : 0);
}

static char *without_spaces(sq_pool *pool, const char *line)
{
    char *bare = sq_dup(pool, line), *to = bare;
    for (; *line; line++)
        if (!isspace((unsigned char)*line))
            *to++ = *line;
    *to = 0;
    return bare;
}

/* How often the change removes each line. */
static sq_json *count_removed(sq_pool *pool, const sq_diff *diff)
{
    sq_json *counts = sq_json_new_obj(pool);
    for (const sq_diff_file *file = diff->files; file < diff->files + diff->len; file++) {
        for (size_t i = 0; i < file->removed.len; i++) {
            const char *line = without_spaces(pool, file->removed.items[i].text);
            sq_json_set(counts, line, sq_json_new_int(pool, sq_json_int(counts, line, 0) + 1));
        }
    }
    return counts;
}

static void mark_new_lines(source *file, sq_pool *pool, sq_json *removed)
{
    file->is_new = sq_alloc(pool, (size_t)file->line_count + 2);
    for (size_t i = 0; i < file->diff->added.len; i++) {
        const sq_diff_line *added = &file->diff->added.items[i];
        const char *line = without_spaces(pool, added->text);
        int left = sq_json_int(removed, line, 0);
        if (left)
            sq_json_set(removed, line, sq_json_new_int(pool, left - 1));
        else if (added->number <= file->line_count)
            file->is_new[added->number] = true;
    }
}

static void find_lines(source *file, sq_pool *pool)
{
    file->line_count = 1;
    for (const char *at = file->text; (at = strchr(at, '\n')); at++)
        file->line_count++;
    file->starts = sq_alloc(pool, ((size_t)file->line_count + 2) * sizeof *file->starts);
    file->lines = sq_alloc(pool, ((size_t)file->line_count + 1) * sizeof *file->lines);
    char *copy = sq_dup(pool, file->text);
    for (int line = 1; line <= file->line_count; line++) {
        char *start = copy + file->starts[line];
        size_t length = strcspn(start, "\n");
        file->starts[line + 1] = file->starts[line] + length + 1;
        start[length - (length && start[length - 1] == '\r')] = 0;
        file->lines[line] = length > LINE_MAX_BYTES ? "" : start;
    }
}

static const char *without_comments(sq_pool *pool, const source *file)
{
    char *code = sq_dup(pool, file->text);
    SQ_EACH (comment, sq_outline(file->syntax, "comment"))
        memset(code + comment->start, ' ', comment->end - comment->start);
    return code;
}

static bool is_code(const struct change *change, const source *file)
{
    return file->kind == SQ_FILE_SOURCE || sq_parser_knows(change->parser, file->path, NULL) ||
           (file->kind == SQ_FILE_TEST && sq_path_is_code(file->path));
}

static void add_source(struct change *change, sq_pool *pool, source file, sq_blob bytes,
                       sq_json *removed)
{
    const char *text = bytes.data + (sq_starts(bytes.data, "\xef\xbb\xbf") ? 3 : 0);
    /* Only the base can say that a file is generated: anyone could add such a header. */
    if (sq_source_is_generated(pool, text) && file.diff->old_path) {
        const char *before = change_read(change, pool, change->base, file.diff->old_path);
        if (before && sq_source_is_generated(pool, before))
            return;
    }
    if (bytes.len <= SOURCE_MAX)
        file.syntax = sq_parse(change->parser, pool, file.path, text);
    if (!file.syntax && sq_parser_knows(change->parser, file.path, text)) {
        sq_list_add(&change->too_large, file.path);
        return;
    }
    file.text = text;
    file.code = without_comments(pool, &file);
    find_lines(&file, pool);
    mark_new_lines(&file, pool, removed);
    change->sources[change->source_count++] = file;
}

static int add_sources(struct change *change, sq_pool *pool, const source *files,
                       const sq_list *ids, sq_error *err)
{
    sq_json *removed = count_removed(pool, &change->diff);
    const sq_blob *blobs = sq_git_blobs(pool, change->git_dir, ids, err);
    for (size_t i = 0; blobs && i < ids->len; i++) {
        if (!blobs[i].data)
            return sq_fail(err, SQ_EIO, "git cannot read %s of %.12s", files[i].path, change->head);
        add_source(change, pool, files[i], blobs[i], removed);
    }
    return blobs ? 0 : -1;
}

int change_load(struct change *out, sq_pool *pool, const sq_phase_job *job, sq_parser *parser,
                sq_error *err)
{
    *out = (struct change){.git_dir = sq_or(job->git_dir, "."),
                           .base = sq_or(job->base, ""),
                           .head = sq_or(job->head, ""),
                           .parser = parser,
                           .too_large = sq_list_new(pool)};
    if (sq_diff_load(&out->diff, pool, out->git_dir, out->base, out->head, err) < 0)
        return -1;
    source *files = sq_alloc(pool, out->diff.len * sizeof *files);
    sq_list ids = sq_list_new(pool);
    out->sources = sq_alloc(pool, out->diff.len * sizeof *out->sources);
    for (size_t i = 0; i < out->diff.len; i++) {
        const sq_diff_file *diff = &out->diff.files[i];
        if (!diff->blob || sq_path_is_vendored(diff->path))
            continue;
        if (diff->large && sq_parser_knows(parser, diff->path, NULL))
            sq_list_add(&out->too_large, diff->path);
        if (!diff->hunk_count)
            continue;
        source file = {
            .path = diff->path, .diff = diff, .kind = sq_file_kind_of(job->commands, diff->path)};
        if (!is_code(out, &file))
            continue;
        files[ids.len] = file;
        sq_list_add(&ids, diff->blob);
    }
    return add_sources(out, pool, files, &ids, err);
}
