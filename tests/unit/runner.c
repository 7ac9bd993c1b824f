/* Criterion's runner leaks a little of its own. Each test has a process of its own, in which this
 * hook never runs, so leaks in our code are still reported. */
#include <criterion/criterion.h>
#include <criterion/hooks.h>

static int is_runner;

ReportHook(PRE_ALL)(struct criterion_test_set *tests)
{
    (void)tests;
    is_runner = 1;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the name is LeakSanitizer's
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);

int __lsan_is_turned_off(void)
{
    return is_runner;
}
// NOLINTEND(bugprone-reserved-identifier)
