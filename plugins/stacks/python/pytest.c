/* The JUnit reports of pytest. */
#include <string.h>

#include <sequant/kit/file.h>

#include "python.h"

/* pytest's paths start at its root folder, which is usually where it ran, or above. */
static const char *find_module(const sq_reading *reading, sq_pool *pool, const char *module)
{
    const char *file = sq_fmt(pool, "%s.py", sq_replace(pool, module, ".", "/"));
    for (const char *folder = reading->ran_in; sq_starts(folder, reading->checkout);
         folder = sq_path_parent(pool, folder)) {
        if (sq_is_file(sq_path(pool, folder, file)))
            return sq_path(pool, folder, file);
        if (sq_eq(folder, reading->checkout))
            break;
    }
    return NULL;
}

/* `group` is like tests.test_cart.TestTotal. The file that pytest gives is where the function is
 * defined, which for an inherited test is not where it was collected. */
static sq_test *add_pytest_case(sq_reading *reading, sq_pool *pool, const char *group,
                                const char *name, const char *file)
{
    (void)file;
    char *module = sq_dup(pool, *group ? group : name);
    const char *found = NULL;
    for (char *dot; !(found = find_module(reading, pool, module)); *dot = '\0')
        if (!(dot = strrchr(module, '.')) || (dot[1] >= 'a' && dot[1] <= 'z'))
            break;
    const char *classes = *group ? group + strlen(module) : "";
    if (*classes)
        name = sq_fmt(pool, "%s > %s", sq_replace(pool, classes + 1, ".", " > "), name);
    sq_test *test = sq_reading_add(reading, name, SQ_TEST_PASSED, found);
    sq_test_set_suite(reading, test, found ? NULL : module);
    return test;
}

void python_read_pytest(sq_reading *reading, const char *path)
{
    sq_read_junit_with(reading, path, add_pytest_case);
}
