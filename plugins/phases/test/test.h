#ifndef TEST_H
#define TEST_H

#include <sequant/kit/step.h>

typedef struct test_server {
    const char *url; /* NULL if there is none; a finding then says why */
    int handle;      /* 0 unless we started it */
} test_server;

/* Serves the head commit and waits until it listens, or finds run.devUrl listening. */
int test_server_start(test_server *out, sq_step *step);
void test_server_stop(sq_step *step, test_server *server);

/* The MCP server that drives a browser and saves its screenshots in `folder`. */
sq_json *test_browser(sq_step *step, const char *folder);

/* Records that the change was not tried, which is not the same as passing. */
sq_finding *test_not_run(sq_step *step, const char *why);

#endif
