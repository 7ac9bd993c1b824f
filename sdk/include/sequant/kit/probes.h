/* Putting probes in source, by the "sites" query of its language. Link with sequant-syntax.
 *
 * A probe appends its id and a newline to the file that $SEQUANT_REACHED names when it is first
 * reached. If $SEQUANT_FAULT is its id, it misbehaves, and is noted only once it has. */
#ifndef SEQUANT_KIT_PROBES_H
#define SEQUANT_KIT_PROBES_H

#include <sequant/kit/syntax.h>

/* What a probe does when it is selected, the most telling first. */
typedef enum sq_fault {
    SQ_FAULT_RESULT,    /* it alters what a function gives back */
    SQ_FAULT_EFFECT,    /* it skips a statement */
    SQ_FAULT_VALUE,     /* it alters some other value */
    SQ_FAULT_CONDITION, /* it flips one */
    SQ_FAULT_CONSTANT,  /* it records nothing, and is selected by writing the file again */
    SQ_FAULT_NONE,      /* it only records that it was reached */
} sq_fault;

typedef struct sq_site {
    size_t start, end;
    int line, last_line;
    sq_matches forms; /* the ways to write its probe, the best first */
    size_t form;      /* the one in use; with forms.len or more it has no probe */
    int id;           /* the caller's to set: positive, and unique in the project */
    int written_line, written_last_line; /* in the text that sq_probes_write last gave */
} sq_site;

typedef SQ_ARRAY(sq_site) sq_sites;

/* Every site outside tests, by start, the outer before the inner. */
sq_sites sq_sites_find(sq_syntax *file);
bool sq_site_has_probe(const sq_site *site);
sq_fault sq_site_fault(const sq_site *site);

/* The file's text with probes at these of its sites, and with the constant `selected` (optional)
 * altered. A site whose form does not fit moves on to its next. */
SQ_NEVER_NULL char *sq_probes_write(sq_syntax *file, sq_sites sites, const sq_site *selected);

#endif
