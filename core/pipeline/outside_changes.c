#include "core/pipeline/outside_changes.h"

#include <string.h>
#include <sys/stat.h>

#include <sequant/kit/file.h>
#include <sequant/kit/text.h>

#include "core/store/store.h"

static void note_file(const sq_job *job, sq_json *view, const char *name, const char *path)
{
    struct stat status = {0};
    lstat(path, &status);
    const char *stamp = sq_fmt(job->pool, "%lld %lld.%ld %lld", (long long)status.st_size,
                               (long long)status.st_mtim.tv_sec, (long)status.st_mtim.tv_nsec,
                               (long long)status.st_ino);
    sq_json_set(view, name, sq_json_new_str(job->pool, stamp));
}

sq_json *sq_outside_changes_look(const sq_job *job)
{
    const sq_repo *repo = job->repo;
    sq_json *view = sq_json_new_obj(job->pool);
    sq_list entries;
    sq_git_records(&entries, job->pool, repo->checkout,
                   SQ_STRINGS("status", "--porcelain", "-z", "--no-renames",
                              "--ignore-submodules=dirty", "--untracked-files=all"),
                   NULL);
    for (size_t i = 0; i < entries.len; i++) {
        const char *name = entries.items[i] + strlen("XY ");
        if (!sq_starts(entries.items[i], "?? .sequant/")) /* we write there ourselves */
            note_file(job, view, name, sq_path(job->pool, repo->checkout, name));
    }
    const char *refs = sq_git(job->pool, repo->checkout, NULL, "show-ref", "--head",
                              sq_fmt(job->pool, "refs/heads/%s", job->base_branch));
    sq_json_set(view, sq_fmt(job->pool, "the commit of HEAD or %s", job->base_branch),
                sq_json_new_str(job->pool, refs ? refs : ""));
    note_file(job, view, "its branch", sq_path(job->pool, repo->git_dir, "HEAD"));
    note_file(job, view, ".sequant/settings.json",
              sq_path(job->pool, repo->store, "settings.json"));
    note_file(job, view, "the evidence file",
              sq_store_evidence(job->pool, repo->store, job->number));
    return view;
}

void sq_outside_changes_report(const sq_job *job, sq_json *before)
{
    sq_json *after = sq_outside_changes_look(job);
    sq_list names = sq_json_keys(job->pool, after), changed = sq_list_new(job->pool);
    sq_list_add_all(&names, sq_json_keys(job->pool, before).items);
    for (size_t i = 0; i < names.len; i++)
        if (!sq_json_is(before, names.items[i], sq_json_str(after, names.items[i], NULL)))
            sq_list_add_once(&changed, names.items[i]);
    if (changed.len)
        sq_say(job->host, "warning",
               "your own checkout changed while %s ran: %s. If that was not you, it was the agent "
               "or a check; "
               "nothing has been undone",
               job->phase->name,
               sq_text_clip(job->pool, sq_join(job->pool, changed.items, ", "), 600));
}
