/* Undoes gzip in front of libarchive, whose own filter does not check the CRC: a damaged tar.gz
 * would turn into wrong bytes under good checksums. */
#ifndef LCZ_CLI_ARCHIVE_GUNZIP_H
#define LCZ_CLI_ARCHIVE_GUNZIP_H

#include <archive.h>
#include <stdbool.h>

typedef struct gunzip gunzip;

bool is_gzip(const char *start, size_t size);

/* NULL if memory runs out. */
gunzip *gunzip_new(archive_read_callback *source, void *user);
void gunzip_free(gunzip *filter);

/* An archive_read_callback, whose `user` is the filter. It gives 0 only at the checked end of the
 * input. */
la_ssize_t gunzip_read(struct archive *archive, void *user, const void **data);

#endif
