/* Between the files of this folder: how one file is planned, and the planner of each part. */
#ifndef SQ_LIB_SETUP_PARTS_H
#define SQ_LIB_SETUP_PARTS_H

#include "lib/setup/setup.h"

/* What stands at a path now. */
typedef struct sq_found {
    const char *path;
    const char *text; /* with LF, read through a link; NULL if there is none, or it is not text */
    const char *obstacle; /* why nothing can be written there */
    const char *fault;    /* why the file that is there cannot be read */
    bool exists, is_link, crlf, bom;
} sq_found;

sq_found sq_setup_look(const sq_setup *setup, const char *path);
/* Plans that it holds `text`, whatever it holds now. */
void sq_setup_put(sq_setup *setup, const sq_found *found, const char *text);
/* Plans that it is left alone. */
void sq_setup_skip(sq_setup *setup, sq_setup_action action, const char *path, const char *why);
/* Plans a file that is ours for as long as it holds what the manifest says that we wrote. */
void sq_setup_offer(sq_setup *setup, const sq_found *found, const char *text);

/* `text`, JSON with comments that holds an object, with the member at `keys` set to `value`. Every
 * byte outside that member is kept. Objects on the way are made, replacing any other value. */
SQ_NEVER_NULL char *sq_jsonc_set(sq_pool *pool, const char *text, const char *const *keys,
                                 sq_json *value);

int sq_setup_plan_settings(sq_setup *setup);
int sq_setup_plan_agents_md(sq_setup *setup);
int sq_setup_plan_constitution(sq_setup *setup);
int sq_setup_plan_skills(sq_setup *setup);
int sq_setup_plan_hooks(sq_setup *setup);
int sq_setup_plan_mcp(sq_setup *setup);
int sq_setup_plan_opencode(sq_setup *setup);

#endif
