/* The event catalogue: every event, with the fields that a subscription may ask for (see
 * sq_subscription for the types). Events and fields are only ever added.
 *
 * Every event also has SQ_EVENT_COMMON: its name, the time (ISO 8601), the issue that it is about
 * (0 for the whole run) and `all`, the whole event as one line of JSON. Text in an event may come
 * from an issue or an agent: never print it raw. */
#ifndef SEQUANT_EVENTS_H
#define SEQUANT_EVENTS_H

#define SQ_EVENT_COMMON "event:s time:s issue:i all:j"

/* clang-format off */
#define SQ_EVENTS(EVENT)                                                                           \
    /* issues: [{issue, title, branch, phases[], after[]}], in the order of starting. */           \
    EVENT("run_start", "run:s issues:j agent:s forge:s base:s concurrency:i dryRun:b")             \
    /* Its worktree is ready. criteria: [{id, text}]. */                                           \
    EVENT("issue_start", "title:s branch:s worktree:s phases:j criteria:j")                        \
    /* The plan changed the list of phases or of criteria. */                                      \
    EVENT("issue_plan", "phases:j criteria:j")                                                     \
    /* iteration counts from 1. agent, model and effort are what the phase would use. */           \
    EVENT("phase_start", "phase:s iteration:i agent:s model:s effort:s")                           \
    /* status: success, failure, timeout or skipped (its result still stands). class: see          \
     * agent.h. transcript: the file to read. verdict: after a review. */                          \
    EVENT("phase_end", "phase:s iteration:i status:s seconds:d error:s class:s transcript:s "      \
                       "verdict:s")                                                                \
    /* kind: text (the agent's words), tool (what it does) or check (what the host runs). */       \
    EVENT("activity", "phase:s kind:s text:s")                                                     \
    /* What one call of an agent spent. What is not known is absent. */                            \
    EVENT("usage", "phase:s agent:s model:s inputTokens:l outputTokens:l cacheTokens:l costUsd:d") \
    EVENT("criterion", "id:s status:s text:s")                                                     \
    EVENT("finding", "gate:s ceiling:s text:s file:s line:i")                                      \
    /* The issue sleeps until wakeAtMs (epoch). Sent again with 0 when it wakes. */                \
    EVENT("waiting", "phase:s reason:s wakeAtMs:l")                                                \
    EVENT("pull", "number:i url:s created:b")                                                      \
    /* level: debug, note, warning or error. */                                                    \
    EVENT("message", "level:s text:s")                                                             \
    /* outcome: passed, failed, skipped or stopped. status: as in the state file. reason: why it   \
     * halted or left the quality loop, such as SPEC_DIVERGENCE. next: what its owner should do.   \
     * findings, criteria: as in the evidence. tokens and costUsd are absent when unknown. */      \
    EVENT("issue_end", "title:s outcome:s status:s verdict:s reason:s error:s class:s next:s "     \
                       "transcript:s seconds:d pull:i url:s tokens:l costUsd:d resumeAt:s "        \
                       "iterations:i findings:j criteria:j")                                       \
    /* signal: the name of the one that ended the run. log: the run log's path. advice: text[]. */ \
    EVENT("run_end", "passed:i failed:i skipped:i stopped:i seconds:d tokens:l costUsd:d "         \
                     "signal:s log:s advice:j")
/* clang-format on */

#endif
