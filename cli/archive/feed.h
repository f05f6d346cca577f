/* Bytes from any origin, which can be looked at, lent to libarchive, and taken back where it
 * stopped. That shows what libarchive would pass over without a word. */
#ifndef LCZ_CLI_ARCHIVE_FEED_H
#define LCZ_CLI_ARCHIVE_FEED_H

#include <archive.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct feed feed;

/* Gives the bytes from offset `in->end` on, and none only at the end. Fails through feed_fail. */
typedef bool (*feed_filler)(feed *in, char *data, size_t capacity, size_t *got);

enum { FEED_RECALL_BYTES = 64 << 10 };

struct feed {
    feed_filler fill;
    void *user;
    bool can_seek;
    uint64_t position;
    uint64_t limit;  /* it seems to end here; for one that can seek, at or before its true end */
    char cause[256]; /* of a failure, or "" */

    char *buffer; /* holds the bytes from `start` to `end` */
    size_t capacity, next_read;
    uint64_t start, end;
    bool ended;
    uint64_t origin, lent; /* what libarchive takes for offset 0, and how far it has got bytes */
    const char *epilogue;  /* text that libarchive gets once, after the end; or NULL */
};

feed feed_in_order(feed_filler fill, void *user);
feed feed_seeking(feed_filler fill, void *user, uint64_t offset, uint64_t end);
void feed_close(feed *in);

/* Keeps the first cause, and returns false. */
bool feed_fail(feed *in, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Shows the bytes at the position. There are fewer than `wanted` only at the end or a failure. */
size_t feed_peek(feed *in, size_t wanted, const char **data);

/* The bytes from `offset` on, if they are still held, as FEED_RECALL_BYTES before the position are.
 */
const char *feed_recall(const feed *in, uint64_t offset);

/* To a place that is held; or to any, if it can seek, which also gets past a failure. */
void feed_move(feed *in, uint64_t position);

void feed_skip_zeros(feed *in);

/* Opens `archive` at the position. Until it is taken back, only feed_recall may be used. */
int feed_lend(feed *in, struct archive *archive);
uint64_t feed_consumed(const feed *in, struct archive *archive);

/* Frees `archive`, and goes on after what it has consumed. */
void feed_take_back(feed *in, struct archive *archive);

/* A feed's own failure is the true cause of what libarchive then says. */
const char *feed_cause(const feed *in, struct archive *archive);

#endif
