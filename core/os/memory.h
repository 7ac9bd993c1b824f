#ifndef SQ_CORE_MEMORY_H
#define SQ_CORE_MEMORY_H

/* Gives freed memory back to the system. For before a long wait. */
void sq_memory_release(void);

#endif
