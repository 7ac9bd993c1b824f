#include "core/sandbox/guest.h"

#include <sequant/kit/file.h>

#include "core/sandbox/files.h"
#include "core/sandbox/home.h"
#include "core/sandbox/home_tidy.h"
#include "core/sandbox/lacks.h"
#include "core/sandbox/mechanisms.h"
#include "core/sandbox/network.h"
#include "core/sandbox/private_git.h"
#include "core/sandbox/project.h"
#include "core/sandbox/variables.h"

enum { SAID_BYTES = 32 << 10 };

static void copy_output(sq_guest *guest, int which, const char *data, size_t length)
{
    const sq_sink *sink = guest->outputs[which];
    sq_excerpt_add(&guest->said, data, length);
    if (sink)
        sink->write(sink->context, data, length);
}

static void copy_out(void *guest, const char *data, size_t length)
{
    copy_output(guest, 0, data, length);
}

static void copy_errors(void *guest, const char *data, size_t length)
{
    copy_output(guest, 1, data, length);
}

/* What it prints tells what it missed. */
static void listen_in(sq_guest *guest, sq_child_spec *spec)
{
    guest->said = sq_excerpt_new(guest->pool, SAID_BYTES);
    guest->outputs[0] = spec->out;
    guest->outputs[1] = spec->errors;
    guest->copiers[0] = (sq_sink){copy_out, guest};
    guest->copiers[1] = (sq_sink){copy_errors, guest};
    spec->errors = &guest->copiers[spec->out != spec->errors];
    spec->out = &guest->copiers[0];
}

static int prepare(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    if (!(guest->folder = sq_path_real(guest->pool, spec->folder ? spec->folder : ".")))
        return sq_fail(err, SQ_ENOTFOUND, "the folder '%s' is gone", spec->folder);
    if (sq_network_check(guest, err) < 0 ||
        !(guest->scratch = sq_dir_temp(guest->pool, "guest", err)) || sq_home_take(guest, err) < 0)
        return -1;
    sq_variables_choose(guest, spec->env);
    if (sq_files_choose(guest, spec, err) < 0 || sq_private_git_open(guest, spec, err) < 0 ||
        sq_project_show_dependencies(guest, err) < 0 || sq_project_give_programs(guest, err) < 0 ||
        sq_home_furnish(guest, err) < 0)
        return -1;
    listen_in(guest, spec);
    return 0;
}

static int start_confined(sq_guest *guest, sq_child_spec *spec, sq_error *err)
{
    int rc = prepare(guest, spec, err);
    if (rc == 0 && (rc = sq_mechanism_start(guest, spec, err)) < 0 && err->code != SQ_ESTOPPED)
        sq_error_set(err, err->code, "the command could not be started (%s); see 'sequant doctor'",
                     err->message);
    if (rc < 0)
        sq_private_git_close(guest, NULL);
    return rc;
}

sq_guest sq_guest_new(sq_pool *pool, sq_sandbox *sandbox, const sq_confinement *confinement)
{
    return (sq_guest){.child = {.keeper = -1},
                      .pool = pool,
                      .sandbox = sandbox,
                      .asked = *confinement,
                      .view = sq_view_new(pool),
                      .env = sq_list_new(pool),
                      .network = -1,
                      .notes = -1,
                      .lacks = sq_list_new(pool)};
}

int sq_guest_start(sq_guest *guest, const sq_child_spec *spec, sq_error *err)
{
    sq_sandbox *sandbox = guest->sandbox;
    guest->asked.is_base &= !sandbox->tenant.base_is_work;
    sq_child_spec ours = *spec;
    if (sq_sandbox_is_on(sandbox))
        return start_confined(guest, &ours, err);
    guest->folder = spec->folder;
    sq_variables_choose(guest, spec->env);
    if (sq_project_give_programs(guest, err) < 0)
        return -1;
    ours.env = guest->env.items;
    return sq_child_start(&guest->child, guest->pool, &ours, err);
}

static void keep_refusals(const sq_guest *guest)
{
    sq_sandbox *sandbox = guest->sandbox;
    for (size_t i = 0; i < guest->lacks.len; i++)
        if (!sq_among(guest->lacks.items[i], sandbox->refusals.items))
            sq_list_add(&sandbox->refusals, sq_dup(sandbox->pool, guest->lacks.items[i]));
}

int sq_guest_finish(sq_guest *guest, sq_error *err)
{
    sq_child_finish(&guest->child);
    if (!guest->home)
        return 0;
    sq_network_finish(guest);
    keep_refusals(guest);
    if (guest->child.exit.code != 0)
        sq_lacks_find(guest);
    /* A check may be meant to fail, so its phase decides whether to tell what it mentioned. */
    if (guest->asked.kind != SQ_GUEST_CHECK)
        keep_refusals(guest);
    sq_home_clear(guest);
    sq_home_tidy_end(guest);
    sq_home_share_downloads(guest);
    if (guest->asked.in_copy)
        sq_remove(guest->home, NULL);
    return sq_private_git_close(guest, err);
}
