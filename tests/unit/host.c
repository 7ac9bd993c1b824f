#include "tests/unit/host.h"

#include <stdlib.h>

#include <sequant/kit/file.h>

#include "core/os/process.h"
#include "core/plugin/core.h"

static void no_setting(const sq_host *host, const char *key, const sq_sink *value)
{
    (void)host;
    (void)key;
    sq_sink_write(value, "null");
}

sq_host *host_with_stacks(sq_pool *pool)
{
    sq_self_find(pool, "tests/unit/run");
    const char *here = sq_path_parent(pool, sq_self_path());
    setenv("SEQUANT_PLUGIN_PATH", sq_path(pool, here, "../../uninstalled-plugins"), 1);
    setenv("XDG_DATA_HOME", "/nonexistent", 1);
    sq_host *host = &sq_core_new(pool)->host;
    host->setting = no_setting;
    return host;
}
