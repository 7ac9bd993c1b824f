/* Aider, for one message: its command line. */
#include "aider.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/call.h>
#include <sequant/kit/error.h>
#include <sequant/kit/file.h>
#include <sequant/kit/providers.h>

enum { SETTINGS_BYTES = 4 << 20, FILES_BYTES = 400 << 10 };

#define OWN_VARIABLES SQ_PROVIDER_VARIABLES " AIDER_* LITELLM_*"

static const char install[] = "pipx install aider-chat";

/* In some edit formats Aider takes any block between backticks for the contents of a file. */
static const char fence_advice[] =
    "\n\nOpen the json block of your answer with ~~~json and close it with ~~~, not with "
    "backticks, so that it is not taken for an edit. If you have to reply again, give it again.\n";

static int locate(void *self, const char *name, const sq_sink *found, sq_error *err)
{
    (void)name;
    return sq_agent_locate(self, "aider", install, found, err);
}

static bool steers_aider(sq_pool *pool, const char *assignment)
{
    const char *name = sq_lower(pool, sq_dup_n(pool, assignment, strcspn(assignment, "=#")));
    for (const char *const *part = SQ_STRINGS("aider_", "litellm_", "openai_", "anthropic_",
                                              "_api_base", "_proxy", "git_", "python", "browser");
         *part; part++)
        if (sq_contains(name, *part))
            return true;
    return false;
}

/* Of .env, only the lines that concern Aider. */
static const char *settings_in(sq_pool *pool, const char *path)
{
    const char *text = sq_file_text(pool, path, SETTINGS_BYTES, NULL);
    if (!text)
        return sq_is_file(path) ? path : ""; /* what cannot be read matches nothing */
    if (!sq_ends(path, "/.env"))
        return text;
    sq_buf kept = sq_buf_new(pool);
    sq_list lines = sq_lines(pool, text);
    for (size_t i = 0; i < lines.len; i++)
        if (steers_aider(pool, lines.items[i]))
            sq_buf_fmt(&kept, "%s\n", lines.items[i]);
    return kept.data;
}

/* A .env holds the project's secrets too. */
static const char *own_variables(sq_turn *turn, const char *path)
{
    sq_pool *pool = turn->pool;
    sq_list patterns = sq_split(pool, OWN_VARIABLES " *_PROXY", " ");
    sq_list_add_all(&patterns, sq_setting_list(pool, turn->host, "run.modelVariables").items);
    sq_list lines = sq_lines(pool, sq_turn_settings_text(turn, path));
    sq_buf kept = sq_buf_new(pool);
    for (size_t i = 0; i < lines.len; i++) {
        sq_list words = sq_split(pool, lines.items[i], " \t=");
        const char *name = words.len > 1 ? words.items[sq_eq(words.items[0], "export")] : "";
        bool is_own = false;
        for (size_t j = 0; j < patterns.len; j++)
            is_own |= fnmatch(patterns.items[j], name, 0) == 0;
        if (is_own)
            sq_buf_fmt(&kept, "%s\n", lines.items[i]);
    }
    sq_turn_follow_settings(turn, kept.data);
    return kept.data;
}

static int give_file(sq_turn *turn, const char *flag, const char *path, sq_error *err)
{
    if (turn->sandboxed && sq_ends(path, "/.env"))
        path = sq_turn_file(turn, ".env", own_variables(turn, path), err);
    else
        sq_turn_follow_settings(turn, sq_turn_settings_text(turn, path));
    sq_turn_option(turn, flag, path);
    return path ? 0 : -1;
}

/* Brings the user's own settings into the sandbox. */
static void furnish(sq_turn *turn)
{
    sq_pool *pool = turn->pool;
    /* Aider has a list of prices too, and a stranger's issue cannot fetch this one. */
    sq_turn_env_default(turn, "LITELLM_LOCAL_MODEL_COST_MAP", "True");
    sq_turn_home_file(turn, ".env", own_variables(turn, sq_agent_folder(pool, NULL, "", ".env")));
    for (const char *const *name = SQ_STRINGS(".aider.conf.yml", ".aider.model.settings.yml");
         *name; name++)
        sq_turn_follow_settings(
            turn, sq_turn_settings_text(turn, sq_agent_folder(pool, NULL, "", *name)));
    sq_list extra = sq_agent_words(pool, turn->host, "aider", "extraArgs");
    sq_turn_follow_settings(turn, sq_join(pool, extra.items, " "));
}

/* Aider always reads these files where it runs, and they can name commands or another server. */
static int add_project_settings(sq_turn *turn, sq_error *err)
{
    static const struct {
        const char *name, *flag;
    } files[] = {
        {".aider.conf.yml", "--config"},
        {".env", "--env-file"},
        {".aider.model.settings.yml", "--model-settings-file"},
        {".aider.model.metadata.json", "--model-metadata-file"},
    };
    for (size_t i = 0; i < SQ_COUNT(files); i++) {
        const char *users = sq_turn_checkout_path(turn, files[i].name);
        const char *ours = sq_path(turn->pool, turn->folder, files[i].name);
        const char *text = settings_in(turn->pool, ours);
        if (!sq_blank(text) && !sq_eq(text, settings_in(turn->pool, users)))
            return sq_fail(err, SQ_EINPUT,
                           "Aider would obey '%s', which differs from the one in your checkout; "
                           "read it and copy it to '%s', or use another agent",
                           ours, users);
        if (sq_is_file(users) && give_file(turn, files[i].flag, users, err) < 0)
            return -1;
    }
    return 0;
}

/* Aider sends each named file whole, with every request. */
static void add_files(sq_turn *turn)
{
    off_t room = FILES_BYTES;
    SQ_JSON_EACH (file, sq_json_arr(turn->request, "files")) {
        const char *name = sq_json_as_str(file, "");
        const char *path = sq_path_real(turn->pool, sq_path(turn->pool, turn->folder, name));
        const char *root = sq_path_real(turn->pool, turn->folder);
        struct stat status;
        if (!root || !sq_starts(path, sq_fmt(turn->pool, "%s/", root)) ||
            stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > room)
            continue;
        room -= status.st_size;
        sq_turn_args(turn, turn->read_only ? "--read" : "--file", path);
    }
}

static void add_model(sq_turn *turn)
{
    if (!turn->model)
        turn->model = sq_setting_str(turn->pool, turn->host, "run.aider.model");
    sq_json_put(turn->result, "model:s", turn->model);
    sq_turn_option(turn, "--model", turn->model);
    sq_turn_option(turn, "--reasoning-effort",
                   sq_among(turn->effort, SQ_STRINGS("xhigh", "max")) ? "high" : turn->effort);
    sq_turn_option(turn, "--edit-format",
                   sq_setting_str(turn->pool, turn->host, "run.aider.editFormat"));
}

static void set_environment(sq_turn *turn)
{
    sq_turn_env(turn, "BROWSER", "true"); /* --yes-always agrees to open every link in an error */
    sq_turn_env(turn, "COLUMNS", "20000");
    sq_turn_env(turn, "PYTHONUNBUFFERED", "1");
    sq_turn_env(turn, "PYTHONUTF8", "1");
    /* It commits nothing, but without an identity it writes one into the repository's config. */
    sq_turn_env(turn, "GIT_CONFIG_PARAMETERS", "'user.name=Aider' 'user.email=aider@localhost'");
    sq_turn_litter(turn, ":(glob).aider.tags.cache.v*/**");
}

static int add_message(struct aider_turn *aider, sq_error *err)
{
    sq_turn *turn = &aider->base;
    const char *text = sq_fmt(turn->pool, "%s%s", sq_turn_plain_prompt(turn),
                              sq_json_obj(turn->request, "schema") ? fence_advice : "");
    const char *message = sq_turn_file(turn, "message.md", text, err);
    aider->history = sq_turn_file(turn, "replies.log", "", err);
    if (!message || !aider->history)
        return -1;
    sq_turn_args(turn, "--message-file", message, "--llm-history-file", aider->history,
                 "--chat-history-file", sq_path(turn->pool, turn->scratch, "chat.md"),
                 "--input-history-file", sq_path(turn->pool, turn->scratch, "input.log"));
    sq_json_remove(turn->command, "stdin");
    return 0;
}

static int prepare(sq_turn *turn, sq_error *err)
{
    struct aider_turn *aider = (struct aider_turn *)turn;
    aider->notices = sq_list_new(turn->pool);
    if (sq_turn_program(turn, install, err) < 0 || add_message(aider, err) < 0 ||
        add_project_settings(turn, err) < 0)
        return -1;
    sq_turn_args(turn, "--yes-always", "--no-pretty", "--no-stream", "--no-fancy-input",
                 "--no-gitignore", "--no-auto-commits", "--no-dirty-commits", "--no-auto-lint",
                 "--no-auto-test", "--no-suggest-shell-commands", "--no-detect-urls",
                 "--no-check-update", "--no-show-release-notes", "--no-show-model-warnings",
                 "--no-analytics", "--no-notifications", "--no-watch-files",
                 "--no-restore-chat-history");
    /* Or it pays for a summary of a chat that is about to end. */
    sq_turn_args(turn, "--max-chat-history-tokens", "100000000");
    add_model(turn);
    add_files(turn);
    sq_turn_extra_args(turn);
    if (turn->sandboxed)
        furnish(turn);
    if (turn->read_only)
        sq_turn_args(turn, "--edit-format", "ask", "--dry-run");
    set_environment(turn);
    return 0;
}

static int start(void *self, void **turn, const char *request, const sq_sink *command,
                 sq_error *err)
{
    static const sq_turn_kind kind = {"aider", sizeof(struct aider_turn), prepare};
    return sq_turn_start(&kind, self, turn, request, command, err);
}

static const sq_option options[] = {
    SQ_AGENT_OPTIONS("aider", "AIDER"),
    {.key = "run.aider.model",
     .type = SQ_OPTION_STRING,
     .variable = "SEQUANT_AIDER_MODEL",
     .help = "Aider's model, for the phases that name none."},
    {.key = "run.aider.editFormat",
     .type = SQ_OPTION_STRING,
     .variable = "SEQUANT_AIDER_EDIT_FORMAT",
     .fallback = "\"diff\"",
     .help = "The form in which Aider's model writes edits, such as diff, udiff or whole."},
    {0},
};

static const sq_need needs[] = {
    {SQ_NEED_SECRET, .names = OWN_VARIABLES},
    {SQ_NEED_HOST, .names = SQ_PROVIDER_HOSTS},
    {SQ_NEED_PRIVATE, .folder = "~/.aider"},
    {SQ_NEED_SETTINGS, .names = ".aider.conf.yml .aider.model.*"},
    {SQ_NEED_SETTINGS, .names = "*.json *.env caches/*.json", .folder = "~/.aider"},
    {0},
};

static const sq_agent agent = {
    .head = {SQ_HEAD(sq_agent, SQ_KIND_AGENT), .name = "aider",
             .summary = "Aider, which edits files and runs no commands", .options = options,
             .open = sq_agent_open},
    .rank = 4,
    .locate = locate,
    .start = start,
    .line = aider_line,
    .finish = aider_finish,
    .sandbox = needs,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &agent.head;
}
