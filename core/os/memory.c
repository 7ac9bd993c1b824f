#include "core/os/memory.h"

#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

/* glibc keeps whatever was freed below a block that is still in use. */
void sq_memory_release(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}
