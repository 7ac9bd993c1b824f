/* One issue's page: its evidence, its diff and its screenshots. */
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/git.h>
#include <sequant/kit/text.h>

#include "board.h"

enum { DIFF_MAX = 1 << 20, PICTURE_MAX = 32 << 20, PICTURES_MAX = 200 };

/* Never SVG, which can hold a script. */
static const char *picture_type(sq_pool *pool, const char *name)
{
    static const char *const types[][2] = {{".png", "image/png"},
                                           {".jpg", "image/jpeg"},
                                           {".jpeg", "image/jpeg"},
                                           {".webp", "image/webp"},
                                           {".gif", "image/gif"}};
    for (size_t i = 0; i < SQ_COUNT(types); i++) {
        if (sq_ends(sq_lower(pool, name), types[i][0]))
            return types[i][1];
    }
    return NULL;
}

/* An agent fills these folders, so links in them are not followed. */
static sq_list list_pictures(sq_pool *pool, const char *work)
{
    sq_list pending = sq_list_new(pool), pictures = sq_list_new(pool);
    sq_list_add(&pending, "artifacts");
    for (size_t i = 0; i < pending.len && pictures.len < PICTURES_MAX; i++) {
        const char *name = pending.items[i], *path = sq_path(pool, work, name);
        struct stat info;
        if (lstat(path, &info) < 0)
            continue;
        if (S_ISREG(info.st_mode) && picture_type(pool, name))
            sq_list_add(&pictures, name + strlen("artifacts/"));
        if (!S_ISDIR(info.st_mode))
            continue;
        for (const char **inner = sq_dir_list(pool, path).items; *inner; inner++)
            sq_list_add(&pending, sq_path(pool, name, *inner));
    }
    return pictures;
}

static bool is_commit_id(const char *text)
{
    return *text && !text[strspn(text, "0123456789abcdef")];
}

static void put_diff(sq_pool *pool, const board *self, sq_json *page, const sq_json *evidence)
{
    const char *base = sq_json_str(evidence, "base", "");
    const char *commit = sq_json_str(evidence, "commit", "");
    if (!is_commit_id(base) || !is_commit_id(commit))
        return;
    const char *diff = sq_git(pool, self->checkout, NULL, "-c", "core.quotePath=false", "diff",
                              "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/",
                              "--dst-prefix=b/", base, commit, "--");
    if (!diff)
        return;
    size_t length = sq_utf8_fit(diff, DIFF_MAX);
    sq_json_put(page, "diff:s diffCut:b", sq_dup_n(pool, diff, length), diff[length] != '\0');
}

void detail_answer(const board *self, sq_visit *visit, const char *path)
{
    sq_pool *pool = visit->pool;
    const char *rest = path + strcspn(path, "/");
    int number;
    if (sq_issue_number(&number, sq_dup_n(pool, path, (size_t)(rest - path)), NULL) < 0)
        return;
    const char *key = sq_fmt(pool, "%d", number);
    const char *work = sq_fmt(pool, "%s/work/%d", self->state_dir, number);
    sq_list pictures = list_pictures(pool, work);
    if (sq_starts(rest, "/screenshots/")) {
        const char *name = rest + strlen("/screenshots/");
        sq_buf picture = sq_buf_new(pool);
        if (sq_among(name, pictures.items) &&
            sq_file_read(&picture, sq_fmt(pool, "%s/artifacts/%s", work, name), PICTURE_MAX,
                         NULL) == 0)
            sq_visit_reply(visit, 200, picture_type(pool, name), picture.data, picture.len);
    } else if (!*rest) {
        sq_json *evidence =
            sq_host_read(pool, self->host, sq_fmt(pool, "evidence/%d", number), NULL);
        sq_json *entry = sq_json_get(sq_json_get(board_issues(pool, self, key), "issues"), key);
        sq_json *page = sq_json_make(pool, "entry:j evidence:j screenshots:j", entry, evidence,
                                     sq_json_new_strings(pool, pictures.items));
        put_diff(pool, self, page, evidence);
        sq_visit_json(visit, page);
    }
}
