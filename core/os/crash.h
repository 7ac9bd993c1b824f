/* Last words: a crash in a plugin would otherwise end us with nothing to say whose it was. */
#ifndef SQ_CORE_CRASH_H
#define SQ_CORE_CRASH_H

/* From now on a crash names the plugin that was running, where the system can tell. */
void sq_crash_report(void);

#endif
