/* Seeded properties of the scheduler and of the verdict rule. */
#include <criterion/criterion.h>
#include <limits.h>

#include <sequant/kit/report.h>
#include <sequant/kit/verdict.h>

#include "core/run/schedule.h"

enum { SEEDS = 500, TASKS_MAX = 12 };

TestSuite(properties, .timeout = 120);

static size_t draw(uint64_t *state, size_t below)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % below;
}

/* Acyclic by construction, and then shuffled. */
static sq_schedule random_schedule(sq_pool *pool, uint64_t *state)
{
    size_t count = 1 + draw(state, TASKS_MAX);
    sq_task *tasks = sq_alloc(pool, count * sizeof *tasks);
    sq_schedule schedule = {.tasks = sq_alloc(pool, count * sizeof(sq_task *)), .count = count};
    schedule.concurrency = 1 + (int)draw(state, 4);
    schedule.stops_on_failure = draw(state, 4) == 0;
    for (size_t i = 0; i < count; i++) {
        tasks[i] = (sq_task){.issue = (int)i + 1, .batch = (int)draw(state, 3)};
        for (size_t j = 0; j < i; j++)
            if (draw(state, 4) == 0)
                sq_task_follow(pool, &tasks[i], &tasks[j]);
        size_t other = draw(state, i + 1);
        schedule.tasks[i] = schedule.tasks[other];
        schedule.tasks[other] = &tasks[i];
    }
    return schedule;
}

static bool waits_for(const sq_task *task, const sq_task *other)
{
    for (size_t i = 0; i < task->after_count; i++)
        if (task->after[i] == other || waits_for(task->after[i], other))
            return true;
    return false;
}

static void assert_may_start(const sq_schedule *schedule, const sq_task *task)
{
    int running = 0;
    for (size_t i = 0; i < task->after_count; i++)
        cr_assert_eq(task->after[i]->state, SQ_TASK_PASSED);
    for (size_t i = 0; i < schedule->count; i++) {
        const sq_task *other = schedule->tasks[i];
        running += other->state == SQ_TASK_RUNNING;
        cr_assert(other->batch >= task->batch || other->state > SQ_TASK_RUNNING);
        cr_assert(!schedule->stops_on_failure || other->state != SQ_TASK_FAILED);
    }
    cr_assert_lt(running, schedule->concurrency);
}

/* No place stays free while a task could take it. */
static void assert_none_is_held_back(const sq_schedule *schedule)
{
    int running = 0, batch = INT_MAX;
    for (size_t i = 0; i < schedule->count; i++) {
        const sq_task *task = schedule->tasks[i];
        running += task->state == SQ_TASK_RUNNING;
        batch = task->state <= SQ_TASK_RUNNING && task->batch < batch ? task->batch : batch;
    }
    for (size_t i = 0; i < schedule->count && running < schedule->concurrency; i++) {
        const sq_task *task = schedule->tasks[i];
        bool ready = task->state == SQ_TASK_WAITING && task->batch == batch;
        for (size_t j = 0; j < task->after_count; j++)
            ready &= task->after[j]->state == SQ_TASK_PASSED;
        cr_assert_not(ready);
    }
}

static bool end_one(const sq_schedule *schedule, uint64_t *state)
{
    size_t first = draw(state, schedule->count);
    for (size_t i = 0; i < schedule->count; i++) {
        sq_task *task = schedule->tasks[(first + i) % schedule->count];
        if (task->state == SQ_TASK_RUNNING) {
            task->state = draw(state, 5) ? SQ_TASK_PASSED : SQ_TASK_FAILED;
            return true;
        }
    }
    return false;
}

Test(properties, every_task_is_dealt_with_once_and_only_when_it_may_be)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        sq_pool *pool = sq_pool_new();
        sq_schedule schedule = random_schedule(pool, &state);
        cr_assert_eq(sq_schedule_sort(pool, &schedule, NULL), 0);
        size_t dealt = 0;
        do {
            const sq_task *blocker;
            for (sq_task *task; (task = sq_schedule_next(&schedule, &blocker)); dealt++) {
                if (blocker)
                    cr_assert(blocker->state == SQ_TASK_FAILED &&
                              (schedule.stops_on_failure || waits_for(task, blocker)));
                else
                    assert_may_start(&schedule, task);
                task->state = blocker ? SQ_TASK_FAILED : SQ_TASK_RUNNING;
            }
            assert_none_is_held_back(&schedule);
        } while (end_one(&schedule, &state));
        cr_assert_eq(dealt, schedule.count, "seed %d", (int)seed);
        sq_pool_free(pool);
    }
}

Test(properties, no_finding_ever_raises_the_verdict)
{
    static const char *const ceilings[] = {
        "AC_NOT_MET",      "NEEDS_VERIFICATION", "AC_MET_BUT_NOT_A_PLUS",
        "READY_FOR_MERGE", "ready_for_merge",    NULL};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        sq_pool *pool = sq_pool_new();
        sq_json *findings = sq_json_new_arr(pool);
        size_t lowest = SQ_READY;
        for (size_t count = draw(&state, 6); count; count--) {
            size_t which = draw(&state, SQ_COUNT(ceilings));
            size_t counts_as = which > SQ_READY ? SQ_NOT_MET : which;
            lowest = counts_as < lowest ? counts_as : lowest;
            sq_json_push(findings, sq_json_make(pool, "ceiling:s", ceilings[which]));
            cr_assert_eq(sq_verdict_of(sq_findings_from_json(pool, findings)), lowest, "seed %d",
                         (int)seed);
        }
        sq_pool_free(pool);
    }
}

Test(properties, an_order_is_found_unless_there_is_a_cycle)
{
    int cycles = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t state = seed;
        sq_pool *pool = sq_pool_new();
        sq_schedule schedule = random_schedule(pool, &state);
        sq_task *from = schedule.tasks[draw(&state, schedule.count)];
        sq_task *to = schedule.tasks[draw(&state, schedule.count)];
        bool closes_cycle = from == to || waits_for(to, from);
        sq_task_follow(pool, from, to);
        cr_assert_eq(sq_schedule_sort(pool, &schedule, NULL) < 0, closes_cycle, "seed %d",
                     (int)seed);
        for (size_t i = 0; !closes_cycle && i < schedule.count; i++)
            for (size_t later = i + 1; later < schedule.count; later++)
                cr_assert(schedule.tasks[i] != schedule.tasks[later] &&
                          !waits_for(schedule.tasks[i], schedule.tasks[later]));
        cycles += closes_cycle;
        sq_pool_free(pool);
    }
    cr_assert(cycles > SEEDS / 10 && cycles < SEEDS * 9 / 10, "both outcomes must be common");
}
