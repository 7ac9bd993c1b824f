/* Reads warnings from the output of any linter or compiler. What they have in common is the path
 * of a tracked file, mostly with a line number behind it. */
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/text.h>

#include "gate.h"

enum { LINE_MAX_BYTES = 1000, LOOK_AHEAD = 4 };

struct reader {
    struct gate *gate;
    sq_json *paths; /* every way to write a tracked path from one of its folders: the path */
    sq_list lines;
    sq_json *warnings;
    const char *heading; /* the file that ESLint's and Stylelint's rows are about */
};

/* In a monorepo a tool runs in its package's folder, and prints paths from there. */
static void add_tails(struct reader *reader, const char *path)
{
    sq_json *whole = sq_json_new_str(reader->gate->pool, path);
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++)
        if (!sq_json_get(reader->paths, slash + 1))
            sq_json_set(reader->paths, slash + 1, whole);
    sq_json_set(reader->paths, path, whole);
}

static const char *tracked(const struct reader *reader, const char *written)
{
    while (sq_starts(written, "./"))
        written += 2;
    const char *path = sq_json_str(reader->paths, written, NULL);
    for (const char *slash = written; !path && *written == '/' && (slash = strchr(slash, '/'));)
        path = sq_json_str(reader->paths, ++slash, NULL);
    return path;
}

/* The first tracked path on the line, and where it is written. A path may hold spaces only if it
 * starts the line. */
static const char *find_path(const struct reader *reader, const char *line, size_t *start,
                             size_t *end)
{
    sq_pool *pool = reader->gate->pool;
    *start = 0;
    *end = strcspn(line, ":(");
    const char *path = tracked(reader, sq_dup_n(pool, line, *end));
    for (size_t at = 0; !path && line[at]; at = *end) {
        *start = at + strspn(line + at, " \t:(),'\"[]");
        *end = *start + strcspn(line + *start, " \t:(),'\"[]");
        const char *word = sq_dup_n(pool, line + *start, *end - *start);
        /* A bare word such as "build" may be a file by chance. */
        path = strpbrk(word, "./") ? tracked(reader, word) : NULL;
    }
    return path;
}

static void add(struct reader *reader, const char *path, int line, const char *message)
{
    sq_pool *pool = reader->gate->pool;
    sq_json *warning = sq_json_make(pool, "file:s message:s", path, sq_text_line(pool, message));
    if (line)
        sq_json_put(warning, "line:i", line);
    sq_json_push(reader->warnings, warning);
}

/* ShellCheck puts its message under the source line. */
static const char *message_below(const struct reader *reader, size_t index)
{
    for (size_t i = index + 1; i < reader->lines.len && i <= index + LOOK_AHEAD; i++) {
        const char *line = reader->lines.items[i];
        if (line[strspn(line, " \t")] == '^')
            return line + strspn(line, " \t^-~");
    }
    return "a warning";
}

static void read_located(struct reader *reader, size_t index, const char *path, size_t start,
                         size_t end, const match *place)
{
    const char *line = reader->lines.items[index];
    const char *before = sq_dup_n(reader->gate->pool, line, start);
    const char *message = line + end + place->end;
    int number = (int)strtol(line + end + strcspn(line + end, "0123456789"), NULL, 10);
    /* Stack frames and a compiler's notes on the warning before. */
    if (gate_matches(reader->gate, "^\\s*(at |File |::: |In file included|from )", before) ||
        gate_matches(reader->gate, "^(note|info|help):", message))
        return;
    if (sq_contains(before, "-->") && index) /* rustc and Ruff */
        message = reader->lines.items[index - 1];
    else if (sq_blank(message))
        message = message_below(reader, index);
    if (!gate_matches(reader->gate, "^\\s*(note|help):", message))
        add(reader, path, number, message);
}

static void read_line(struct reader *reader, size_t index, bool failed)
{
    struct gate *gate = reader->gate;
    const char *line = reader->lines.items[index];
    match place;
    size_t start, end;
    if (reader->heading && gate_find(gate, &place, "^\\s+([0-9]+):[0-9]+\\s", line)) {
        add(reader, reader->heading, (int)strtol(place.group, NULL, 10), line + place.end);
        return;
    }
    const char *path = find_path(reader, line, &start, &end);
    if (!path)
        return;
    const char *next = index + 1 < reader->lines.len ? reader->lines.items[index + 1] : "";
    if (gate_find(gate, &place, "^(:\\[?|\\(|\"?,? line |: line )[0-9]+([:,][0-9]+)?[]):,]*( -)? *",
                  line + end))
        read_located(reader, index, path, start, end, &place);
    else if (!start && gate_matches(gate, "^\\s+[0-9]+:[0-9]+\\s", next))
        reader->heading = path;
    else if (failed && !line[end] &&
             (!start || gate_matches(gate, "(?i)^(\\[warn\\]|would reformat:?) ", line)))
        add(reader, path, 0, "the file is not formatted"); /* gofmt, Prettier, Black */
}

sq_json *warnings_read(struct gate *gate, const char *output, const sq_list *paths, bool failed)
{
    struct reader reader = {gate, sq_json_new_obj(gate->pool),
                            sq_lines(gate->pool, sq_text_plain(gate->pool, output)),
                            .warnings = sq_json_new_arr(gate->pool)};
    /* Changed files first: of two with one name, a warning is more likely about them. */
    for (size_t i = 0; i < gate->change->diff.len; i++)
        add_tails(&reader, gate->change->diff.files[i].path);
    for (size_t i = 0; i < paths->len; i++)
        add_tails(&reader, paths->items[i]);
    for (size_t i = 0; i < reader.lines.len; i++) {
        reader.lines.items[i] = sq_text_clip(gate->pool, reader.lines.items[i], LINE_MAX_BYTES);
        read_line(&reader, i, failed);
    }
    return reader.warnings;
}
