/* Looks for the signatures of archives and of compressed streams. */
#include "cli/archive/stray.h"

#include "cli/messages.h"

#include <inttypes.h>
#include <string.h>

bool is_tar_header(const char *data, size_t size) {
    enum { SUM_AT = 148, SUM_BYTES = 8 };
    if (size < TAR_BLOCK_BYTES)
        return false;
    long stored = 0, sum = 0, high_bytes = 0;
    size_t at = SUM_AT;
    while (at < SUM_AT + SUM_BYTES && data[at] == ' ')
        at++;
    for (; at < SUM_AT + SUM_BYTES && data[at] >= '0' && data[at] <= '7'; at++)
        stored = stored * 8 + (data[at] - '0');
    for (size_t i = 0; i < TAR_BLOCK_BYTES; i++) {
        unsigned char byte = i - SUM_AT < SUM_BYTES ? ' ' : (unsigned char)data[i];
        sum += byte;
        high_bytes += byte >> 7;
    }
    /* Some old programs added signed bytes. */
    return stored > 0 && (stored == sum || stored == sum - 256 * high_bytes);
}

bool is_continued_member(const feed *in, struct archive *archive) {
    enum { TYPE_AT = 156 };
    const char *header = feed_recall(in, feed_consumed(in, archive) - TAR_BLOCK_BYTES);
    return header && header[TYPE_AT] == 'M' && is_tar_header(header, TAR_BLOCK_BYTES);
}

/* `bytes` and `ignored` bits are read as big-endian numbers. */
static const struct {
    uint64_t bytes, ignored;
    unsigned size;
    bool compresses;
} signatures[] = {
    {0x01434430303101, 0, 7, false},  /* ISO 9660, which must come first */
    {0x7573746172, 0, 5, false},      /* "ustar" */
    {0x303730373030, 7, 6, false},    /* cpio */
    {0x504B0304, 0, 4, false},        /* a zip's member */
    {0x504B0102, 0, 4, false},        /* its directory */
    {0x377ABCAF271C, 0, 6, false},    /* 7z */
    {0x4D53434600, 0, 5, false},      /* CAB */
    {0x526172211A07, 0, 6, false},    /* RAR */
    {0x2D6C68002D, 0xFF00, 5, false}, /* LHA */
    {0x7861722100, 0, 5, false},      /* XAR */
    {0x213C617263683E, 0, 7, false},  /* ar */
    {0x574152432F, 0, 5, false},      /* WARC */
    {0x1F8B0800, 0x08, 4, true},      /* gzip, with or without a name */
    {0x314159265359, 0, 6, false},    /* a block of bzip2 */
    {0x425A6830, 0x0F, 4, true},      /* bzip2 */
    {0xFD377A585A, 0, 5, true},       /* xz */
    {0x28B52FFD, 0, 4, true},         /* Zstandard */
    {0x04224D18, 0, 4, true},         /* LZ4 */
    {0x4C5A4950, 0, 4, true},         /* lzip */
};

static unsigned differing_bytes(uint64_t difference) {
    unsigned count = 0;
    for (; difference; difference >>= 8)
        count += (difference & 0xFF) != 0;
    return count;
}

/* A compressed stream shows nothing of what it holds. So at the very start, where the next one
 * would stand, a signature with one wrong byte counts too. That byte may have become a zero. */
static void look_for_signatures(stray_bytes *stray) {
    for (size_t i = 0; i < sizeof signatures / sizeof *signatures; i++) {
        unsigned size = signatures[i].size;
        uint64_t mask = UINT64_MAX >> (64 - 8 * size) & ~signatures[i].ignored;
        uint64_t difference = (stray->recent ^ signatures[i].bytes) & mask;
        if (!difference ||
            (signatures[i].compresses && stray->size <= size && differing_bytes(difference) == 1))
            stray->formats |= i == 0 ? STRAY_ISO : STRAY_OTHER;
    }
}

void stray_add(stray_bytes *stray, const char *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        stray->size += stray->size > 0 || data[i] != 0;
        stray->last_zeros = data[i] ? 0 : stray->last_zeros + 1;
        stray->recent = stray->recent << 8 | (unsigned char)data[i];
        if (stray->recent)
            look_for_signatures(stray);
    }
}

stray_bytes stray_rest(feed *in) {
    stray_bytes stray = {0};
    const char *data = NULL;
    for (size_t size = 0; (size = feed_peek(in, 1, &data)) > 0; feed_move(in, in->position + size))
        stray_add(&stray, data, size);
    return stray;
}

bool stray_ends_like_tar(const stray_bytes *stray, uint64_t total) {
    return stray->size > 0 && stray->last_zeros >= TAR_END_BYTES && total % TAR_BLOCK_BYTES == 0;
}

void stray_warn(const stray_bytes *stray, const char *input, const char *where) {
    if (stray->size > 0)
        say(SAY_WARNING, input, "ignored %" PRIu64 " stray byte%s %s", stray->size,
            stray->size == 1 ? "" : "s", where);
}
