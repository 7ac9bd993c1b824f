/* A phase, or with -DCOMMAND a command, that is built against a release's frozen headers. Between
 * them they call every slot of the host table, and keep what they are given in $WITNESS/NAME.json.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/command.h>
#include <sequant/events.h>
#include <sequant/host.h>
#include <sequant/phase.h>

static void append(void *name, const char *data, size_t length)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.json", getenv("WITNESS"), (const char *)name);
    FILE *file = fopen(path, "a");
    if (!file || fwrite(data, 1, length, file) != length || fclose(file) != 0)
        abort();
}

#define KEEP(name) (&(sq_sink){append, (void *)(name)})

#ifdef COMMAND

static int read_documents(const sq_host *host, sq_error *err)
{
    static const char *const names[][2] = {
        {"paths", "paths"},         {"repo", "repo"},     {"options", "options"},
        {"settings", "settings"},   {"state", "state"},   {"metrics", "metrics"},
        {"worktrees", "worktrees"}, {"locks", "locks"},   {"commands", "commands"},
        {"sandbox", "sandbox"},     {"issue/1", "issue"}, {"record/1", "record"},
        {"evidence/1", "evidence"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (host->read(host, names[i][0], KEEP(names[i][1]), err) < 0)
            return -1;
    return 0;
}

/* Its argument is a request for `judge`. */
static int run(void *self, const sq_host *host, int argc, const char *const *argv, sq_error *err)
{
    (void)self;
    sq_forge_handle open;
    const char *pipeline = "{\"issues\": [1], \"silent\": true}";
    const char *mark = "{\"plugins\": {\"witness\": {\"seen\": true}}}";
    sq_error refused = {0};
    if (host->patch(host, "record/1", "{\"phases\": null}", &refused) == 0)
        abort(); /* A plugin could then forge a review. */
    if (argc != 1 || host->patch(host, "record/1", mark, err) < 0 ||
        read_documents(host, err) < 0 || host->forge(host, &open, err) < 0 ||
        open.forge->pull_get(open.self, "{\"number\": 1}", KEEP("pull"), err) < 0 ||
        open.forge->comment_list(open.self, "{\"number\": 1}", KEEP("comments"), err) < 0 ||
        host->judge(host, argv[0], KEEP("judgement"), err) < 0)
        return -1;
    return host->run(host, pipeline, KEEP("summary"), err);
}

static const sq_command descriptor = {
    .head = {SQ_HEAD(sq_command, SQ_KIND_COMMAND), .name = "witness", .summary = "Reads it all"},
    .traits = SQ_COMMAND_NEEDS_REPO | SQ_COMMAND_RUNS | SQ_COMMAND_HIDDEN,
    .run = run,
};

#else

static int run_commands(const sq_host *host, sq_error *err)
{
    const char *const waits[] = {"sleep", "600", NULL};
    const char *const fails[] = {"sh", "-c", "echo '\"printed\"'; exit 3", NULL};
    sq_spawn spawn = {.size = sizeof spawn, .argv = waits, .folder = getenv("WITNESS")};
    int server = host->start(host, &spawn, "/dev/null", err);
    if (server < 0 || host->wait(host, 1, err) < 0 || !host->running(host, server))
        return -1;
    host->stop(host, server);
    sq_exit ended;
    spawn.argv = fails;
    spawn.out = KEEP("output");
    if (host->running(host, server) || host->spawn(host, &spawn, &ended, err) < 0)
        return -1;
    return ended.code == 3 && !ended.timed_out ? 0 : -1;
}

static int run(void *self, const sq_host *host, const char *job, const sq_sink *out, sq_error *err)
{
    (void)self;
    (void)out;
    append("job", job, strlen(job));
    host->setting(host, "run.timeout", KEEP("setting"));
    host->emit(host, "message", "{\"level\": \"note\", \"text\": \"witnessed\"}");
    if (!SQ_HAS(host, judge) || run_commands(host, err) < 0)
        return -1;
    const char *question = "{\"prompt\": \"Well?\", \"readOnly\": true, \"schema\": {}}";
    return host->ask(host, question, NULL, NULL, KEEP("reply"), err);
}

/* The host refuses the plugin if it has lost an event or a field, or changed a field's type. */
static void ignore(void *self)
{
    (void)self;
}
#define ROW(name, fields) {name, fields " " SQ_EVENT_COMMON, SQ_HANDLER(ignore)},
static const sq_subscription everything[] = {SQ_EVENTS(ROW){0}};

static const sq_phase descriptor = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "witness", .summary = "Keeps its job",
             .subscriptions = everything},
    .role = SQ_ROLE_REVIEWS,
    .order = 850,
    .labels = (const char *const[]){"witness", NULL},
    .run = run,
};

#endif

const sq_plugin *sq_plugin_entry(void)
{
    return &descriptor.head;
}
