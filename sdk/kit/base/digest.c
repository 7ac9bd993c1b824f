#include <sequant/kit/str.h>

char *sq_digest(sq_pool *pool, const char *text)
{
    uint64_t hash = 14695981039346656037U; /* FNV-1a */
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 1099511628211U;
    return sq_fmt(pool, "%016llx", (unsigned long long)hash);
}
