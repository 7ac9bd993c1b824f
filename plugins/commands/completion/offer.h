/* The answer to a shell: a line for each candidate, with a tab before what it means. The lines
 * ":files" and ":folders" ask the shell to add those itself. */
#ifndef COMPLETION_OFFER_H
#define COMPLETION_OFFER_H

#include <sequant/kit/invoke.h>

typedef struct typed_word {
    sq_invocation *call;
    const sq_json *command; /* an item of the document "commands"; NULL before its name */
    const char *kept;       /* the start that is settled, such as "--phases=spec," */
    const char *begun;      /* the rest, which a candidate must start with */
} typed_word;

void offer(const typed_word *word, const char *candidate, const char *meaning);
/* Offers what `wanted` stands for: choices or placeholders joined by "|", as help shows them. */
void offer_values(const typed_word *word, const char *wanted);

/* Answers for the last of the call's arguments, which are the words after "sequant". */
int complete_words(sq_invocation *call);

#endif
