#include "lib/command/version.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static unsigned long next_part(const char **text)
{
    if (!isdigit((unsigned char)**text))
        return 0;
    char *end;
    unsigned long part = strtoul(*text, &end, 10);
    *text = *end == '.' ? end + 1 : "";
    return part;
}

int sq_version_compare(const char *a, const char *b)
{
    a += strcspn(a, "0123456789");
    b += strcspn(b, "0123456789");
    while (isdigit((unsigned char)*a) || isdigit((unsigned char)*b)) {
        unsigned long ours = next_part(&a), theirs = next_part(&b);
        if (ours != theirs)
            return ours < theirs ? -1 : 1;
    }
    return 0;
}
