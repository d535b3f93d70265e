/* A character's quirks are the first draws of Python's random.Random("<seed> <name>"), so that a seed and a name
 * make the same character here. That seeds a Mersenne Twister with the text followed by its SHA-512. */
#include "crowd.h"

#define DIGEST_BYTES 64
#define BLOCK_BYTES 128
#define LONGEST_TEXT (20 + LODUR_LONGEST_NAME_BYTES)
#define TWISTER_WORDS 624

static uint64_t turn(uint64_t word, int bits) { return word >> bits | word << (64 - bits); }

static void hash_block(uint64_t sums[8], const uint8_t *block) {
    uint64_t words[80] = {0}, v[8];
    for (int at = 0; at < BLOCK_BYTES; at++) words[at / 8] = words[at / 8] << 8 | block[at];
    for (int at = 16; at < 80; at++) {
        uint64_t far = words[at - 15], near = words[at - 2];
        words[at] = words[at - 16] + (turn(far, 1) ^ turn(far, 8) ^ far >> 7) + words[at - 7] +
                    (turn(near, 19) ^ turn(near, 61) ^ near >> 6);
    }
    COPY(v, sums);
    for (int at = 0; at < 80; at++) {
        uint64_t chosen = (v[4] & v[5]) ^ (~v[4] & v[6]), most = (v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]);
        uint64_t added =
            v[7] + (turn(v[4], 14) ^ turn(v[4], 18) ^ turn(v[4], 41)) + chosen + SHA_ROUNDS[at] + words[at];
        uint64_t first = added + (turn(v[0], 28) ^ turn(v[0], 34) ^ turn(v[0], 39)) + most;
        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += added;
        v[0] = first;
    }
    for (int at = 0; at < 8; at++) sums[at] += v[at];
}

static void append_digest(uint8_t *text, size_t length) {
    uint8_t padded[LONGEST_TEXT + 2 * BLOCK_BYTES] = {0};
    size_t total = (length + 16 + BLOCK_BYTES) / BLOCK_BYTES * BLOCK_BYTES;
    memcpy(padded, text, length);
    padded[length] = 0x80;
    padded[total - 2] = (uint8_t)(length >> 5); /* the length in bits */
    padded[total - 1] = (uint8_t)(length << 3);
    uint64_t sums[8];
    COPY(sums, SHA_START);
    for (size_t at = 0; at < total; at += BLOCK_BYTES) hash_block(sums, padded + at);
    for (size_t at = 0; at < DIGEST_BYTES; at++) text[length + at] = (uint8_t)(sums[at / 8] >> (56 - at % 8 * 8));
}

/* The bytes are one big number, and the key is its 32-bit words from the low end. */
static uint32_t key_word(const uint8_t *bytes, size_t length, size_t index) {
    uint32_t word = 0;
    for (size_t at = 4 * index; at < 4 * index + 4 && at < length; at++)
        word |= (uint32_t)bytes[length - 1 - at] << at % 4 * 8;
    return word;
}

static uint32_t folded(uint32_t word) { return word ^ word >> 30; }

static void seed_twister(uint32_t state[TWISTER_WORDS], const uint8_t *bytes, size_t length) {
    state[0] = 19650218;
    for (uint32_t at = 1; at < TWISTER_WORDS; at++) state[at] = 1812433253 * folded(state[at - 1]) + at;
    for (uint32_t round = 0, at = 1; round < 2 * TWISTER_WORDS - 1; round++) {
        uint32_t index = round % (uint32_t)((length + 3) / 4), before = folded(state[at - 1]);
        state[at] = round < TWISTER_WORDS ? (state[at] ^ before * 1664525) + key_word(bytes, length, index) + index
                                          : (state[at] ^ before * 1566083941) - at;
        if (++at == TWISTER_WORDS) {
            state[0] = state[TWISTER_WORDS - 1];
            at = 1;
        }
    }
    state[0] = 0x80000000;
}

/* Good for the first 227 draws, which depend on the seeded state alone. */
static uint32_t draw(const uint32_t state[TWISTER_WORDS], int index) {
    uint32_t joined = (state[index] & 0x80000000) | (state[index + 1] & 0x7FFFFFFF);
    uint32_t word = state[index + 397] ^ joined >> 1 ^ (joined & 1 ? 0x9908B0DF : 0);
    word ^= word >> 11;
    word ^= word << 7 & 0x9D2C5680;
    word ^= word << 15 & 0xEFC60000;
    return word ^ word >> 18;
}

void draw_quirks(int64_t seed, const char *name, size_t name_length, double quirks[QUIRK_COUNT]) {
    uint8_t text[LONGEST_TEXT + DIGEST_BYTES];
    size_t length = 1;
    for (int64_t left = seed; left >= 10; left /= 10) length++;
    for (size_t at = length; at--; seed /= 10) text[at] = (uint8_t)('0' + seed % 10);
    text[length++] = ' ';
    memcpy(text + length, name, name_length);
    length += name_length;
    append_digest(text, length);

    uint32_t state[TWISTER_WORDS];
    seed_twister(state, text, length + DIGEST_BYTES);
    for (int index = 0; index < QUIRK_COUNT; index++)
        quirks[index] = ((draw(state, 2 * index) >> 5) * 0x1p26 + (draw(state, 2 * index + 1) >> 6)) / 0x1p53;
}
