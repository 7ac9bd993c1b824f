/* The children that do the tools' work, and the calls that wait for them. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>
#include <sequant/kit/narrate.h>
#include <sequant/kit/proc.h>
#include <sequant/kit/runview.h>

#include "serve.h"

enum {
    EVENT_MAX = 16 << 20,
    ERRORS_HALF_MAX = 2000,
    ENDED_RUNS_KEPT = 32,
    /* A client may give up on a call that shows no progress for a minute. */
    PROGRESS_GAP_MS = 15000,
    IDLE_MS = 500,
    SOON_MS = 10,
};

static void report_progress(job *child, const char *message)
{
    child->progress++;
    child->progress_ms = sq_clock_steady_ms();
    SQ_JSON_EACH (call, child->calls)
        protocol_progress(child->owner, call, child->progress, message);
}

static void on_event(void *context, const char *line, size_t length)
{
    job *child = context;
    sq_page page = sq_page_new(sq_pool_new(), false);
    sq_json *event = sq_json_parse_n(page.pool, line, length, NULL);
    sq_json *issue = sq_runview_add(child->view, event);
    if (!sq_json_is(event, "event", "run_end"))
        sq_narrate(&page, child->view, issue, event, false);
    if (sq_json_is(event, "event", "message") && sq_json_is(event, "level", "error"))
        sq_excerpt_add(&child->errors, page.text.data, page.text.len);
    if (page.text.len)
        report_progress(child,
                        sq_text_clip(page.pool, sq_text_line(page.pool, page.text.data), 300));
    sq_pool_free(page.pool);
}

static int launch(job *child, const char *const *args, sq_error *err)
{
    sq_list argv = sq_list_new(child->pool);
    sq_list_add(&argv, child->owner->program);
    sq_list_add_all(&argv, args);
    /* With that variable set a run would take no locks. */
    sq_proc proc = {.argv = argv.items, .env = SQ_STRINGS("SEQUANT_ORCHESTRATOR")};
    int out[2] = {-1, -1}, errors[2] = {-1, -1};
    pid_t pid = sq_proc_pipe(out, err) < 0 || sq_proc_pipe(errors, err) < 0
                    ? -1
                    : sq_proc_start(&proc, (const int[]){-1, out[1], errors[1]}, 3, err);
    sq_fd_close(&out[1]);
    sq_fd_close(&errors[1]);
    child->out_fd = out[0];
    child->errors_fd = errors[0];
    if (pid < 0)
        return -1;
    child->pid = pid;
    fcntl(out[0], F_SETFL, O_NONBLOCK);
    fcntl(errors[0], F_SETFL, O_NONBLOCK);
    return 0;
}

static void free_job(job *child)
{
    sq_fd_close(&child->out_fd);
    sq_fd_close(&child->errors_fd);
    sq_pool_free(child->pool);
}

static int count_running(const server *self)
{
    int count = 0;
    for (const job *child = self->jobs; child; child = child->next)
        count += child->pid != 0;
    return count;
}

job *job_start(server *self, sq_json *call, const char *const *args, job_answer_fn *answer)
{
    if (count_running(self) >= JOBS_MAX) {
        protocol_refuse(self, call, "EXECUTION_ERROR",
                        "too many calls at once; wait for one to end");
        return NULL;
    }
    sq_pool *pool = sq_pool_new();
    job *child = sq_alloc(pool, sizeof *child);
    *child = (job){.next = self->jobs,
                   .owner = self,
                   .pool = pool,
                   .answer = answer,
                   .calls = sq_json_new_arr(pool),
                   .events = {sq_buf_new(pool), EVENT_MAX, on_event, child},
                   .out = sq_buf_new(pool),
                   .errors = sq_excerpt_new(pool, ERRORS_HALF_MAX),
                   .progress_ms = sq_clock_steady_ms()};
    sq_error err;
    if (launch(child, args, &err) < 0) {
        protocol_refuse(self, call, "EXECUTION_ERROR", err.message);
        free_job(child);
        return NULL;
    }
    sq_json_push(child->calls, call);
    return self->jobs = child;
}

job *job_of_run(const server *self, const char *run)
{
    job *child = self->jobs;
    while (child && !sq_json_is(child->view, "run", run))
        child = child->next;
    return child;
}

/* A run answers SIGTERM by ending all that it started and keeping the work. */
void job_stop(job *child)
{
    if (child->pid > 1)
        kill(child->pid, SIGTERM);
}

void jobs_cancel(server *self, const sq_json *peer, sq_json *id)
{
    for (job *child = self->jobs; child; child = child->next) {
        for (size_t i = sq_json_len(child->calls); i--;) {
            sq_json *call = sq_json_at(child->calls, i);
            if (sq_json_get(call, "peer") != peer ||
                (id && !sq_json_equal(id, sq_json_get(call, "id"))))
                continue;
            protocol_abandon(self, call);
            json_object_array_del_idx(child->calls, i, 1);
            if (!child->detached && !sq_json_len(child->calls))
                job_stop(child);
        }
    }
}

static void drain(int *fd, sq_sink sink)
{
    char piece[16384];
    ssize_t length = 1;
    while (*fd >= 0 && (length = read(*fd, piece, sizeof piece)) > 0)
        sink.write(sink.context, piece, (size_t)length);
    if (length == 0 || (errno != EAGAIN && errno != EINTR))
        sq_fd_close(fd);
}

static void follow(job *child)
{
    int status = 0;
    bool ended = waitpid(child->pid, &status, WNOHANG) != 0;
    drain(&child->out_fd, child->view ? sq_liner_sink(&child->events) : sq_buf_sink(&child->out));
    drain(&child->errors_fd, sq_excerpt_sink(&child->errors));
    if (ended) {
        child->pid = 0;
        child->code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
        sq_fd_close(&child->out_fd);
        sq_fd_close(&child->errors_fd);
    } else if (sq_clock_steady_ms() - child->progress_ms > PROGRESS_GAP_MS) {
        report_progress(child, "still working");
    }
}

static void answer_those_due(job *child)
{
    for (size_t i = sq_json_len(child->calls); i--;) {
        sq_json *call = sq_json_at(child->calls, i);
        bool started = sq_json_get(call, "untilStarted") && sq_json_get(child->view, "run");
        if (child->pid && !started &&
            sq_clock_steady_ms() < sq_json_long(call, "deadlineMs", INT64_MAX))
            continue;
        child->detached |= started;
        child->answer(child->owner, child, call);
        json_object_array_del_idx(child->calls, i, 1);
    }
}

/* The latest runs that were started to be polled stay, so that their ends can be asked for. */
static void tend(server *self)
{
    int kept = 0;
    for (job **link = &self->jobs; *link;) {
        job *child = *link;
        if (child->pid)
            follow(child);
        answer_those_due(child);
        if (child->pid || (child->detached && kept++ < ENDED_RUNS_KEPT)) {
            link = &child->next;
        } else {
            *link = child->next;
            free_job(child);
        }
    }
}

bool jobs_turn(server *self, int fd)
{
    int fds[2 * JOBS_MAX + 1] = {fd}, wait_ms = IDLE_MS;
    size_t count = 1;
    tend(self);
    for (const job *child = self->jobs; child; child = child->next) {
        if (!child->pid)
            continue;
        fds[count++] = child->out_fd;
        fds[count++] = child->errors_fd;
        wait_ms = child->out_fd < 0 ? SOON_MS : wait_ms; /* it is about to end */
    }
    if (count > 1 || fd >= 0 || self->http)
        sq_loopback_turn(self->http, fds, count, wait_ms);
    return count > 1;
}

void jobs_free(server *self)
{
    while (self->jobs) {
        job *child = self->jobs;
        self->jobs = child->next;
        free_job(child);
    }
}
