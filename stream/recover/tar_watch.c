/* A ustar, pax or GNU header shows by its magic, and one of Unix V7 only by its checksum. */
#include "stream/recover/tar_watch.h"

#include <stdbool.h>
#include <string.h>

#include "stream/amounts.h"

enum { SUM_AT = 148, SUM_BYTES = 8, MAGIC_AT = 257 };

static bool has_checksum(const uint8_t *block) {
    long stored = 0, sum = 0, high_bytes = 0;
    size_t at = SUM_AT;
    while (at < SUM_AT + SUM_BYTES && block[at] == ' ')
        at++;
    for (; at < SUM_AT + SUM_BYTES && block[at] >= '0' && block[at] <= '7'; at++)
        stored = stored * 8 + (block[at] - '0');
    if (stored == 0 || (at < SUM_AT + SUM_BYTES && block[at] != ' ' && block[at] != 0))
        return false;
    for (size_t i = 0; i < LCZ_TAR_WATCH_BLOCK; i++) {
        uint8_t byte = i - SUM_AT < SUM_BYTES ? ' ' : block[i];
        sum += byte;
        high_bytes += byte >> 7;
    }
    /* Some old programs added signed bytes. */
    return stored == sum || stored == sum - 256 * high_bytes;
}

static void judge_block(lcz_tar_watch *watch) {
    static const char magic[] = "ustar";
    const uint8_t *block = watch->block;
    if (memcmp(block + MAGIC_AT, magic, sizeof magic - 1) == 0 || has_checksum(block))
        watch->seen = LCZ_SEEN_TAR;
    else if (block[0] != 0 || memcmp(block, block + 1, LCZ_TAR_WATCH_BLOCK - 1) != 0)
        watch->seen = LCZ_SEEN_OTHER;
}

void lcz_tar_watch_add(lcz_tar_watch *watch, const uint8_t *raw, size_t size, uint64_t position) {
    for (size_t done = 0, step = 0; done < size && watch->seen != LCZ_SEEN_TAR; done += step) {
        size_t at = (size_t)((position + done) % LCZ_TAR_WATCH_BLOCK);
        step = lcz_at_most(size - done, LCZ_TAR_WATCH_BLOCK - at);
        memcpy(watch->block + at, raw + done, step);
        if (at + step == LCZ_TAR_WATCH_BLOCK)
            judge_block(watch);
    }
}
