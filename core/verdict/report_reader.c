#include "core/verdict/report_reader.h"

#include <sequant/kit/error.h>
#include <sequant/kit/str.h>

static bool says_nothing(sq_pool *pool, sq_json *value)
{
    return !value || sq_among(sq_json_text(pool, value), SQ_STRINGS("[]", "{}", "\"\"", "false"));
}

/* A warning scrolls by. What looks like an objection under a misspelt key must cost the verdict. */
static void doubt_misspelt_keys(sq_pool *pool, sq_report *report, const char *path)
{
    sq_list keys = sq_json_keys(pool, report->unknown);
    for (size_t i = 0; i < keys.len; i++) {
        const char *meant = sq_closest(keys.items[i], SQ_STRINGS("findings", "verdict", "halt"));
        if (meant && !says_nothing(pool, sq_json_get(report->unknown, keys.items[i])))
            sq_finding_add(pool, &report->findings, "plugins", SQ_NEEDS_VERIFICATION,
                           "the report of '%s' has '%s', which was not read; did it mean '%s'?",
                           path, keys.items[i], meant)
                ->needs_person = true;
    }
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
