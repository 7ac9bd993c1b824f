/* What tox or nox would install and set for the tests, as far as their files spell it out. */
#include <ctype.h>
#include <string.h>

#include <sequant/kit/toml.h>

#include "python.h"

enum { REFERENCES_LIMIT = 20 };

typedef struct reader {
    sq_project *project;
    sq_pool *pool;
    python_session *session;
    sq_toml ini;
    int references_left; /* sections may name each other in a circle */
} reader;

/* ".[test,docs]" is the project itself. */
static void add_requirement(reader *in, const char *text)
{
    if (sq_starts(text, ".[")) {
        sq_list extras = sq_split(in->pool, text + 1, "[], ");
        for (size_t i = 0; i < extras.len; i++)
            sq_list_add_once(&in->session->extras, extras.items[i]);
    } else if (isalnum((unsigned char)*text) && !strchr(text, '{')) {
        sq_list_add_once(&in->session->requirements, text);
    }
}

static void add_file(reader *in, const char *path)
{
    path += sq_starts(path, "./") ? 2 : 0;
    if (sq_project_has(in->project, path))
        sq_list_add_once(&in->session->files, path);
}

static const char *from_the_top(sq_pool *pool, const char *text)
{
    text = sq_replace(pool, sq_replace(pool, text, "{/}", "/"), "{tox_root}", "{toxinidir}");
    return sq_replace(pool, text, "{toxinidir}/", "");
}

/* ---- tox ---- */

static void add_dependency(reader *in, const char *line)
{
    line = from_the_top(in->pool, line);
    if (sq_starts(line, "-r"))
        add_file(in, sq_trim(in->pool, line + 2));
    else
        add_requirement(in, sq_starts(line, "-e") ? sq_trim(in->pool, line + 2) : line);
}

/* A value that tox works out, such as a path, is left to tox. */
static void set_variable(reader *in, const char *name, const char *value)
{
    if (sq_eq(name, "PYTHONPATH")) {
        sq_list folders = sq_split(in->pool, from_the_top(in->pool, value), ":");
        for (size_t i = 0; i < folders.len; i++)
            if (!strchr(folders.items[i], '{') && !strstr(folders.items[i], "..") &&
                isalnum((unsigned char)*folders.items[i]))
                in->project->search(in->project, name, folders.items[i]);
    } else if (*name && !strpbrk(name, "|: ") && !strchr(value, '{') && !sq_eq(name, "PATH")) {
        in->project->set(in->project, name, value);
    }
}

/* As in "py39,!cov: mock", which is for some environments only. */
static bool is_conditional(const char *line)
{
    size_t factors = strcspn(line, ":=<>;@[");
    return line[factors] == ':' && (line[factors + 1] == ' ' || line[factors + 1] == '\t');
}

static void add_ini_lines(reader *in, sq_list *out, const char *table, const char *key)
{
    sq_list lines = sq_lines(in->pool, sq_or(sq_toml_value(in->ini, table, key), ""));
    for (size_t i = 0; i < lines.len; i++) {
        char *line = sq_trim(in->pool, lines.items[i]), *comment = strstr(line, " #");
        if (comment)
            line = sq_trim(in->pool, sq_dup_n(in->pool, line, (size_t)(comment - line)));
        sq_list reference = sq_split(in->pool, line, "{[]}");
        if (sq_starts(line, "{[") && reference.len == 2 && in->references_left-- > 0)
            add_ini_lines(in, out, reference.items[0], reference.items[1]);
        else if (*line && *line != '#' && !is_conditional(line))
            sq_list_add(out, line);
    }
}

static sq_list ini_lines(reader *in, const char *key)
{
    sq_list lines = sq_list_new(in->pool);
    add_ini_lines(in, &lines, "testenv", key);
    return lines;
}

static void add_names(reader *in, sq_list *out, sq_list lines)
{
    sq_list names = sq_split(in->pool, sq_join(in->pool, lines.items, ","), ", ");
    for (size_t i = 0; i < names.len; i++)
        if (!strpbrk(names.items[i], "{}"))
            sq_list_add_once(out, names.items[i]);
}

static void read_tox_ini(reader *in, const char *name)
{
    sq_pool *pool = in->pool;
    /* The outline would end a value at an empty line. */
    sq_list all = sq_split(pool, sq_project_text(in->project, name), "\r\n");
    in->ini = sq_ini_read(pool, sq_replace(pool, sq_join(pool, all.items, "\n"), "\n#", "\n #"));
    for (const char **line = ini_lines(in, "deps").items; *line; line++)
        add_dependency(in, *line);
    add_names(in, &in->session->extras, ini_lines(in, "extras"));
    add_names(in, &in->session->groups, ini_lines(in, "dependency_groups"));
    sq_list variables = ini_lines(in, "set_env");
    sq_list_add_all(&variables, ini_lines(in, "setenv").items);
    for (const char **line = variables.items; *line; line++) {
        size_t length = strcspn(*line, "=");
        if ((*line)[length])
            set_variable(in, sq_trim(pool, sq_dup_n(pool, *line, length)),
                         sq_trim(pool, *line + length + 1));
    }
}

static void read_tox_toml(reader *in, const char *name, const char *prefix)
{
    sq_pool *pool = in->pool;
    SQ_EACH (entry, sq_toml_read_plain(pool, sq_project_text(in->project, name))) {
        const char *path = sq_fmt(pool, "%s.%s", entry->table, sq_or(entry->key, ""));
        path += *path == '.';
        if (!entry->key || !sq_starts(path, prefix))
            continue;
        const char *key = path + strlen(prefix);
        sq_list values = sq_toml_strings(pool, entry->value);
        for (size_t i = 0; sq_eq(key, "deps") && i < values.len; i++)
            add_dependency(in, values.items[i]);
        if (sq_eq(key, "extras"))
            add_names(in, &in->session->extras, values);
        else if (sq_eq(key, "dependency_groups"))
            add_names(in, &in->session->groups, values);
        else if (sq_starts(key, "set_env.") && values.len == 1)
            set_variable(in, key + strlen("set_env."), values.items[0]);
    }
}

/* ---- nox ---- */

/* What lies between the bracket at `open` and its partner, without comments. */
static const char *bracketed(sq_pool *pool, const char *open)
{
    sq_buf inner = sq_buf_new(pool);
    char quote = 0;
    for (int depth = 1; *++open;) {
        if (!quote && *open == '#') {
            open += strcspn(open, "\n") - 1;
            continue;
        }
        depth += quote ? 0 : (*open == '(' || *open == '[') - (*open == ')' || *open == ']');
        if (!depth)
            break;
        sq_buf_add_char(&inner, *open);
        if (quote ? *open == quote : *open == '"' || *open == '\'')
            quote = (char)(quote ? 0 : *open);
    }
    return inner.data;
}

/* The strings of the list that "*NAME" spreads, if the file assigns one. */
static sq_list spread(sq_pool *pool, const char *noxfile, const char *star)
{
    int length = 0;
    while (isalnum((unsigned char)star[length + 1]) || star[length + 1] == '_')
        length++;
    const char *start = sq_fmt(pool, "%.*s = ", length, star + 1);
    const char *at = length ? strstr(noxfile, start) : NULL;
    at = at ? at + strlen(start) : "";
    return sq_toml_strings(pool, *at == '[' || *at == '(' ? bracketed(pool, at) : NULL);
}

static void read_install(reader *in, const char *noxfile, const char *arguments)
{
    if (strstr(arguments, "dependency_groups(")) {
        add_names(in, &in->session->groups, sq_toml_strings(in->pool, strrchr(arguments, '(')));
        return;
    }
    /* What a call makes of its strings is not known. */
    sq_list words = sq_toml_strings(in->pool, strchr(arguments, '(') ? NULL : arguments);
    for (const char *star = arguments; (star = strchr(star, '*')); star++)
        if (in->references_left-- > 0)
            sq_list_add_all(&words, spread(in->pool, noxfile, star).items);
    const char *const *alone =
        SQ_STRINGS("-e", "-U", "--upgrade", "--pre", "--no-deps", "-q", "-v");
    for (size_t i = 0; i < words.len; i++) {
        const char *word = words.items[i];
        if (sq_eq(word, "-r") && words.items[i + 1])
            add_file(in, words.items[++i]);
        else if (sq_eq(word, "--group") && words.items[i + 1])
            sq_list_add_once(&in->session->groups, words.items[++i]);
        else if (*word != '-' || sq_starts(word, "-r") || sq_starts(word, "-e."))
            add_dependency(in, word);
        else if (!sq_among(word, alone) && !strchr(word, '='))
            i++; /* the option's value */
    }
}

/* The function that is named for tests and runs them, or else the first that does either. */
static const char *test_session(sq_pool *pool, const char *noxfile)
{
    const char *named = "";
    for (const char *at = noxfile, *next; (at = strstr(at, "\ndef ")); at = next) {
        next = strstr(at + 1, "\ndef ");
        next = next ? next : at + strlen(at);
        const char *body = sq_dup_n(pool, at, (size_t)(next - at));
        if (!strstr(body, ".install("))
            continue;
        bool runs = strstr(body, "pytest") || strstr(body, "unittest");
        if (sq_starts(at, "\ndef test") && runs)
            return body;
        if (!*named && (runs || sq_starts(at, "\ndef test")))
            named = body;
    }
    return named;
}

static void read_noxfile(reader *in)
{
    const char *noxfile = sq_project_text(in->project, "noxfile.py");
    const char *at = test_session(in->pool, noxfile);
    for (int left = REFERENCES_LIMIT; left-- && (at = strstr(at, ".install(")); at++)
        read_install(in, noxfile, bracketed(in->pool, strchr(at, '(')));
}

python_session python_read_session(sq_project *project)
{
    sq_pool *pool = project->pool;
    python_session session = {sq_list_new(pool), sq_list_new(pool), sq_list_new(pool),
                              sq_list_new(pool)};
    reader in = {project, pool, &session, .references_left = REFERENCES_LIMIT};
    read_tox_ini(&in, sq_project_has(project, "tox.ini") ? "tox.ini" : "setup.cfg");
    read_tox_toml(&in, "tox.toml", "env_run_base.");
    read_tox_toml(&in, "pyproject.toml", "tool.tox.env_run_base.");
    read_noxfile(&in);
    return session;
}
