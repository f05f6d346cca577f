/* An lcz file in memory, which counts its reads and their bytes. */
#ifndef LCZ_TESTS_ARCHIVE_MEMORY_FILE_H
#define LCZ_TESTS_ARCHIVE_MEMORY_FILE_H

#include <errno.h>
#include <lcz/archive.h>

#include "tests/support/check.h"

typedef struct {
    lcz_context *context;
    lcz_writer *writer;
    lcz_seekable *seekable;
    uint8_t *bytes;
    size_t size, capacity;
    uint64_t reads, bytes_read;
} memory_file;

static inline int memory_write(void *user, const void *data, size_t size) {
    memory_file *file = user;
    if (size > file->capacity - file->size)
        return ENOSPC;
    memcpy(file->bytes + file->size, data, size);
    file->size += size;
    return 0;
}

static inline int memory_pread(void *user, void *data, size_t size, uint64_t offset) {
    memory_file *file = user;
    CHECK_LE(offset + size, file->size);
    memcpy(data, file->bytes + offset, size);
    file->reads++;
    file->bytes_read += size;
    return 0;
}

/* Starts another stream at the end of the file. */
static inline void memory_append(memory_file *file) {
    CHECK_EQ(lcz_writer_open(file->context, memory_write, file, &file->writer), LCZ_OK);
}

/* One thread, so that no read-ahead blurs the count. */
static inline void memory_create(memory_file *file, size_t capacity) {
    *file = (memory_file){.bytes = test_alloc(capacity), .capacity = capacity};
    CHECK_EQ(lcz_context_create(&file->context), LCZ_OK);
    CHECK_EQ(lcz_set(file->context, LCZ_PARAM_LEVEL, 1), LCZ_OK);
    CHECK_EQ(lcz_set(file->context, LCZ_PARAM_THREADS, 1), LCZ_OK);
    memory_append(file);
}

static inline void memory_finish(memory_file *file) {
    CHECK_EQ(lcz_writer_finish(file->writer), LCZ_OK);
    lcz_writer_close(file->writer);
    file->writer = NULL;
}

static inline void memory_open(memory_file *file) {
    lcz_seekable_close(file->seekable);
    file->reads = file->bytes_read = 0;
    CHECK_EQ(
        lcz_seekable_open_callback(file->context, memory_pread, file, file->size, &file->seekable),
        LCZ_OK);
}

static inline void memory_free(memory_file *file) {
    lcz_seekable_close(file->seekable);
    lcz_writer_close(file->writer);
    lcz_context_destroy(file->context);
    free(file->bytes);
}

static inline lcz_member next_member(lcz_members *members) {
    lcz_member member = {.struct_size = sizeof member};
    CHECK_EQ(lcz_members_next(members, &member), LCZ_OK);
    return member;
}

#endif
