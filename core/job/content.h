/* Reading what a change does to each file, for the digests of its points. */
#ifndef SQ_CORE_JOB_CONTENT_H
#define SQ_CORE_JOB_CONTENT_H

#include "core/verdict/points.h"

/* Numbers the points of evidence whose commits `checkout` has. If git cannot read them, there are
 * no points, and so nothing counts as accepted. */
void sq_content_number_points(sq_pool *pool, const char *checkout, sq_evidence *evidence);

#endif
