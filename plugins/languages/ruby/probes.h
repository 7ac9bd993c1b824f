#ifndef SEQUANT_LANGUAGES_RUBY_PROBES_H
#define SEQUANT_LANGUAGES_RUBY_PROBES_H

#include <sequant/language.h>

int ruby_write_probe(const char *form, const sq_probe_place *place);

#endif
