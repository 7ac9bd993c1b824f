/* Whether an issue is too large for one pull request. This is advice, and stops nothing. */
#include <string.h>

#include <sequant/kit/clock.h>

#include "spec.h"

typedef enum level { GREEN, YELLOW, RED } level;

static const struct {
    const char *status, *verdict, *advice;
} levels[] = {
    {"green", "SCOPE_OK", "The issue fits one pull request"},
    {"yellow", "SCOPE_WARNING", "The issue is large for one pull request"},
    {"red", "SCOPE_SPLIT_RECOMMENDED", "Consider splitting the issue"},
};

typedef struct measure {
    const char *setting, *name, *unit;
    size_t value;
} measure;

static size_t limit(sq_step *step, const char *name)
{
    return (size_t)sq_setting_int(step->host, sq_fmt(step->pool, "scopeAssessment.%s", name));
}

static level level_of(sq_step *step, const measure *m)
{
    if (m->value >= limit(step, sq_fmt(step->pool, "thresholds.%s.red", m->setting)))
        return RED;
    if (m->value >= limit(step, sq_fmt(step->pool, "thresholds.%s.yellow", m->setting)))
        return YELLOW;
    return GREEN;
}

/* Tests and documents come with any change, so their folders do not count as spread. */
static sq_list source_folders(sq_pool *pool, sq_json *files)
{
    static const char *const companions[] = {"test", "tests", "__tests__", "spec",
                                             "doc",  "docs",  NULL};
    sq_list folders = sq_list_new(pool);
    SQ_JSON_EACH (file, files) {
        const char *path = sq_json_as_str(file, "");
        const char *slash = strrchr(path, '/');
        const char *folder = sq_dup_n(pool, path, slash ? (size_t)(slash - path) : 0);
        sq_list parts = sq_split(pool, folder, "/");
        bool counts = parts.len > 0;
        for (const char **part = parts.items; *part; part++)
            counts = counts && !sq_among(*part, companions);
        if (counts)
            sq_list_add_once(&folders, folder);
    }
    return folders;
}

static sq_json *describe_features(sq_pool *pool, sq_json *features, const sq_list *folders)
{
    sq_json *clusters = sq_json_new_arr(pool);
    SQ_JSON_EACH (feature, features) {
        sq_json *ids = sq_json_need_arr(feature, "criteria");
        sq_json_push(clusters,
                     sq_json_make(pool, "keyword:s acIds:j count:i",
                                  sq_json_str(feature, "name", ""), ids, (int)sq_json_len(ids)));
    }
    int count = (int)sq_json_len(clusters);
    return sq_json_make(
        pool,
        "featureCount:i clusters:j multipleVerbs:b titleVerbs:j directorySpread:i directories:j",
        count ? count : 1, clusters, false, sq_json_new_arr(pool), (int)folders->len,
        sq_json_new_strings(pool, folders->items));
}

static void judge(sq_step *step, sq_json *scope, const measure *measures, size_t count)
{
    level worst = GREEN;
    sq_list reasons = sq_list_new(step->pool);
    sq_json *metrics = sq_json_need_arr(scope, "metrics");
    for (const measure *m = measures; m < measures + count; m++) {
        level found = level_of(step, m);
        worst = found > worst ? found : worst;
        sq_json_push(metrics, sq_json_make(step->pool, "name:s value:i status:s", m->name,
                                           (int)m->value, levels[found].status));
        if (found != GREEN)
            sq_list_add(&reasons, sq_fmt(step->pool, "%zu %s", m->value, m->unit));
    }
    const char *advice = sq_fmt(step->pool, "%s%s%s.", levels[worst].advice,
                                reasons.len ? ": " : "", sq_join(step->pool, reasons.items, ", "));
    sq_json_put(scope, "verdict:s recommendation:s", levels[worst].verdict, advice);
    if (worst != GREEN)
        sq_say(step->host, "warning", "%s", advice);
}

sq_json *spec_assess_scope(sq_step *step, sq_criteria criteria, sq_json *features)
{
    sq_pool *pool = step->pool;
    if (!sq_setting_bool(step->host, "scopeAssessment.enabled"))
        return NULL;
    sq_json *files = sq_json_get(step->report->notes, "files");
    sq_list folders = source_folders(pool, files);
    sq_json *detection = describe_features(pool, features, &folders);
    sq_json *non_goals = sq_json_new_strings(pool, step->job->non_goals);
    bool simple = sq_setting_bool(step->host, "scopeAssessment.skipIfSimple") &&
                  criteria.len <= limit(step, "trivialThresholds.maxACItems") &&
                  folders.len <= limit(step, "trivialThresholds.maxDirectories");
    sq_json *scope = sq_json_make(
        pool, "assessedAt:s skipped:b skipReason:s featureDetection:j nonGoals:j",
        sq_clock_iso(pool, sq_clock_now_ms()), simple, simple ? "The issue is simple." : NULL,
        detection, sq_json_make(pool, "items:j found:b", non_goals, sq_json_len(non_goals) > 0));
    const measure measures[] = {
        {"featureCount", "Feature count", "separate features",
         (size_t)sq_json_int(detection, "featureCount", 1)},
        {"acItems", "AC items", "criteria", criteria.len},
        {"fileEstimate", "File estimate", "files", sq_json_len(files)},
        {"directorySpread", "Directory spread", "source folders", folders.len},
    };
    judge(step, scope, measures, simple ? 0 : SQ_COUNT(measures));
    return scope;
}
