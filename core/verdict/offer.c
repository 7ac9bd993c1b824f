#include "core/verdict/offer.h"

#include <string.h>

#include "core/verdict/points.h"

enum { ACCEPTED_BYTES = 16000 };

SQ_LAYOUT(sq_offer, {SQ_FIELD(sq_offer, "since", since)},
          {SQ_FIELD(sq_offer, "points", points), .traits = SQ_FIELD_OBJECT},
          {SQ_FIELD(sq_offer, "past", past)},
          {SQ_ARRAY_FIELD(sq_offer, "accepted", accepted, sq_acceptance)});

/* A comment has only so much room. */
static sq_acceptances newest(sq_pool *pool, sq_acceptances all)
{
    size_t first = all.len, bytes = 0;
    for (; first; first--) {
        bytes += strlen(sq_json_text(pool, SQ_TO_JSON(pool, sq_acceptance, all.items[first - 1])));
        if (bytes > ACCEPTED_BYTES)
            break;
    }
    return (sq_acceptances){first < all.len ? all.items + first : NULL, all.len - first};
}

sq_offer *sq_offer_make(sq_pool *pool, const sq_evidence *evidence, sq_acceptances accepted,
                        const sq_offer *last, const char *now)
{
    sq_offer *offer = SQ_NEW(pool, sq_offer);
    sq_findings open = sq_points_open(pool, evidence);
    offer->points = sq_json_new_obj(pool);
    for (size_t i = 0; i < open.len && i < SQ_POINTS_LISTED; i++)
        sq_json_set(offer->points, sq_fmt(pool, "%d", open.items[i]->point),
                    sq_json_new_str(pool, sq_or(open.items[i]->covers, "")));
    offer->since = last && sq_json_equal(last->points, offer->points) ? last->since : now;
    offer->accepted = newest(pool, accepted);
    return offer;
}

sq_acceptance *sq_offers_recall(sq_offers offers, const char *comment)
{
    SQ_EACH (offer, offers)
        SQ_EACH (acceptance, offer->accepted)
            if (sq_eq(acceptance->comment, comment))
                return acceptance;
    return NULL;
}

const sq_offer *sq_offers_seen_by(sq_offers offers, const char *comment)
{
    const sq_offer *seen = NULL;
    SQ_EACH (offer, offers)
        if (!(offer->past && sq_among(comment, offer->past)) &&
            (!seen || strcmp(sq_or(offer->since, ""), sq_or(seen->since, "")) >= 0))
            seen = offer;
    return seen;
}

sq_list sq_offer_covers(sq_pool *pool, const sq_offer *offer, const sq_numbers *numbers)
{
    sq_list keys = numbers ? sq_list_new(pool) : sq_json_keys(pool, offer->points);
    for (size_t i = 0; numbers && i < numbers->len; i++)
        sq_list_add(&keys, sq_fmt(pool, "%d", numbers->items[i]));
    sq_list covers = sq_list_new(pool);
    for (size_t i = 0; i < keys.len; i++) {
        const char *digest = sq_json_str(offer->points, keys.items[i], NULL);
        if (!digest)
            return sq_list_new(pool);
        sq_list_add_once(&covers, digest);
    }
    return covers;
}
