/* libFuzzer's entry points. */
#include <stdio.h>
#include <stdlib.h>

#include <sequant/kit/text.h>

#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static fuzz_target *targets;
static const fuzz_target *chosen;

void fuzz_register(fuzz_target *target)
{
    target->next = targets;
    targets = target;
}

void fuzz_fail(const char *property, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
    abort();
}

char *fuzz_utf8(const fuzz_input *in)
{
    return sq_utf8_repair(in->pool, in->data, in->size);
}

char *fuzz_take(sq_pool *pool, const char **text, const char *separator)
{
    const char *start = *text, *end = strstr(start, separator);
    size_t length = end ? (size_t)(end - start) : strlen(start);
    *text = start + length + (end ? strlen(separator) : 0);
    return sq_dup_n(pool, start, length);
}

bool fuzz_is_utf8(const char *text)
{
    return sq_utf8_valid(text, strlen(text));
}

bool fuzz_is_plain(const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if ((*c < ' ' && *c != '\n' && *c != '\t') || *c == 0x7F || (*c == 0xC2 && c[1] < 0xA0))
            return false;
    return fuzz_is_utf8(text) && !strstr(text, "\xE2\x80\xAE");
}

/* Without FUZZ_TARGET, it lists them. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    for (chosen = targets; chosen; chosen = chosen->next)
        if (sq_eq(chosen->name, sq_env("FUZZ_TARGET")))
            return 0;
    for (const fuzz_target *target = targets; target; target = target->next)
        puts(target->name);
    exit(sq_env("FUZZ_TARGET") ? 1 : 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_input in = {.pool = sq_pool_new(), .size = size};
    in.data = sq_dup_n(in.pool, (const char *)data, size);
    fuzz_stand_ins_reset(&in);
    chosen->run(&in);
    sq_pool_free(in.pool);
    return 0;
}

/* Nearly every change of bytes breaks JSON, and then no code behind the parser is reached. So half
 * of the time this gives one member an odd value, and keeps the old one under another key. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    static const char *const odd[] = {"null",
                                      "true",
                                      "0",
                                      "-1",
                                      "2147483647",
                                      "-2147483648",
                                      "2147483648",
                                      "1e999",
                                      "1e300",
                                      "-1e300",
                                      "9223372036854775807",
                                      "-9223372036854775808",
                                      "NaN",
                                      "\"\"",
                                      "\" \"",
                                      "[]",
                                      "[null,1,\"\",{}]",
                                      "{}",
                                      "[[]]",
                                      "\"\\u0000\"",
                                      "0.5",
                                      "\"\\u001b[2J\\n##[x]\\ud800\""};
    size_t from = size ? seed / 64 % size : 0;
    uint8_t *colon = seed % 2 ? memmem(data + from, size - from, "\":", 2) : NULL;
    char added[64];
    size_t length =
        (size_t)snprintf(added, sizeof added, "%s,\"_\":", odd[seed / 2 % SQ_COUNT(odd)]);
    if (!colon || size + length > room)
        return LLVMFuzzerMutate(data, size, room);
    uint8_t *value = colon + 2;
    memmove(value + length, value, size - (size_t)(value - data));
    memcpy(value, added, length);
    return size + length;
}
