#ifndef SEQUANT_LANGUAGES_GO_PROBES_H
#define SEQUANT_LANGUAGES_GO_PROBES_H

#include <sequant/language.h>

int go_write_probe(const char *name, const sq_probe_place *engine);

#endif
