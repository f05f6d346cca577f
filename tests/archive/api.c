/* <lcz/archive.h>, used as a program with libarchive would. */
#include "tests/archive/memory_file.h"
#include "tests/support/data.h"

#include <archive.h>
#include <archive_entry.h>

enum { NOISE_BYTES = 3 << 20 };

static uint8_t *noise;

static struct archive *begin_tar(memory_file *file, size_t capacity) {
    memory_create(file, capacity);
    struct archive *tar = archive_write_new();
    CHECK_EQ(lcz_archive_write_open(tar, file->context, file->writer), ARCHIVE_OK);
    return tar;
}

static void add_member(struct archive *archive, const char *name, size_t size) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    CHECK_EQ(archive_write_header(archive, entry), ARCHIVE_OK);
    CHECK_EQ(archive_write_data(archive, noise, size), size);
    archive_entry_free(entry);
}

static void end_tar(memory_file *file, struct archive *tar) {
    CHECK_EQ(archive_write_free(tar), ARCHIVE_OK);
    memory_finish(file);
    memory_open(file);
}

static struct archive *new_reader(void) {
    struct archive *archive = archive_read_new();
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    return archive;
}

static void check_header(struct archive *archive, const char *name) {
    struct archive_entry *entry = NULL;
    CHECK_EQ(archive_read_next_header(archive, &entry), ARCHIVE_OK);
    CHECK(strcmp(archive_entry_pathname(entry), name) == 0);
}

static void check_member(struct archive *archive, const char *name, size_t size) {
    check_header(archive, name);
    uint8_t *data = test_alloc(size + 1);
    CHECK_EQ(archive_read_data(archive, data, size + 1), size);
    CHECK_BYTES(data, noise, size);
    free(data);
}

static void check_listed(const memory_file *file, lcz_member member, const char *name,
                         size_t size) {
    struct archive *archive = new_reader();
    CHECK_EQ(lcz_archive_read_open_range(archive, file->seekable, member.offset, member.size),
             ARCHIVE_OK);
    check_member(archive, name, size);
    struct archive_entry *entry = NULL;
    CHECK_EQ(archive_read_next_header(archive, &entry), ARCHIVE_EOF);
    archive_read_free(archive);
}

static lcz_members *open_members(const memory_file *file) {
    lcz_members *members = NULL;
    CHECK_EQ(lcz_members_open(file->seekable, &members), LCZ_OK);
    return members;
}

static const char *name_of_length(size_t length) {
    static char name[70001];
    for (size_t i = 0; i < length; i++)
        name[i] = i % 61 == 60 && i + 1 < length ? '/' : 'n';
    name[length] = '\0';
    return name;
}

/* The lengths reach the ustar name, its prefix, a pax record and the table's limit. */
static void the_table_places_every_member(void) {
    static const size_t lengths[] = {1, 100, 101, 255, 256, 70000, 65535, 65536, 2};
    static const size_t sizes[] = {0, 1, 511, 512, 513, 1000, 262143, 262144, 7};
    memory_file file;
    struct archive *tar = begin_tar(&file, 2 << 20);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++)
        add_member(tar, name_of_length(lengths[i]), sizes[i]);
    end_tar(&file, tar);

    lcz_members *members = open_members(&file);
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        TEST_CASE(0, "a name of %zu bytes", lengths[i]);
        const char *name = name_of_length(lengths[i]);
        lcz_member member = next_member(members);
        CHECK(lengths[i] > 65535 ? !member.name : member.name && !strcmp(member.name, name));
        check_listed(&file, member, name, sizes[i]);
    }
    CHECK_EQ(next_member(members).size, 0);
    lcz_members_close(members);
    memory_free(&file);
}

static void a_large_member_is_read_without_its_neighbours(void) {
    const size_t size = 300001;
    memory_file file;
    struct archive *tar = begin_tar(&file, 8 << 20);
    add_member(tar, "large", NOISE_BYTES);
    add_member(tar, "small", 200000);
    add_member(tar, "wanted", size);
    add_member(tar, "last", 200000);
    end_tar(&file, tar);

    lcz_members *members = open_members(&file);
    next_member(members);
    next_member(members);
    check_listed(&file, next_member(members), "wanted", size);
    CHECK_LE(size, file.bytes_read);
    CHECK_LE(file.bytes_read, size + 4096);
    lcz_members_close(members);
    memory_free(&file);
}

static void skipping_decodes_only_headers(void) {
    memory_file file;
    struct archive *tar = begin_tar(&file, 8 << 20);
    add_member(tar, "first", NOISE_BYTES);
    add_member(tar, "second", NOISE_BYTES);
    add_member(tar, "third", 10);
    end_tar(&file, tar);

    struct archive *archive = new_reader();
    CHECK_EQ(lcz_archive_read_open(archive, file.seekable), ARCHIVE_OK);
    check_header(archive, "first");
    check_header(archive, "second");
    check_member(archive, "third", 10);
    CHECK_LE(file.bytes_read, 4096);
    archive_read_free(archive);
    memory_free(&file);
}

static void many_members_fill_many_small_pieces(void) {
    const unsigned count = 100000;
    char name[64];
    memory_file file;
    struct archive *tar = begin_tar(&file, count * 600);
    for (unsigned i = 0; i < count; i++) {
        snprintf(name, sizeof name, "results/step-%07u.bin", i);
        add_member(tar, name, 0);
    }
    end_tar(&file, tar);
    CHECK(lcz_seekable_record_count(file.seekable) > 1);

    lcz_members *members = open_members(&file);
    for (unsigned i = 0; i < count; i++) {
        snprintf(name, sizeof name, "results/step-%07u.bin", i);
        lcz_member member = next_member(members);
        CHECK(member.name && strcmp(member.name, name) == 0);
        CHECK_EQ(member.offset, i * 512);
    }
    CHECK_EQ(next_member(members).size, 0);
    CHECK_LE(file.bytes_read, 9 * count);
    lcz_members_close(members);
    memory_free(&file);
}

static void a_format_that_must_seek_is_read(void) {
    uint8_t *packed = test_alloc(NOISE_BYTES);
    size_t size = 0;
    struct archive *archive = archive_write_new();
    archive_write_set_format_7zip(archive);
    archive_write_set_options(archive, "compression=copy");
    archive_write_set_bytes_per_block(archive, 0);
    CHECK_EQ(archive_write_open_memory(archive, packed, NOISE_BYTES, &size), ARCHIVE_OK);
    add_member(archive, "one", 2 << 20);
    add_member(archive, "two", 100);
    CHECK_EQ(archive_write_free(archive), ARCHIVE_OK);

    memory_file file;
    memory_create(&file, NOISE_BYTES);
    CHECK_EQ(lcz_writer_write(file.writer, packed, size), LCZ_OK);
    memory_finish(&file);
    memory_open(&file);
    archive = new_reader();
    CHECK_EQ(lcz_archive_read_open(archive, file.seekable), ARCHIVE_OK);
    check_member(archive, "one", 2 << 20);
    check_member(archive, "two", 100);
    archive_read_free(archive);
    memory_free(&file);
    free(packed);
}

static void damage_fails_the_read_and_is_named(void) {
    memory_file file;
    struct archive *tar = begin_tar(&file, 1 << 20);
    add_member(tar, "only", 300000);
    end_tar(&file, tar);
    file.bytes[30000] ^= 1; /* in the first chunk of the data */

    struct archive *archive = new_reader();
    CHECK_EQ(lcz_archive_read_open(archive, file.seekable), ARCHIVE_OK);
    check_header(archive, "only");
    uint8_t byte = 0;
    CHECK_EQ(archive_read_data(archive, &byte, 1), ARCHIVE_FATAL);
    /* Some versions of libarchive put their own words over the cause. */
    char cause[256];
    CHECK(archive_error_string(archive));
    CHECK(strstr(lcz_seekable_message(file.seekable, cause, sizeof cause), "corrupt"));
    archive_read_free(archive);
    memory_free(&file);
}

static void a_failure_while_closing_reaches_finish(void) {
    memory_file file;
    struct archive *tar = begin_tar(&file, 100);
    add_member(tar, "only", 1000);
    archive_write_free(tar);
    CHECK_EQ(lcz_writer_finish(file.writer), LCZ_ERROR_WRITE);
    CHECK_EQ(lcz_get_stat(file.context, LCZ_STAT_ERRNO), ENOSPC);
    memory_free(&file);
}

static void other_formats_and_filters_are_refused(void) {
    int (*const choices[])(struct archive *) = {archive_write_set_format_zip,
                                                archive_write_add_filter_gzip};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
        memory_file file;
        memory_create(&file, 100);
        struct archive *archive = archive_write_new();
        CHECK_EQ(choices[i](archive), ARCHIVE_OK);
        CHECK_EQ(lcz_archive_write_open(archive, file.context, file.writer), ARCHIVE_FATAL);
        CHECK(strstr(archive_error_string(archive), "pax"));
        archive_write_free(archive);
        memory_free(&file);
    }
}

/* The old table has several pieces, and a record of the caller's own. */
static void appending_keeps_the_table_and_other_records(void) {
    enum { MEMBERS = 400, NAME_BYTES = 1000 };
    char name[NAME_BYTES + 1], note[4];
    memory_file old, file;
    struct archive *tar = begin_tar(&old, 1 << 20);
    for (int i = 0; i < MEMBERS; i++) {
        snprintf(name, sizeof name, "%-*d", NAME_BYTES, i);
        add_member(tar, name, 3);
    }
    CHECK_EQ(lcz_writer_record(old.writer, LCZ_RECORD_KIND_USER, "note", sizeof note), LCZ_OK);
    end_tar(&old, tar);

    memory_create(&file, 1 << 20);
    tar = archive_write_new();
    CHECK_EQ(lcz_archive_write_open_append(tar, file.context, file.writer, old.seekable),
             ARCHIVE_OK);
    add_member(tar, "new", 5);
    end_tar(&file, tar);

    lcz_members *members = NULL;
    CHECK_EQ(lcz_members_open(file.seekable, &members), LCZ_OK);
    for (int i = 0; i < MEMBERS; i++) {
        snprintf(name, sizeof name, "%-*d", NAME_BYTES, i);
        check_listed(&file, next_member(members), name, 3);
    }
    check_listed(&file, next_member(members), "new", 5);
    CHECK_EQ(next_member(members).size, 0);
    lcz_members_close(members);
    lcz_record_info info = {.struct_size = sizeof info};
    CHECK_EQ(lcz_seekable_record_count(file.seekable), 3);
    CHECK_EQ(lcz_seekable_read_record(file.seekable, 1, &info, note, sizeof note), LCZ_OK);
    CHECK_BYTES(note, "note", sizeof note);
    memory_free(&file);
    memory_free(&old);
}

static void one_member_of_400_takes_few_reads(void) {
    enum { MEMBERS = 400, SIZE = 40000 };
    memory_file file;
    char name[32];
    struct archive *tar = begin_tar(&file, 20 << 20);
    for (int i = 0; i < MEMBERS; i++) {
        snprintf(name, sizeof name, "run/%d.bin", i);
        add_member(tar, name, SIZE);
    }
    end_tar(&file, tar);
    lcz_members *members = open_members(&file);
    lcz_member member = next_member(members);
    while (strcmp(member.name, "run/234.bin") != 0)
        member = next_member(members);
    CHECK_EQ(file.reads, 4); /* both ends, the index and the table */
    check_listed(&file, member, "run/234.bin", SIZE);
    CHECK_LE(file.reads, 7);
    lcz_members_close(members);
    memory_free(&file);
}

int main(void) {
    noise = test_alloc(NOISE_BYTES);
    test_fill("random/1", 1, noise, NOISE_BYTES);
    RUN_TEST(the_table_places_every_member);
    RUN_TEST(a_large_member_is_read_without_its_neighbours);
    RUN_TEST(skipping_decodes_only_headers);
    RUN_TEST(many_members_fill_many_small_pieces);
    RUN_TEST(a_format_that_must_seek_is_read);
    RUN_TEST(damage_fails_the_read_and_is_named);
    RUN_TEST(a_failure_while_closing_reaches_finish);
    RUN_TEST(appending_keeps_the_table_and_other_records);
    RUN_TEST(other_formats_and_filters_are_refused);
    RUN_TEST(one_member_of_400_takes_few_reads);
    free(noise);
    return 0;
}
