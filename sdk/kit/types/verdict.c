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
