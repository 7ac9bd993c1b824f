#ifndef SQ_LANGUAGES_CSHARP_PROBES_H
#define SQ_LANGUAGES_CSHARP_PROBES_H

#include <sequant/language.h>

int csharp_write_probe(const char *form, const sq_probe_place *place);

#endif
