#include "lib/detect/programs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <sequant/kit/error.h>
#include <sequant/kit/file.h>

/* Another process may be writing the same, or running it. */
static int write_program(sq_pool *pool, const char *path, const char *text, sq_error *err)
{
    const char *draft = sq_fmt(pool, "%s.%ld", path, (long)getpid());
    if (access(path, X_OK) == 0)
        return 0;
    if (sq_file_write_text(draft, text, err) < 0)
        return -1;
    return chmod(draft, 0755) == 0 && rename(draft, path) == 0
               ? 0
               : sq_fail(err, SQ_EIO, "cannot write '%s': %s", path, strerror(errno));
}

const char *sq_programs_write(sq_pool *pool, const char *cache, sq_json *programs, sq_error *err)
{
    if ((!cache || sq_dir_make(cache, NULL) < 0) && !(cache = sq_dir_temp(pool, "programs", err)))
        return NULL;
    const char *folder =
        sq_fmt(pool, "%s/programs/%.12s", cache, sq_digest(pool, sq_json_text(pool, programs)));
    sq_list names = sq_json_keys(pool, programs);
    for (const char **name = names.items; *name; name++)
        if (write_program(pool, sq_path(pool, folder, sq_path_name(*name)),
                          sq_json_str(programs, *name, ""), err) < 0)
            return NULL;
    return folder;
}
