/* The parts of json.h that store values, and that read files with an object on each line. */
#include <fcntl.h>
#include <unistd.h>

#include <sequant/kit/file.h>
#include <sequant/kit/json.h>
#include <sequant/kit/secrets.h>

enum { FILE_MAX = 64 << 20 };

sq_json *sq_json_load_lines(sq_pool *pool, const char *path)
{
    sq_pool *scratch = sq_pool_new();
    sq_json *all = sq_json_new_arr(pool);
    sq_buf text = sq_buf_new(scratch);
    sq_file_read(&text, path, FILE_MAX, NULL);
    for (size_t i = 0; i < text.len; i++) /* a power cut can leave a run of zeros */
        if (!text.data[i])
            text.data[i] = '\n';
    sq_list lines = sq_lines(scratch, text.data);
    for (size_t i = 0; i < lines.len; i++) {
        sq_json *line = sq_json_parse(scratch, lines.items[i], NULL);
        if (sq_json_is_obj(line))
            sq_json_push(all, line);
    }
    sq_pool_free(scratch);
    return all;
}

static bool ends_torn(const char *path)
{
    char last;
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    bool torn = fd >= 0 && lseek(fd, -1, SEEK_END) >= 0 && read(fd, &last, 1) == 1 && last != '\n';
    sq_fd_close(&fd);
    return torn;
}

int sq_json_append_line(const char *path, sq_json *object, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    const char *line = sq_fmt(scratch, "%s%s\n", ends_torn(path) ? "\n" : "",
                              sq_json_text(scratch, sq_secret_hide_json(scratch, object)));
    int rc = sq_file_append(path, line, err);
    sq_pool_free(scratch);
    return rc;
}

int sq_json_save(const char *path, sq_json *value, sq_error *err)
{
    sq_pool *scratch = sq_pool_new();
    int rc =
        sq_file_write_text(path, sq_json_pretty(scratch, sq_secret_hide_json(scratch, value)), err);
    sq_pool_free(scratch);
    return rc;
}
