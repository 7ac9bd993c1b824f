/* The shape of an agent's answer, from which both its schema and its validation follow:
 *
 *     {"plan": "string", "rows?": [{"kind": "change|keep", "met": "boolean", "line": "integer"}]}
 *
 * A key that ends in "?" may be absent or null. An answer may hold keys that its shape lacks. */
#ifndef SEQUANT_KIT_SHAPE_H
#define SEQUANT_KIT_SHAPE_H

#include <sequant/kit/json.h>

/* A JSON Schema in the strict form of OpenAI's structured outputs: every key is required, and an
 * optional one is nullable. */
SQ_NEVER_NULL sq_json *sq_shape_schema(sq_pool *pool, sq_json *shape);
/* Fails with the place and the fault, in words that the agent can act on. */
int sq_shape_check(sq_pool *pool, sq_json *shape, sq_json *answer, sq_error *why);
/* A copy of a strict schema in which nullable keys may be absent and other keys present, for an
 * agent that checks answers itself and would otherwise refuse a short one. */
sq_json *sq_schema_relax(sq_pool *pool, sq_json *schema);

#endif
