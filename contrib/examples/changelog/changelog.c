/* A phase for Sequant: an issue labelled "user-facing" is not ready until the changelog says so. */
#include <json-c/json.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <sequant/host.h>
#include <sequant/phase.h>

#define TEXT(object, key) json_object_get_string(json_object_object_get(object, key))

/* A result may come in pieces, so a sink collects them. */
static void collect(void *stream, const char *data, size_t length)
{
    fwrite(data, 1, length, stream);
}

static json_object *setting(const sq_host *host, const char *key)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    host->setting(host, key, &(sq_sink){collect, stream});
    fclose(stream);
    json_object *value = json_tokener_parse(text);
    free(text);
    return value;
}

static int run(void *self, const sq_host *host, const char *text, const sq_sink *out, sq_error *err)
{
    (void)self;
    json_object *job = json_tokener_parse(text);
    json_object *report = json_tokener_parse(
        "{\"findings\": [{\"gate\": \"changelog\", \"text\": \"Add a changelog entry.\"}]}");
    json_object *finding = json_object_array_get_idx(json_object_object_get(report, "findings"), 0);
    json_object_object_add(finding, "file", setting(host, "changelog.file"));
    json_object_object_add(finding, "ceiling", setting(host, "changelog.ceiling"));

    /* This exits 1 if the branch adds or edits the file, and 0 if not. */
    const char *argv[] = {"git",
                          "--git-dir",
                          TEXT(job, "gitDir"),
                          "diff-tree",
                          "-r",
                          "--quiet",
                          "--diff-filter=AM",
                          TEXT(job, "base"),
                          TEXT(job, "head"),
                          "--",
                          TEXT(finding, "file"),
                          NULL};
    sq_spawn git = {.size = sizeof git, .argv = argv, .folder = TEXT(job, "artifacts")};
    sq_exit ended;
    int result = host->spawn(host, &git, &ended, err);
    if (result == 0 && ended.code == 0) {
        const char *json = json_object_to_json_string(report);
        out->write(out->context, json, strlen(json));
    } else if (result == 0 && ended.code != 1) {
        *err = (sq_error){SQ_EIO, "git cannot compare the changelog; is changelog.file right?"};
        result = -1;
    }
    json_object_put(report);
    json_object_put(job);
    return result;
}

static const sq_option options[] = {
    {"changelog.file", SQ_OPTION_STRING, .flag = "changelog-file", .argument = "PATH",
     .fallback = "\"CHANGELOG.md\"", .help = "The file that a user-facing change must edit."},
    {"changelog.ceiling", SQ_OPTION_STRING, .argument = "AC_NOT_MET|AC_MET_BUT_NOT_A_PLUS",
     .fallback = "\"AC_MET_BUT_NOT_A_PLUS\"", .help = "The best verdict without an entry."},
    {0},
};

static const sq_phase phase = {
    .head = {SQ_HEAD(sq_phase, SQ_KIND_PHASE), .name = "changelog",
             .summary = "Ask for a changelog entry", .options = options},
    .role = SQ_ROLE_CHECKS,
    .order = 650,
    .labels = (const char *const[]){"user-facing", "changelog", NULL},
    .run = run,
};

const sq_plugin *sq_plugin_entry(void)
{
    return &phase.head;
}
