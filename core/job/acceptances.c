#include "core/job/acceptances.h"

#include <sequant/kit/file.h>

#include "core/job/record.h"

const char *sq_acceptances_file(sq_pool *pool, const sq_repo *repo)
{
    return sq_path(pool, repo->git_dir, "sequant-accepted.jsonl");
}

sq_acceptances sq_acceptances_load(sq_pool *pool, const sq_repo *repo, int issue)
{
    sq_acceptances all = {0};
    if (!issue) {
        sq_array_from_json(pool, &sq_acceptance_layout,
                           sq_json_load_lines(pool, sq_acceptances_file(pool, repo)), &all);
        return all;
    }
    sq_error unread;
    const sq_record *record = sq_record_read(pool, repo->store, issue, &unread);
    return record ? record->acceptances : all;
}

int sq_acceptances_keep(sq_pool *pool, const sq_repo *repo, const sq_acceptance *acceptance,
                        sq_error *err)
{
    return sq_json_append_line(sq_acceptances_file(pool, repo),
                               SQ_TO_JSON(pool, sq_acceptance, acceptance), err);
}
