#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier) */
#include "sample.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

typedef int my_bool;
enum color { RED = 3, GREEN };
struct point {
    int x, y;
    unsigned seen : 1;
};
static const short table[] = {4, 5};
static const char *const names[] = {"one"};

static double scaled(double n)
{
    const int factor = 3;
    double result = n * factor;
    return result;
}

static my_bool is_odd(int n)
{
    return n & 1;
}

static const char *sign(int n)
{
    return n < 0 ? "minus" : "plus";
}

static char *copied(const char *text)
{
    return strdup(text);
}

static struct point *find(void)
{
    return NULL;
}

static struct point at(int x)
{
    struct point p = {0, 0, 0};
    p.x = x;
    p.y += 2;
    p.seen = 1;
    return p;
}

static void add(int *total, int n)
{
    if (n == 2)
        return;
    *total += n + 10;
}

static int sum(int n)
{
    int total = 0, i;
    for (i = 1; i <= n; i++) {
        if (i == 3)
            continue;
        add(&total, i);
    }
    return total;
}

static int keeps_errno(void)
{
    errno = EDOM;
    return errno == EDOM;
}

#ifdef TEST
int main(void)
{
    struct point p = at(7);
    char *text = copied("abc");
    if (!text || !sign(1))
        return 1;
    printf("%g %d %s %s %d\n", scaled(1.5), is_odd(3), sign(-1), text, find() == NULL);
    printf("%d %d %d %d %d %d\n", p.x, p.y, p.seen, sum(4), keeps_errno(), half(8));
    printf("%d %d %s %d %d %d %d %s\n", LIMIT, ENABLED, GREETING, TWICE(4), GREEN, table[0],
           table[1], names[0]);
    printf("%d\n", __LINE__);
    free(text);
    return 0;
}
#endif
