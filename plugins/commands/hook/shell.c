#include "shell.h"

#include <ctype.h>
#include <string.h>

#include <sequant/kit/file.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* A short script can otherwise expand without bound. */
enum {
    DEPTH_MAX = 64,
    COMMANDS_MAX = 20000,
    WORDS_MAX = 100000,
    VALUE_MAX = 512,
    EXPANDED_MAX = 16 << 20,
    FOLDER_MAX = 4096,
    HEREDOCS_MAX = 100
};

struct heredoc {
    const char *delimiter;
    bool expands;
    shell_command *command;
    struct heredoc *next;
};

struct reader {
    sq_pool *pool;
    const char *at;
    int depth, commands;
    size_t words;
    size_t expanded; /* bytes of variables and inner scripts */
    bool too_complex;
    const char *folder;
    bool folder_unknown;
    sq_json *variables;
    struct heredoc *heredocs; /* whose text starts on the next line */
    shell_command **end;
    const shell_command *last;
};

static void read_list(struct reader *r, bool in_parentheses);

/* Reads what a subshell would: from `script`, or with NULL from here to the closing parenthesis. */
static void read_nested(struct reader *r, const char *script)
{
    struct reader outer = *r;
    r->expanded += script ? strlen(script) : 0;
    r->too_complex = r->too_complex || r->depth == DEPTH_MAX || r->expanded > EXPANDED_MAX;
    if (r->too_complex) {
        r->at = "";
        return;
    }
    r->depth++;
    r->heredocs = NULL;
    r->at = script ? script : r->at;
    read_list(r, !script);
    r->at = script ? outer.at : r->at;
    r->depth = outer.depth;
    r->heredocs = outer.heredocs;
    r->folder = outer.folder;
    r->folder_unknown = outer.folder_unknown;
}

/* The text up to `end`, which is skipped. */
static const char *read_until(struct reader *r, char end, bool escapes)
{
    const char *start = r->at;
    while (*r->at && *r->at != end)
        r->at += escapes && *r->at == '\\' && r->at[1] ? 2 : 1;
    const char *text = sq_dup_n(r->pool, start, (size_t)(r->at - start));
    r->at += *r->at != '\0';
    return text;
}

static const char *value_of(const struct reader *r, const char *name)
{
    if (sq_eq(name, "PWD"))
        return r->folder_unknown ? "$" : r->folder;
    const char *value = sq_json_str(r->variables, name, sq_env(name));
    return value ? value : "$";
}

/* What stands between the braces: a name, or one with a default, as in ${BASE:-main}. */
static const char *value_in_braces(const struct reader *r, const char *text)
{
    size_t length = strspn(text, NAME_LETTERS);
    const char *sign = text + length + (text[length] == ':');
    if (*sign != '-' && *sign != '=')
        return value_of(r, text);
    const char *value = value_of(r, sq_dup_n(r->pool, text, length));
    return sq_among(value, SQ_STRINGS("$", "")) ? sign + 1 : value;
}

static void skip_arithmetic(struct reader *r)
{
    int open = 0;
    do
        open += (*r->at == '(') - (*r->at == ')');
    while (*++r->at && open);
}

/* At a dollar sign or a backquote. */
static const char *read_expansion(struct reader *r)
{
    if (*r->at++ == '`') {
        read_nested(r, read_until(r, '`', true));
    } else if (sq_starts(r->at, "((")) {
        skip_arithmetic(r);
    } else if (*r->at == '(') {
        r->at++;
        read_nested(r, NULL);
    } else if (*r->at == '{') {
        r->at++;
        return value_in_braces(r, read_until(r, '}', true));
    } else {
        size_t length = strspn(r->at, NAME_LETTERS);
        r->at += length;
        return value_of(r, sq_dup_n(r->pool, r->at - length, length));
    }
    return "$";
}

/* One character, escape or expansion. */
static void read_piece(struct reader *r, sq_buf *word)
{
    if (*r->at == '$' || *r->at == '`') {
        const char *value = read_expansion(r);
        r->expanded += strlen(value);
        r->too_complex = r->too_complex || r->expanded > EXPANDED_MAX;
        sq_buf_add(word, r->too_complex ? "" : value);
    } else if (sq_starts(r->at, "\\\n")) {
        r->at += 2;
    } else {
        r->at += *r->at == '\\' && r->at[1];
        sq_buf_add_char(word, *r->at++);
    }
}

static const char *read_word(struct reader *r)
{
    sq_buf word = sq_buf_new(r->pool);
    if (*r->at == '~' && strchr("/ \t\n;", r->at[1])) {
        sq_buf_add(&word, value_of(r, "HOME"));
        r->at++;
    }
    for (bool quoted = false; *r->at && (quoted || !strchr(" \t\n;&|()<>", *r->at));) {
        bool escapes = sq_starts(r->at, "$'");
        if (*r->at == '"') {
            quoted = !quoted;
            r->at++;
        } else if (!quoted && (*r->at == '\'' || escapes)) {
            r->at += 1 + escapes;
            sq_buf_add(&word, read_until(r, '\'', escapes));
        } else {
            read_piece(r, &word);
        }
    }
    return word.data;
}

static void read_redirection(struct reader *r, shell_command *command)
{
    size_t length = strspn(r->at, "<>&|");
    const char *sign = sq_dup_n(r->pool, r->at, length);
    r->at += length + (sq_eq(sign, "<<") && r->at[length] == '-');
    r->at += strspn(r->at, " \t");
    const char *start = r->at, *word = read_word(r);
    if (sq_eq(sign, "<<")) {
        struct heredoc **end = &r->heredocs;
        for (int count = 1; *end && !r->too_complex; end = &(*end)->next)
            r->too_complex = ++count > HEREDOCS_MAX;
        *end = sq_alloc(r->pool, sizeof **end);
        **end = (struct heredoc){word, sq_starts(start, word), command, NULL};
    } else if (*word && !sq_eq(sign, "<<<") && !sq_ends(sign, "&")) {
        sq_list_add(strchr(sign, '>') ? &command->writes : &command->reads, word);
    }
}

static void read_heredoc(struct reader *r, const struct heredoc *heredoc)
{
    sq_buf body = sq_buf_new(r->pool);
    while (*r->at) {
        const char *line = read_until(r, '\n', false);
        if (sq_eq(line + strspn(line, "\t"), heredoc->delimiter))
            break;
        sq_buf_fmt(&body, "%s\n", line);
    }
    if (shell_is_shell(heredoc->command->program)) {
        read_nested(r, body.data);
    } else if (heredoc->expands) {
        const char *after = r->at;
        sq_buf unwanted = sq_buf_new(r->pool);
        for (r->at = body.data; *r->at;)
            read_piece(r, &unwanted);
        r->at = after;
    }
}

static void remember(struct reader *r, const char *const *assignments)
{
    for (; *assignments; assignments++) {
        const char *sign = strchr(*assignments, '=');
        if (sign)
            sq_json_set(r->variables,
                        sq_dup_n(r->pool, *assignments, (size_t)(sign - *assignments)),
                        sq_json_new_str(r->pool, strlen(sign) > VALUE_MAX ? "$" : sign + 1));
    }
}

static void change_folder(struct reader *r, const shell_command *command)
{
    sq_list operands = args_operands(r->pool, command->args, NULL);
    const char *target = operands.len ? operands.items[0] : value_of(r, "HOME");
    bool unknown = strchr(target, '$') || sq_eq(target, "-") || sq_eq(command->program, "popd");
    r->folder_unknown = unknown || (r->folder_unknown && target[0] != '/');
    const char *folder = unknown ? r->folder : sq_path(r->pool, r->folder, target);
    r->too_complex = r->too_complex || strlen(folder) > FOLDER_MAX;
    r->folder = r->too_complex ? r->folder : folder;
}

static void finish(struct reader *r, shell_command *command, const sq_list *words)
{
    command->wrappers = sq_list_new(r->pool);
    const char *const *rest = shell_unwrap(words->items, command);
    command->program = *rest ? sq_path_name(*rest) : "";
    command->args = *rest ? rest + 1 : rest;
    command->folder = r->folder;
    command->folder_unknown = r->folder_unknown;
    r->words += words->len + command->reads.len + command->writes.len;
    r->too_complex = r->too_complex || ++r->commands > COMMANDS_MAX || r->words > WORDS_MAX;
    *r->end = command;
    r->end = &command->next;
    const char *script = shell_inner_script(r->pool, command, r->last);
    r->last = command;
    if (script)
        read_nested(r, script);
    else if (!*rest || sq_among(command->program, SQ_STRINGS("export", "local", "readonly")))
        remember(r, *rest ? command->args : command->assignments.items);
    else if (sq_among(command->program, SQ_STRINGS("cd", "pushd", "popd")))
        change_folder(r, command);
}

static void read_command(struct reader *r)
{
    shell_command *command = sq_alloc(r->pool, sizeof *command);
    sq_list words = sq_list_new(r->pool);
    command->assignments = sq_list_new(r->pool);
    command->reads = sq_list_new(r->pool);
    command->writes = sq_list_new(r->pool);
    while (!strchr("\n;&|()#", *r->at) || sq_starts(r->at, "&>")) {
        size_t digits = strspn(r->at, "0123456789");
        if (isblank((unsigned char)*r->at) || sq_starts(r->at, "\\\n")) {
            r->at += *r->at == '\\' ? 2 : 1;
        } else if (*r->at == '&' || r->at[digits] == '<' || r->at[digits] == '>') {
            r->at += digits;
            read_redirection(r, command);
        } else {
            sq_list_add(&words, read_word(r));
        }
    }
    finish(r, command, &words);
}

static void read_list(struct reader *r, bool in_parentheses)
{
    while (*r->at && !r->too_complex) {
        if (!strchr(" \t\n;&|()#", *r->at) || sq_starts(r->at, "&>")) {
            read_command(r);
            continue;
        }
        char sign = *r->at++;
        if (sign == ')' && in_parentheses)
            return;
        if (sign == '(')
            read_nested(r, NULL);
        if (sign == '#')
            r->at += strcspn(r->at, "\n");
        for (; sign == '\n' && r->heredocs; r->heredocs = r->heredocs->next)
            read_heredoc(r, r->heredocs);
    }
}

int shell_read(shell_command **first, sq_pool *pool, const char *script, const char *folder)
{
    *first = NULL;
    struct reader reader = {.pool = pool,
                            .at = script,
                            .folder = folder,
                            .variables = sq_json_new_obj(pool),
                            .end = first};
    read_list(&reader, false);
    return reader.too_complex ? -1 : 0;
}
