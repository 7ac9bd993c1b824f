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

static void find_lines(source *file, sq_pool *pool, const char *text)
{
    file->line_count = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        file->line_count++;
    file->starts = sq_alloc(pool, ((size_t)file->line_count + 2) * sizeof *file->starts);
    for (int line = 1; line <= file->line_count; line++)
        file->starts[line + 1] = file->starts[line] + strcspn(text + file->starts[line], "\n") + 1;
}

static view make_view(sq_pool *pool, const source *file, const char *text)
{
    view made = {text, sq_alloc(pool, ((size_t)file->line_count + 2) * sizeof *made.lines)};
    char *copy = sq_dup(pool, text);
    made.lines[0] = made.lines[file->line_count + 1] = "";
    for (int line = 1; line <= file->line_count; line++) {
        char *start = copy + file->starts[line], *end = copy + file->starts[line + 1] - 1;
        end -= end > start && end[-1] == '\r';
        *end = 0;
        made.lines[line] = end - start > LINE_MAX_BYTES ? "" : start;
    }
    return made;
}

static void find_tests(source *file)
{
    file->tests_from = file->kind == SQ_FILE_TEST ? 1 : file->line_count + 1;
    file->tests_to = file->line_count;
    if (file->kind == SQ_FILE_TEST || !source_is(file, "rust "))
        return;
    for (const char *at = file->code.all; (at = strstr(at, "#[cfg(test)]")); at++) {
        const char *open = strpbrk(at, "{;");
        if (open && *open == '{') {
            int first = source_line_at(file, (size_t)(at - file->code.all));
            file->tests_from = first;
            file->tests_to =
                source_line_at(file, source_closing(file, (size_t)(open - file->code.all)));
        }
    }
}

static const sq_lexicon *language_of(const sq_diff_file *diff, const struct change *change,
                                      sq_pool *pool)
{
    const sq_lexicon *language = sq_language_of(diff->path, NULL);
    if (language || strchr(sq_path_name(diff->path), '.'))
        return language;
    return sq_language_of(diff->path, change_read(change, pool, change->head, diff->path));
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
    if (bytes.len > SOURCE_MAX) {
        sq_list_add(&change->too_large, file.path);
        return;
    }
    find_lines(&file, pool, text);
    file.text = make_view(pool, &file, text);
    file.plain =
        make_view(pool, &file, sq_source_blank(pool, file.language, text, SQ_BLANK_COMMENTS));
    file.code =
        make_view(pool, &file,
                  sq_source_blank(pool, file.language, text, SQ_BLANK_COMMENTS | SQ_BLANK_STRINGS));
    mark_new_lines(&file, pool, removed);
    find_tests(&file);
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

int change_load(struct change *out, sq_pool *pool, const sq_phase_job *job, sq_error *err)
{
    *out = (struct change){.git_dir = sq_or(job->git_dir, "."),
                           .base = sq_or(job->base, ""),
                           .head = sq_or(job->head, ""),
                           .too_large = sq_list_new(pool)};
    if (sq_diff_load(&out->diff, pool, out->git_dir, out->base, out->head, err) < 0)
        return -1;
    source *files = sq_alloc(pool, out->diff.len * sizeof *files);
    sq_list ids = sq_list_new(pool);
    out->sources = sq_alloc(pool, out->diff.len * sizeof *out->sources);
    for (size_t i = 0; i < out->diff.len; i++) {
        const sq_diff_file *diff = &out->diff.files[i];
        if (!diff->blob || !diff->hunk_count || sq_path_is_vendored(diff->path))
            continue;
        source file = {.path = diff->path,
                       .diff = diff,
                       .kind = sq_file_kind_of(job->commands, diff->path),
                       .language = language_of(diff, out, pool)};
        if (!file.language)
            continue;
        files[ids.len] = file;
        sq_list_add(&ids, diff->blob);
    }
    return add_sources(out, pool, files, &ids, err);
}
