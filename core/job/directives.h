/* Messages from a person to a live run. They wait in work/N/inbox.jsonl until the agent is next
 * asked something; what came of each is appended to outbox.jsonl beside it. */
#ifndef SQ_CORE_JOB_DIRECTIVES_H
#define SQ_CORE_JOB_DIRECTIVES_H

#include "core/job/job.h"

#define SQ_RELAY_INBOX "inbox.jsonl"
#define SQ_RELAY_OUTBOX "outbox.jsonl"

/* Adds the messages that have had no reply to the request's prompt, and returns them. */
sq_json *sq_directives_deliver(sq_job *job, sq_json *request);
void sq_directives_reply(sq_job *job, const sq_json *messages, const char *text);

#endif
