#include "config.h"

#include "core/os/crash.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>
#ifdef HAVE_BACKTRACE
#include <dlfcn.h>
#include <execinfo.h>
#endif

#include <sequant/kit/clock.h>
#include <sequant/kit/file.h>

#include "core/os/stop.h"

enum { LATE_GRACE_SECONDS = 10 };
enum { FRAMES_MAX = 64, STACK_BYTES = 64 << 10, LAST_WORDS_SECONDS = 3 };

/* The file of the innermost plugin on the stack. */
static const char *running_plugin(void)
{
#ifdef HAVE_BACKTRACE
    void *frames[FRAMES_MAX];
    int count = backtrace(frames, FRAMES_MAX);
    for (int i = 0; i < count; i++) {
        Dl_info place;
        /* A library's name goes on with its version. */
        if (dladdr(frames[i], &place) && sq_ends(place.dli_fname, ".so"))
            return place.dli_fname;
    }
#endif
    return NULL;
}

static void on_crash(int signal_number)
{
    signal(SIGALRM, SIG_DFL);
    alarm(LAST_WORDS_SECONDS); /* the crash may have left a lock held that a backtrace needs */
    const char *plugin = running_plugin();
    const char *const words[] = {"sequant: crashed with ", sq_signal_name(signal_number),
                                 plugin ? " in the plugin " : "", plugin ? plugin : "",
                                 "; the work is kept, and the same command continues it\n"};
    for (size_t i = 0; i < SQ_COUNT(words); i++)
        sq_fd_write(STDERR_FILENO, words[i], strlen(words[i]));
    raise(signal_number);
}

void sq_crash_report(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT};
    static char spare_stack[STACK_BYTES]; /* for when the real one has overflowed */
    struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_RESETHAND | SA_ONSTACK}, old;
    /* A sanitizer or a debugger that got there first has more to say. */
    if (sigaction(SIGSEGV, NULL, &old) < 0 || old.sa_handler != SIG_DFL)
        return;
    sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < SQ_COUNT(fatal); i++)
        sigaction(fatal[i], &action, NULL);
}

static void on_overdue(int signal_number)
{
    static const char words[] = "sequant: a phase did not end in the time that run.timeout gives "
                                "it; suspect its plugin\n";
    (void)signal_number;
    sq_fd_write(STDERR_FILENO, words, sizeof words - 1);
    _exit(1); /* the keepers end what it started */
}

void sq_crash_when_overdue(int64_t deadline_ms)
{
    int64_t left = (deadline_ms - sq_clock_steady_ms()) / 1000;
    alarm(deadline_ms ? (unsigned)(left > 0 ? left : 0) + LATE_GRACE_SECONDS : 0);
    signal(SIGALRM, deadline_ms ? on_overdue : SIG_DFL);
}
