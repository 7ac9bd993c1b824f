#include <string.h>

#include <sequant/kit/slot.h>
#include <sequant/kit/step.h>

int sq_slot_run(sq_json *(*body)(sq_slot *), void *self, const char *request, const sq_sink *reply,
                sq_error *err)
{
    sq_slot slot = {.pool = sq_pool_new(), .self = self, .err = err};
    slot.request = sq_json_parse(slot.pool, request, err);
    sq_json *result = slot.request ? body(&slot) : NULL;
    if (result)
        sq_json_write(reply, result);
    sq_pool_free(slot.pool);
    return result ? 0 : -1;
}

int sq_slot_number(sq_slot *slot, const char *key)
{
    int number = sq_json_int(slot->request, key, 0);
    if (number < 1)
        return sq_fail(slot->err, SQ_EINPUT, "the forge needs '%s', a whole number from 1", key);
    return number;
}

const char *sq_slot_text(sq_slot *slot, const char *key)
{
    const char *text = sq_json_str(slot->request, key, NULL);
    if (sq_blank(text))
        return sq_fail_null(slot->err, SQ_EINPUT, "the forge needs '%s', as text", key);
    return text;
}

const char *sq_slot_sha(sq_slot *slot)
{
    const char *sha = sq_slot_text(slot, "sha");
    if (sha && sha[strspn(sha, "0123456789abcdef")])
        return sq_fail_null(slot->err, SQ_EINPUT, "'%s' is not the id of a commit", sha);
    return sha;
}

static const char *marker(const sq_slot *slot)
{
    return sq_fmt(slot->pool, "<!-- sequant:%s -->", sq_json_str(slot->request, "key", ""));
}

/* The marker comes first, where no cut and no unclosed fence can reach it, and where a comment
 * that only quotes another does not have it. */
const char *sq_slot_keyed_body(sq_slot *slot)
{
    const char *key = sq_slot_text(slot, "key");
    if (!key)
        return NULL;
    if (strpbrk(key, "<>\r\n"))
        return sq_fail_null(slot->err, SQ_EINPUT, "a comment's key cannot hold <, > or a newline");
    return sq_fmt(slot->pool, "%s\n%s", marker(slot), sq_json_str(slot->request, "body", ""));
}

sq_json *sq_slot_keyed_comment(const sq_slot *slot, const sq_json *comments)
{
    const char *wanted = marker(slot);
    for (size_t i = sq_json_len(comments); i-- > 0;) {
        sq_json *comment = sq_json_at(comments, i);
        if (sq_json_bool(comment, "ours", false) &&
            sq_starts(sq_json_str(comment, "body", ""), wanted))
            return comment;
    }
    return NULL;
}

bool sq_slot_wants_state(const sq_slot *slot, const sq_json *item)
{
    return sq_json_is(slot->request, "state", "any") || sq_json_is(item, "state", "open");
}

bool sq_slot_wants_issue(const sq_slot *slot, const sq_json *issue)
{
    const char *label = sq_json_str(slot->request, "label", NULL);
    return sq_slot_wants_state(slot, issue) && !sq_json_bool(issue, "isPull", false) &&
           (!label || sq_labels_have(sq_json_arr(issue, "labels"), SQ_STRINGS(label)));
}

bool sq_slot_is_full(const sq_slot *slot, const sq_json *list)
{
    int limit = sq_json_int(slot->request, "limit", 0);
    return limit > 0 && sq_json_len(list) >= (size_t)limit;
}

sq_json *sq_slot_checks(sq_slot *slot, sq_json *checks)
{
    const char *state = sq_json_find(checks, "state", "pending")   ? "pending"
                        : sq_json_find(checks, "state", "failure") ? "failure"
                        : sq_json_find(checks, "state", "success") ? "success"
                                                                   : "none";
    return sq_json_make(slot->pool, "state:s checks:j", state, checks);
}
