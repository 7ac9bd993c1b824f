/* What ties a comment that accepts to the content that its author saw, with no clock and no stored
 * state. Sequant's own comment on a pull request carries an offer: the points that it lists, and
 * the comments that were already there. Any other comment was written while that offer stood. Each
 * new offer takes over what was accepted under the last. */
#ifndef SQ_CORE_VERDICT_OFFER_H
#define SQ_CORE_VERDICT_OFFER_H

#include <sequant/kit/evidence.h>

/* No more than this are listed, and so no more can be accepted at once by a comment. */
enum { SQ_POINTS_LISTED = 60 };

typedef struct sq_offer {
    const char *since;       /* when its points were first listed */
    sq_json *points;         /* {NUMBER: covers} */
    const char *const *past; /* ids of comments */
    sq_acceptances accepted;
    sq_json *unknown;
} sq_offer;

typedef SQ_ARRAY(sq_offer) sq_offers;
extern const sq_layout sq_offer_layout;

/* `last` is the offer that it replaces, or NULL. Leaves `past` to the caller. */
SQ_NEVER_NULL sq_offer *sq_offer_make(sq_pool *pool, const sq_evidence *evidence,
                                      sq_acceptances accepted, const sq_offer *last,
                                      const char *now);

/* What an offer says that this comment accepted, or NULL. */
sq_acceptance *sq_offers_recall(sq_offers offers, const char *comment);
/* The newest offer that stood when this comment was written, or NULL. */
const sq_offer *sq_offers_seen_by(sq_offers offers, const char *comment);
/* The digests of these points, or of all if `numbers` is NULL. None, if one is not offered. */
sq_list sq_offer_covers(sq_pool *pool, const sq_offer *offer, const sq_numbers *numbers);

#endif
