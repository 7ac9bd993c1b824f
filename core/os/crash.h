/* Last words: a crash in a plugin would otherwise end us with nothing to say whose it was. */
#ifndef SQ_CORE_CRASH_H
#define SQ_CORE_CRASH_H

#include <stdint.h>

/* From now on a crash names the plugin that was running, where the system can tell. */
void sq_crash_report(void);
/* Ends us soon after that time of the steady clock, whatever we are doing; 0 calls it off. */
void sq_crash_when_overdue(int64_t deadline_ms);

#endif
