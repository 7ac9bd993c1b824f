#include "core/verdict/points.h"

#include <ctype.h>
#include <string.h>

#include "core/verdict/criteria.h"

enum { COVERS_DIGITS = 24, CARRIED_TEXT_BYTES = 200 };

static void reopen(sq_finding *finding)
{
    if (finding->has_former_ceiling && finding->former_ceiling < finding->ceiling)
        finding->ceiling = finding->former_ceiling;
    finding->has_former_ceiling = false;
    finding->former_ceiling = SQ_NOT_MET;
    finding->accepted = NULL;
}

void sq_point_reset(sq_finding *finding)
{
    reopen(finding);
    finding->point = 0;
    finding->covers = NULL;
}

/* A person can stand in for the reviewer, but not for a check that might have failed. */
static bool is_missing_check(const sq_finding *finding)
{
    if (sq_eq(finding->gate, "criterion"))
        return sq_ends(finding->text, SQ_NOT_CHECKED);
    return sq_eq(finding->gate, "not-run") && !sq_eq(finding->text, SQ_NOT_REVIEWED);
}

static bool is_point(const sq_finding *finding)
{
    return finding->ceiling > SQ_NOT_MET && finding->ceiling < SQ_READY &&
           !is_missing_check(finding);
}

bool sq_points_exist(sq_findings findings)
{
    SQ_EACH (finding, findings)
        if (is_point(finding))
            return true;
    return false;
}

/* What a model said is not found again, but carried over. A pull request's record keeps only the
 * start of its text. */
static bool is_carried(const sq_finding *finding)
{
    return finding->role != SQ_ROLE_CHECKS && finding->role != SQ_ROLE_HOST;
}

/* Without numbers of lines, which a rebase moves. */
static void add_wording(sq_buf *out, const sq_finding *finding)
{
    const char *text = sq_or(finding->text, "");
    for (const char *c = text; *c && !(is_carried(finding) && c - text >= CARRIED_TEXT_BYTES);
         c++) {
        sq_buf_add_char(out, *c);
        if (*c == ':' && isdigit((unsigned char)c[1]))
            c += strspn(c + 1, "0123456789");
    }
}

static void add_content(sq_buf *out, const sq_finding *finding, const sq_content *content)
{
    bool is_wide = finding->criterion || finding->command || is_carried(finding);
    const char *own[] = {is_wide ? NULL : finding->file, NULL};
    size_t start = out->len;
    for (const char *const *path = finding->files ? finding->files : own; *path; path++)
        if (sq_map_has(content->files, *path))
            sq_buf_fmt(out, "\n%s", (const char *)sq_map_get(content->files, *path));
    if (out->len == start)
        sq_buf_fmt(out, "\n%s", content->whole);
}

static const char *digest_of(sq_pool *pool, const sq_finding *finding, sq_criteria criteria,
                             const sq_content *content)
{
    const sq_criterion *criterion = sq_criteria_find(criteria, finding->criterion);
    sq_buf out = sq_buf_new(pool);
    sq_buf_fmt(&out, "%s\n%s\n%s\n%s\n", sq_verdict_name(finding->ceiling),
               sq_or(finding->gate, ""), sq_or(finding->file, ""),
               criterion ? sq_or(criterion->text, "") : "");
    /* Which step of a proof was not seen can depend on the time that there was for it. */
    if (criterion && sq_eq(finding->gate, "criterion"))
        sq_buf_fmt(&out, "%s %s", criterion->id, sq_criterion_status_name(criterion->status));
    else
        add_wording(&out, finding);
    add_content(&out, finding, content);
    return sq_sha1(pool, out.data);
}

void sq_points_number(sq_pool *pool, sq_evidence *evidence, const sq_content *content)
{
    sq_map *seen = sq_map_new(pool); /* how often each digest has come */
    int count = 0;
    SQ_EACH (finding, evidence->findings) {
        if (!is_point(finding))
            continue;
        const char *digest = digest_of(pool, finding, evidence->criteria, content);
        /* The same words about two lines of a file are two points. */
        if (!sq_map_has(seen, digest))
            sq_map_set(seen, digest, SQ_NEW(pool, int));
        int *alike = sq_map_get(seen, digest);
        finding->point = ++count;
        finding->covers =
            sq_dup_n(pool, sq_sha1(pool, sq_fmt(pool, "%s %d", digest, ++*alike)), COVERS_DIGITS);
    }
}

void sq_points_apply(sq_pool *pool, sq_evidence *evidence, sq_acceptances acceptances)
{
    sq_map *covered = sq_map_new(pool);
    SQ_EACH (acceptance, acceptances)
        for (const char *const *digest = acceptance->covers; digest && *digest; digest++)
            if (!sq_map_has(covered, *digest))
                sq_map_set(covered, *digest, acceptance);
    SQ_EACH (finding, evidence->findings) {
        reopen(finding);
        const sq_acceptance *given =
            finding->covers && is_point(finding) ? sq_map_get(covered, finding->covers) : NULL;
        if (!given)
            continue;
        finding->accepted = SQ_NEW(pool, sq_acceptance);
        *finding->accepted =
            (sq_acceptance){given->by, given->at, given->reason, .comment = given->comment};
        finding->former_ceiling = finding->ceiling;
        finding->has_former_ceiling = true;
        finding->ceiling = SQ_READY;
    }
    evidence->verdict = sq_verdict_of(evidence->findings);
}

sq_findings sq_points_open(sq_pool *pool, const sq_evidence *evidence)
{
    sq_findings open = {0};
    SQ_EACH (finding, evidence->findings) {
        if (finding->ceiling < SQ_READY && !finding->point)
            return (sq_findings){0};
        if (sq_finding_is_open(finding))
            SQ_APPEND(pool, &open, finding);
    }
    return open;
}

static const char *key_of(sq_pool *pool, const sq_acceptance *acceptance)
{
    return sq_fmt(pool, "%s\n%s\n%s", sq_or(acceptance->by, ""), sq_or(acceptance->at, ""),
                  sq_or(acceptance->comment, ""));
}

void sq_acceptances_add(sq_pool *pool, sq_acceptances *all, sq_acceptances more)
{
    sq_map *known = sq_map_new(pool);
    SQ_EACH (acceptance, *all)
        sq_map_set(known, key_of(pool, acceptance), NULL);
    SQ_EACH (acceptance, more)
        if (!sq_map_has(known, key_of(pool, acceptance)))
            SQ_APPEND(pool, all, acceptance);
}
