/* Commits the fault that its argument names in a child whose output and exit status are thrown
 * away, as a worker's may be. scripts/sanitize uses it to prove that such a fault is still seen. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char *volatile block;
static volatile int number = INT_MAX;

static void commit(const char *fault)
{
    block = malloc(8);
    if (strcmp(fault, "overflow") == 0)
        block[8] = 1;
    if (strcmp(fault, "undefined") == 0)
        number = number + 1;
    if (strcmp(fault, "leak") != 0)
        free(block);
    block = NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return 1;
    pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        /* Many times, since a stale pointer on the stack can hide a single leak. */
        for (int i = 0; i < 100; i++)
            commit(argv[1]);
        return 0;
    }
    return child < 0 || waitpid(child, NULL, 0) < 0;
}
