#include <sequant/kit/verdict.h>

const char *const sq_verdict_names[] = {"AC_NOT_MET", "NEEDS_VERIFICATION", "AC_MET_BUT_NOT_A_PLUS",
                                        "READY_FOR_MERGE", NULL};

const char *sq_verdict_name(sq_verdict verdict)
{
    return sq_verdict_names[verdict];
}

bool sq_verdict_parse(sq_verdict *out, const char *name)
{
    for (size_t i = 0; sq_verdict_names[i]; i++) {
        if (sq_eq(name, sq_verdict_names[i])) {
            *out = (sq_verdict)i;
            return true;
        }
    }
    return false;
}

sq_verdict sq_json_verdict_ceiling(const sq_json *finding)
{
    sq_verdict ceiling = SQ_NOT_MET;
    sq_verdict_parse(&ceiling, sq_json_str(finding, "ceiling", NULL));
    return ceiling;
}

sq_verdict sq_json_verdict_of(const sq_json *findings)
{
    sq_verdict lowest = SQ_READY;
    for (size_t i = 0; i < sq_json_len(findings); i++) {
        sq_verdict ceiling = sq_json_verdict_ceiling(sq_json_at(findings, i));
        lowest = ceiling < lowest ? ceiling : lowest;
    }
    return lowest;
}

sq_json *sq_json_finding_add(sq_json *findings, const char *gate, sq_verdict ceiling,
                             const char *format, ...)
{
    sq_pool *scratch = sq_pool_new();
    va_list args;
    va_start(args, format);
    sq_json *finding = sq_json_make(scratch, "gate:s ceiling:s text:s", gate,
                                    sq_verdict_names[ceiling], sq_vfmt(scratch, format, args));
    va_end(args);
    sq_json_push(findings, finding);
    sq_pool_free(scratch);
    return finding;
}
