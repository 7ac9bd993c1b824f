/* SHA-1 (FIPS 180-4). */
#include <string.h>

#include <sequant/kit/str.h>

enum { BLOCK = 64, LENGTH_BYTES = 8 };

static uint32_t rotate(uint32_t word, unsigned bits)
{
    return word << bits | word >> (32 - bits);
}

static uint32_t mix(size_t round, uint32_t b, uint32_t c, uint32_t d)
{
    if (round < 20)
        return ((b & c) | (~b & d)) + 0x5A827999;
    if (round >= 40 && round < 60)
        return ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC;
    return (b ^ c ^ d) + (round < 40 ? 0x6ED9EBA1 : 0xCA62C1D6);
}

static void digest_block(uint32_t state[5], const unsigned char *block)
{
    uint32_t words[80] = {0};
    for (size_t i = 0; i < BLOCK; i++)
        words[i / 4] = words[i / 4] << 8 | block[i];
    for (size_t i = 16; i < 80; i++)
        words[i] = rotate(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
    uint32_t v[5];
    memcpy(v, state, sizeof v);
    for (size_t i = 0; i < 80; i++) {
        uint32_t next = rotate(v[0], 5) + mix(i, v[1], v[2], v[3]) + v[4] + words[i];
        v[1] = rotate(v[1], 30);
        memmove(v + 1, v, 4 * sizeof v[0]);
        v[0] = next;
    }
    for (size_t i = 0; i < 5; i++)
        state[i] += v[i];
}

char *sq_sha1(sq_pool *pool, const char *text)
{
    sq_buf padded = sq_buf_new(pool);
    sq_buf_add(&padded, text);
    uint64_t bits = (uint64_t)padded.len * 8;
    sq_buf_add_char(&padded, '\x80');
    while (padded.len % BLOCK != BLOCK - LENGTH_BYTES)
        sq_buf_add_char(&padded, '\0');
    for (int shift = 56; shift >= 0; shift -= 8)
        sq_buf_add_char(&padded, (char)(bits >> shift));

    uint32_t state[5] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
    for (size_t at = 0; at < padded.len; at += BLOCK)
        digest_block(state, (const unsigned char *)padded.data + at);
    return sq_fmt(pool, "%08x%08x%08x%08x%08x", state[0], state[1], state[2], state[3], state[4]);
}
