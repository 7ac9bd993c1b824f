/* TRX, the report of VSTest. It lists the results first, and then the class and method of each. */
#include <expat.h>
#include <string.h>

#include <sequant/kit/array.h>
#include <sequant/kit/file.h>
#include <sequant/kit/map.h>

#include "dotnet.h"

enum { DEPTH_LIMIT = 1000, RESULT_DEPTH = 3 };

typedef struct result {
    const char *id, *title;
    uint32_t status;
    sq_buf message;
} result;

typedef struct method {
    const char *class_name, *name;
} method;

typedef struct report {
    XML_Parser parser;
    sq_pool *pool;
    bool is_trx, stopped_early, in_error;
    int depth;
    SQ_ARRAY(result) results;
    result *open;
    const char *defined; /* the id of the test whose definition is open */
    sq_map *methods;     /* by id */
} report;

static const char *attribute(const report *in, const XML_Char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (sq_eq(*attributes, name))
            return sq_dup(in->pool, attributes[1]);
    return "";
}

static uint32_t status_of(const char *outcome)
{
    if (sq_among(outcome, SQ_STRINGS("Passed", "Warning")))
        return SQ_TEST_PASSED;
    return sq_among(outcome, SQ_STRINGS("NotExecuted", "Inconclusive", "Pending")) ? SQ_TEST_SKIPPED
                                                                                   : SQ_TEST_FAILED;
}

static void start_result(report *in, const XML_Char **attributes)
{
    in->open = SQ_NEW(in->pool, result);
    *in->open = (result){attribute(in, attributes, "testId"), attribute(in, attributes, "testName"),
                         status_of(attribute(in, attributes, "outcome")), sq_buf_new(in->pool)};
    SQ_APPEND(in->pool, &in->results, in->open);
}

static void on_start(void *context, const XML_Char *name, const XML_Char **attributes)
{
    report *in = context;
    in->is_trx |= ++in->depth == 1 && sq_eq(name, "TestRun");
    if (!in->is_trx || in->depth > DEPTH_LIMIT || in->results.len > SQ_TESTS_LIMIT) {
        XML_StopParser(in->parser, XML_FALSE);
    } else if (sq_eq(name, "UnitTestResult") && in->depth == RESULT_DEPTH) {
        start_result(in, attributes); /* those within it are its rows of data, which it sums up */
    } else if (sq_eq(name, "Message") || sq_eq(name, "StackTrace")) {
        in->in_error = in->open != NULL;
    } else if (sq_eq(name, "UnitTest")) {
        in->defined = attribute(in, attributes, "id");
    } else if (sq_eq(name, "TestMethod") && in->defined) {
        method *found = SQ_NEW(in->pool, method);
        *found =
            (method){attribute(in, attributes, "className"), attribute(in, attributes, "name")};
        sq_map_set(in->methods, in->defined, found);
    } else if (sq_eq(name, "ResultSummary")) {
        in->stopped_early = sq_among(attribute(in, attributes, "outcome"),
                                     SQ_STRINGS("Aborted", "Error", "Timeout"));
    }
}

static void on_text(void *context, const XML_Char *text, int length)
{
    report *in = context;
    if (in->in_error && in->open->message.len < SQ_MESSAGE_LIMIT)
        sq_buf_add_n(&in->open->message, text, (size_t)length);
}

static void on_end(void *context, const XML_Char *name)
{
    (void)name;
    report *in = context;
    on_text(in, "\n", 1);
    in->in_error = false;
    if (in->depth-- == RESULT_DEPTH)
        in->open = NULL;
}

static const char *without_class(const char *name, const char *class_name)
{
    size_t length = strlen(class_name);
    return length && sq_starts(name, class_name) && name[length] == '.' ? name + length + 1 : name;
}

/* xUnit's titles start with the class, and a test may have a title that is not its method's. */
static void add_test(sq_reading *reading, const report *in, const result *one)
{
    const method *of = sq_map_get(in->methods, one->id);
    const char *class_name =
        of ? sq_dup_n(in->pool, of->class_name, strcspn(of->class_name, ",")) : "";
    const char *name = without_class(one->title, class_name);
    const char *source_name = of ? without_class(of->name, class_name) : "";
    if (!sq_starts(name, source_name))
        name = sq_fmt(in->pool, "%s > %s", source_name, name);
    if (*class_name)
        name = sq_fmt(in->pool, "%s > %s", class_name, name);
    sq_test *test = sq_reading_add(reading, name, one->status, NULL);
    sq_test_set_suite(reading, test, *class_name ? class_name : NULL);
    sq_test_explain(reading, test, sq_trim(in->pool, one->message.data));
}

void dotnet_read_trx(sq_reading *reading, const char *path)
{
    sq_pool *pool = sq_pool_new();
    const char *text = sq_file_text(pool, path, SQ_REPORT_LIMIT, NULL);
    report in = {text ? XML_ParserCreate(NULL) : NULL, pool, .methods = sq_map_new(pool)};
    if (in.parser) {
        XML_SetUserData(in.parser, &in);
        XML_SetElementHandler(in.parser, on_start, on_end);
        XML_SetCharacterDataHandler(in.parser, on_text);
        bool whole = XML_Parse(in.parser, text, (int)strlen(text), XML_TRUE) == XML_STATUS_OK;
        reading->recognised |= in.is_trx;
        reading->partial |= in.is_trx && (!whole || in.stopped_early);
        XML_ParserFree(in.parser);
    } else {
        sq_reading_exceeds(reading, "128 MiB in one file");
    }
    SQ_EACH (one, in.results)
        add_test(reading, &in, one);
    sq_pool_free(pool);
}
