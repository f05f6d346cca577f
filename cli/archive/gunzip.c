/* As gzip does, it takes streams one after another, and zeros behind them. */
#include "cli/archive/gunzip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

struct gunzip {
    archive_read_callback *source;
    void *user;
    z_stream stream;
    bool between_streams;
    unsigned char output[256 << 10];
};

bool is_gzip(const char *start, size_t size) {
    return size >= 3 && memcmp(start, "\x1F\x8B\x08", 3) == 0;
}

gunzip *gunzip_new(archive_read_callback *source, void *user) {
    const int gzip_wrapper = 16;
    gunzip *filter = calloc(1, sizeof *filter);
    if (!filter || inflateInit2(&filter->stream, MAX_WBITS + gzip_wrapper) != Z_OK) {
        free(filter);
        return NULL;
    }
    filter->source = source;
    filter->user = user;
    return filter;
}

void gunzip_free(gunzip *filter) {
    if (filter)
        inflateEnd(&filter->stream);
    free(filter);
}

static la_ssize_t refuse(struct archive *archive, const char *cause) {
    archive_set_error(archive, EILSEQ, "bad gzip data: %s", cause);
    return ARCHIVE_FATAL;
}

/* zlib reads a stream's trailer only after giving all its output. So within a stream, input that
 * has run out is cut short. */
la_ssize_t gunzip_read(struct archive *archive, void *user, const void **data) {
    gunzip *filter = user;
    z_stream *stream = &filter->stream;
    *data = stream->next_out = filter->output;
    stream->avail_out = sizeof filter->output;
    while (stream->avail_out == sizeof filter->output) {
        if (stream->avail_in == 0) {
            const void *input = NULL;
            la_ssize_t got = filter->source(archive, filter->user, &input);
            if (got <= 0)
                return got < 0 || filter->between_streams ? got : refuse(archive, "truncated");
            stream->next_in = input;
            stream->avail_in = (uInt)got;
        }
        if (filter->between_streams && *stream->next_in == 0) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        int result = inflate(stream, Z_NO_FLUSH);
        filter->between_streams = result == Z_STREAM_END;
        if (filter->between_streams)
            result = inflateReset(stream);
        if (result != Z_OK)
            return refuse(archive, stream->msg ? stream->msg : zError(result));
    }
    return (la_ssize_t)(sizeof filter->output - stream->avail_out);
}
