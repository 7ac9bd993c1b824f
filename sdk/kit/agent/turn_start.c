/* The parts of turn.h that find a program and build its command line. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/turn.h>

enum { ERROR_EXCERPT_BYTES = 700 };

int sq_agent_open(void **self, const sq_host *host, sq_error *err)
{
    (void)err;
    *self = (void *)host;
    return 0;
}

static char *find_program(sq_pool *pool, const sq_host *host, const char *name, const char *install,
                          sq_error *err)
{
    const char *key = sq_fmt(pool, "run.%s.program", name);
    const char *chosen = sq_setting_str(pool, host, key);
    char *path = sq_path_which(pool, sq_blank(chosen) ? name : chosen);
    if (path)
        return path;
    if (!sq_blank(chosen))
        return sq_fail_null(
            err, SQ_ENOTFOUND,
            "%s is '%s', which is not a program that can be run; give its full path", key, chosen);
    return sq_fail_null(err, SQ_ENOTFOUND,
                        "%s is not installed, or not in PATH; install it with `%s`, or set %s",
                        name, install, key);
}

int sq_agent_locate(const sq_host *host, const char *name, const char *install,
                    const sq_sink *found, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    const char *path = find_program(pool, host, name, install, err);
    if (path)
        sq_json_write(found,
                      sq_json_make(pool, "program:s versionArgs:j install:s", path,
                                   sq_json_new_strings(pool, SQ_STRINGS("--version")), install));
    sq_pool_free(pool);
    return path ? 0 : -1;
}

sq_list sq_agent_words(sq_pool *pool, const sq_host *host, const char *name, const char *key)
{
    sq_list words = sq_setting_list(pool, host, sq_fmt(pool, "run.%s.%s", name, key));
    const char *text = words.len == 1 ? words.items[0] : NULL;
    if (!text || sq_is_file(text) || (text[0] == '-' && text[strcspn(text, "= \t")] == '='))
        return words;
    sq_json *array = sq_json_parse(pool, text, NULL);
    return sq_json_is_arr(array) ? sq_json_strings(pool, array) : sq_split(pool, text, " \t");
}

const char *sq_agent_folder(sq_pool *pool, const char *variable, const char *fallback,
                            const char *name)
{
    const char *folder = variable ? sq_env(variable) : NULL;
    if (!folder && sq_env("HOME"))
        folder = *fallback ? sq_path(pool, sq_env("HOME"), fallback) : sq_env("HOME");
    return folder && *name ? sq_path(pool, folder, name) : folder;
}

static const char *given(const sq_json *request, const char *key)
{
    const char *value = sq_json_str(request, key, NULL);
    return sq_blank(value) ? NULL : value;
}

static int begin(sq_turn *turn, const char *request, sq_error *err)
{
    sq_pool *pool = turn->pool;
    turn->request = sq_json_parse(pool, request, err);
    if (!turn->request)
        return -1;
    turn->prompt = sq_json_str(turn->request, "prompt", "");
    turn->folder = sq_json_str(turn->request, "folder", ".");
    turn->scratch = given(turn->request, "scratch");
    if (!turn->scratch)
        return sq_fail(err, SQ_EINPUT, "the request for %s names no scratch folder", turn->name);
    turn->model = given(turn->request, "model");
    turn->effort = given(turn->request, "effort");
    turn->read_only = sq_json_bool(turn->request, "readOnly", false);
    turn->in_copy = sq_json_bool(turn->request, "copy", false);
    turn->sandboxed = sq_json_bool(turn->request, "sandboxed", false);
    turn->argv = sq_list_new(pool);
    turn->command = sq_json_make(pool, "stdin:s", turn->prompt);
    turn->result = sq_json_make(pool, "model:s", turn->model);
    turn->kept = sq_json_new_obj(pool);
    turn->text = sq_buf_new(pool);
    turn->errors = sq_excerpt_new(pool, ERROR_EXCERPT_BYTES);
    /* Some programs trust this over their real folder, and would work in the user's checkout. */
    sq_turn_env(turn, "PWD", turn->folder);
    return 0;
}

int sq_turn_start(const sq_turn_kind *kind, const sq_host *host, void **out, const char *request,
                  const sq_sink *command, sq_error *err)
{
    sq_pool *pool = sq_pool_new();
    sq_turn *turn = sq_alloc(pool, kind->size);
    *turn = (sq_turn){.pool = pool, .host = host, .name = kind->name};
    if (begin(turn, request, err) < 0 || kind->prepare(turn, err) < 0) {
        sq_pool_free(pool);
        return -1;
    }
    sq_json_put(turn->command, "argv:j", sq_json_new_strings(pool, turn->argv.items));
    sq_json_write(command, turn->command);
    *out = turn;
    return 0;
}

int sq_turn_program(sq_turn *turn, const char *install, sq_error *err)
{
    const char *path = find_program(turn->pool, turn->host, turn->name, install, err);
    if (!path)
        return -1;
    sq_list_add(&turn->argv, path);
    return 0;
}

void sq_turn_option(sq_turn *turn, const char *flag, const char *value)
{
    if (value)
        sq_turn_args(turn, flag, value);
}

void sq_turn_extra_args(sq_turn *turn)
{
    sq_list_add_all(&turn->argv,
                    sq_agent_words(turn->pool, turn->host, turn->name, "extraArgs").items);
}

void sq_turn_env(sq_turn *turn, const char *name, const char *value)
{
    sq_json_set(sq_json_need_obj(turn->command, "env"), name,
                value ? sq_json_new_str(turn->pool, value) : NULL);
}

void sq_turn_env_default(sq_turn *turn, const char *name, const char *value)
{
    if (!sq_env(name))
        sq_turn_env(turn, name, value);
}

char *sq_turn_file(sq_turn *turn, const char *name, const char *text, sq_error *err)
{
    char *path = sq_path(turn->pool, turn->scratch, name);
    return sq_file_write_text(path, text, err) < 0 ? NULL : path;
}

void sq_turn_litter(sq_turn *turn, const char *pathspec)
{
    sq_json_push_str(sq_json_need_arr(turn->command, "litter"), pathspec);
}

const char *sq_turn_plain_prompt(sq_turn *turn)
{
    char first = turn->prompt[strspn(turn->prompt, " \t\r\n")];
    if (first != '/' && first != '!')
        return turn->prompt;
    return sq_fmt(turn->pool, "Your task:\n\n%s", turn->prompt);
}

char *sq_turn_checkout_path(sq_turn *turn, const char *name)
{
    sq_json *repo = sq_host_read(turn->pool, turn->host, "repo", NULL);
    return sq_path(turn->pool, sq_json_str(repo, "checkout", turn->scratch), name);
}

sq_json *sq_turn_load_settings(sq_turn *turn, const char *path, sq_error *err)
{
    if (!sq_is_file(path))
        return sq_json_new_obj(turn->pool);
    sq_json *settings = sq_json_load_loose(turn->pool, path, err);
    if (settings && !sq_json_is_obj(settings))
        return sq_fail_null(err, SQ_EINPUT, "'%s' must hold a JSON object; mend or remove it",
                            path);
    return settings;
}

/* A variable that is unset and has no default stays as written, as it does in Claude Code. */
static const char *expand_text(sq_pool *pool, const char *text)
{
    sq_buf out = sq_buf_new(pool);
    const char *open, *close;
    while ((open = strstr(text, "${")) && (close = strchr(open, '}'))) {
        char *name = sq_dup_n(pool, open + 2, (size_t)(close - open - 2));
        char *fallback = strstr(name, ":-");
        if (fallback)
            *fallback = '\0';
        const char *value = fallback && !sq_env(name) ? fallback + 2 : getenv(name);
        sq_buf_add_n(&out, text, (size_t)((value ? open : close + 1) - text));
        sq_buf_add(&out, value ? value : "");
        text = close + 1;
    }
    sq_buf_add(&out, text);
    return out.data;
}

sq_json *sq_agent_expand(sq_pool *pool, sq_json *value)
{
    if (sq_json_is_arr(value)) {
        sq_json *items = sq_json_new_arr(pool);
        SQ_JSON_EACH (item, value)
            sq_json_push(items, sq_agent_expand(pool, item));
        return items;
    }
    if (sq_json_is_obj(value)) {
        sq_json *members = sq_json_new_obj(pool);
        sq_list keys = sq_json_keys(pool, value);
        for (size_t i = 0; i < keys.len; i++)
            sq_json_set(members, keys.items[i],
                        sq_agent_expand(pool, sq_json_get(value, keys.items[i])));
        return members;
    }
    const char *text = sq_json_as_str(value, NULL);
    return text ? sq_json_new_str(pool, expand_text(pool, text)) : value;
}

sq_json *sq_turn_servers(sq_turn *turn)
{
    sq_json *servers = sq_json_obj(turn->request, "mcpServers");
    return servers ? sq_agent_expand(turn->pool, servers) : sq_json_new_obj(turn->pool);
}

char *sq_turn_tool_name(sq_turn *turn, const char *server)
{
    char *name = sq_dup(turn->pool, server);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '-')
            *c = '_';
    return name;
}
