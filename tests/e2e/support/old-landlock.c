/* Preloaded, it makes Landlock say that its version is VERSION, as an older kernel's would. */
#include <dlfcn.h>
#include <stdarg.h>
#include <string.h>

#ifndef VERSION
#define VERSION 4
#endif

enum { CREATE_RULESET = 444, ASK_VERSION = 1 };

long syscall(long number, ...);

long syscall(long number, ...)
{
    long (*real)(long, ...), words[6];
    va_list args;
    va_start(args, number);
    for (int i = 0; i < 6; i++)
        words[i] = va_arg(args, long);
    va_end(args);
    if (number == CREATE_RULESET && (int)words[2] == ASK_VERSION)
        return VERSION;
    void *symbol = dlsym(RTLD_NEXT, "syscall");
    memcpy(&real, &symbol, sizeof real);
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
