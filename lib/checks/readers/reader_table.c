/* The test runners that we can read. */
#include "lib/checks/readers/reader.h"

static const sq_line_format ctest = {
    .first = "123456789",
    .pattern = "^ *[0-9]+/[0-9]+ Test +#[0-9]+: (.*[^. ]) \\.+ *([^. ].*[^ ]) +[0-9.]+ sec$",
    .name_group = 1,
    .status_group = 2,
    .passed = "Passed",
    .skipped = "***Skipped (Disabled)",
    .summary = "Test project /",
};

static const sq_line_format automake = {
    .first = "PFSXE",
    .pattern = "^(PASS|FAIL|SKIP|XFAIL|XPASS|ERROR): (.+)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "PASS",
    .skipped = "SKIP XFAIL",
    .summary = "Testsuite summary",
};

static const sq_line_format meson = {
    .first = "123456789",
    .pattern = "^ *[0-9]+/[0-9]+ (.*[^ ]) +(OK|FAIL|SKIP|TIMEOUT|ERROR|EXPECTEDFAIL|UNEXPECTEDPASS)"
               " +[0-9.]+s",
    .name_group = 1,
    .status_group = 2,
    .passed = "OK",
    .skipped = "SKIP EXPECTEDFAIL",
    .summary = "meson-logs/testlog",
    .repeats = "Summary of Failures:",
};

static const sq_line_format bun = {
    .first = "(",
    .pattern = "^\\((pass|fail|skip|todo)\\) (.+)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "pass",
    .skipped = "skip todo",
    .summary = "bun test v",
    .repeats = " tests? (skipped|todo|failed):",
    .file_headings = true,
};

static const sq_line_format nextest = {
    .first = "PFSLT",
    .pattern = "^ +(PASS|FAIL|SKIP|LEAK|TIMEOUT|SIG[A-Z]+) \\[[^]]*\\] (\\([^)]*\\) )?(.+)$",
    .name_group = 3,
    .status_group = 1,
    .passed = "PASS LEAK",
    .skipped = "SKIP",
    .summary = " tests run: ",
    .repeats = "^ +Summary \\[",
};

static const sq_line_format googletest = {
    .first = "[",
    .pattern = "^\\[ +(OK|FAILED|SKIPPED) +\\] ([^ ,]+).* \\([0-9]+ ms\\)$",
    .name_group = 2,
    .status_group = 1,
    .passed = "OK",
    .skipped = "SKIPPED",
    .summary = "[==========] Running ",
};

/* What node:test prints from version 23, where our reporter could not be added. */
static const sq_line_format node_spec = {
    .first = "✔﹣",
    .pattern = "^ *(✔|✖|﹣|⚠) (.+) \\([0-9.]+ms\\)( # .*)?$",
    .name_group = 2,
    .status_group = 1,
    .passed = "✔",
    .skipped = "﹣ ⚠",
    .summary = "ℹ tests ",
    .repeats = "^✖ failing tests:",
};

/* Of the general ones, the first that has read something counts. */
const sq_reader sq_readers[] = {
    {"node:test", 0, .file = sq_read_rows, .extension = "node"},
    {"jest", 0, .file = sq_read_jest, .extension = "jest"},
    {"vitest", 0, .file = sq_read_jest, .extension = "vitest"},
    {"mocha", 0, .file = sq_read_rows, .extension = "mocha"},
    {"bun", 0, .line = sq_read_format, .format = &bun},
    {"pytest", 0, .file = sq_read_pytest, .extension = "pytest"},
    {"unittest", 0, .file = sq_read_rows, .extension = "unittest"},
    {"go", 0, .line = sq_read_go, .end = sq_read_go_end},
    {"cargo", 0, .line = sq_read_cargo, .end = sq_read_cargo_end},
    {"maven", 0, .file = sq_read_junit,
     .patterns = "**/surefire-reports/TEST-*.xml **/failsafe-reports/TEST-*.xml"},
    {"gradle", 0, .file = sq_read_junit, .patterns = "**/test-results/**/TEST-*.xml"},
    {"ctest", SQ_READER_RELAYS, .line = sq_read_format, .format = &ctest},
    {"automake", SQ_READER_RELAYS, .line = sq_read_format, .format = &automake},
    {"meson", SQ_READER_RELAYS, .line = sq_read_format, .format = &meson},
    {"junit", SQ_READER_GENERAL, .file = sq_read_junit, .patterns = "*.xml"},
    {"nextest", SQ_READER_GENERAL, .line = sq_read_format, .format = &nextest},
    {"googletest", SQ_READER_GENERAL, .line = sq_read_format, .format = &googletest},
    {"tap", SQ_READER_GENERAL, .line = sq_read_tap, .end = sq_read_tap_end},
    {"tap", SQ_READER_GENERAL, .file = sq_read_tap_file, .patterns = "*.tap"},
    {"node:test", SQ_READER_GENERAL, .line = sq_read_format, .format = &node_spec},
};

const size_t sq_reader_count = SQ_COUNT(sq_readers);
