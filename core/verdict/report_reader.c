#include "core/verdict/report_reader.h"

#include <sequant/kit/error.h>
#include <sequant/kit/str.h>

static bool says_nothing(sq_pool *pool, sq_json *value)
{
    return !value || sq_among(sq_json_text(pool, value), SQ_STRINGS("[]", "{}", "\"\"", "false"));
}

/* The shorter of the two sets how far apart they may be: "health" is no slip for "halt". */
static bool is_slip_for(const char *key, const char *meant)
{
    return sq_closest(key, SQ_STRINGS(meant)) && sq_closest(meant, SQ_STRINGS(key));
}

/* A warning scrolls by. What looks like an objection under a misspelt key must cost the verdict. */
static void doubt_slips(sq_pool *pool, sq_report *report, sq_json *unknown, const char *meant,
                        const char *path)
{
    for (const char **key = sq_json_keys(pool, unknown).items; *key; key++)
        if (is_slip_for(*key, meant) && !says_nothing(pool, sq_json_get(unknown, *key)))
            sq_finding_add(pool, &report->findings, "plugins", SQ_NEEDS_VERIFICATION,
                           "the report of '%s' has '%s', which was not read; did it mean '%s'?",
                           path, *key, meant)
                ->needs_person = true;
}

static void doubt_misspelt_keys(sq_pool *pool, sq_report *report, const char *path)
{
    static const char *const can_object[] = {"findings", "criteria", "verdict", "halt"};
    for (size_t i = 0; i < SQ_COUNT(can_object); i++)
        doubt_slips(pool, report, report->unknown, can_object[i], path);
    SQ_EACH (criterion, report->criteria)
        if (!criterion->status)
            doubt_slips(pool, report, criterion->unknown, "status", path);
}

sq_report *sq_report_read(sq_pool *pool, const char *text, const char *path, sq_list *unknown_keys,
                          sq_error *err)
{
    sq_json *object = sq_json_parse(pool, text, NULL);
    if (!sq_json_is_obj(object))
        return sq_fail_null(err, SQ_EPLUGIN, "the report of '%s' is not a JSON object", path);

    sq_faults faults = sq_faults_new(pool);
    sq_report *report = sq_struct_from_json(pool, &sq_report_layout, object, &faults);
    if (faults.wrong_types.len)
        return sq_fail_null(err, SQ_EPLUGIN,
                            "the report of '%s' is not valid: %s; repair or remove that plugin",
                            path, faults.wrong_types.items[0]);
    sq_list_add_all(unknown_keys, faults.unknown_keys.items);
    doubt_misspelt_keys(pool, report, path);
    return report;
}
