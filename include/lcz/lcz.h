/* lcz: lossless compression of numeric data, with the same bytes on the GPU and the CPU.
 *
 * Data is cut into chunks, each compressed and checked alone. A stream is all that one call or
 * writer wrote, in frames that each index their chunks. A file is one stream, or several joined.
 *
 * The library never prints, exits or keeps global state, and touches a GPU only when asked.
 * A handle serves one thread at a time, except lcz_seekable, which serves any number. */
#ifndef LCZ_LCZ_H
#define LCZ_LCZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define LCZ_VERSION_MAJOR 1
#define LCZ_VERSION_MINOR 1
#define LCZ_VERSION_PATCH 0
#define LCZ_VERSION_STRING "1.1.0"

#if defined(__GNUC__)
#define LCZ_API __attribute__((visibility("default")))
#else
#define LCZ_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Statuses. The values never change; new ones may be added. ---- */

typedef enum {
    LCZ_OK = 0,
    LCZ_ERROR_NOT_LCZ = 1,     /* the input is in another format */
    LCZ_ERROR_CORRUPT = 2,     /* the input is damaged */
    LCZ_ERROR_TRUNCATED = 3,   /* the input ends too early */
    LCZ_ERROR_UNSUPPORTED = 4, /* valid, but it needs a newer library or another build */
    LCZ_ERROR_ARGUMENT = 5,    /* a bad argument, or a call at the wrong time */
    LCZ_ERROR_MEMORY = 6,
    LCZ_ERROR_READ = 7,
    LCZ_ERROR_WRITE = 8,
    LCZ_ERROR_OUTPUT_FULL = 9, /* the output passes the buffer or LCZ_PARAM_MAX_OUTPUT */
    LCZ_ERROR_NO_GPU = 10,     /* a GPU was demanded and none can be used */
    LCZ_ERROR_GPU = 11,        /* the GPU failed at its work */
    LCZ_ERROR_HOST_ONLY = 12,  /* a device call met a chunk that only the host decodes */
    LCZ_ERROR_CANCELLED = 13,  /* a callback asked to stop */
    LCZ_ERROR_VERIFY = 14,     /* LCZ_PARAM_VERIFY: a chunk did not decode to its input */
    LCZ_ERROR_NOT_SEEKABLE = 15,
    LCZ_ERROR_NO_BASE = 16,   /* the input was compressed with a base, and none is given */
    LCZ_ERROR_WRONG_BASE = 17 /* it was compressed with another, or the base cannot serve */
} lcz_status;

/* Both return static text. */
LCZ_API const char *lcz_strerror(lcz_status status);
LCZ_API const char *lcz_version(void);

/* ---- Buffers ---- */

/* Holds parameters, working memory, threads and the last failure. Reuse one to pay for them once.
 * Between calls it may be carried over a fork. If it has used a GPU, the child finds none. */
typedef struct lcz_context lcz_context;

/* Compresses `src` as one stream. `context` may be NULL for the defaults. The buffers must not
 * overlap, and all of `dst` may be used as scratch space. */
LCZ_API lcz_status lcz_compress(lcz_context *context, const void *src, size_t src_size, void *dst,
                                size_t dst_capacity, size_t *dst_size);

/* Decompresses one or more concatenated streams. After a failure only the first *dst_size bytes
 * of `dst` are good. */
LCZ_API lcz_status lcz_decompress(lcz_context *context, const void *src, size_t src_size, void *dst,
                                  size_t dst_capacity, size_t *dst_size);

/* A capacity with which lcz_compress cannot run out of room, or 0 if none fits a size_t. */
LCZ_API size_t lcz_compress_bound(const lcz_context *context, size_t src_size);

/* Adds up the sizes in the footers, decoding nothing. A sum above 16 times `src_size` is confirmed
 * against every chunk header. Cap it before allocating for a stranger. */
LCZ_API lcz_status lcz_decompressed_size(lcz_context *context, const void *src, size_t src_size,
                                         uint64_t *size);

/* ---- Contexts ---- */

LCZ_API lcz_status lcz_context_create(lcz_context **context);
LCZ_API void lcz_context_destroy(lcz_context *context); /* as with every handle, NULL is ignored */

/* The cause and place of the last call's failure, or "". Valid until the next call. */
LCZ_API const char *lcz_message(const lcz_context *context);

typedef enum {
    /* These decide the compressed bytes. */
    LCZ_PARAM_LEVEL = 1,         /* 1 (fastest) to 9 (smallest); default 5 */
    LCZ_PARAM_CHUNK_SIZE = 2,    /* a power of two from 4 KiB to 2 MiB; 0 (default): by level */
    LCZ_PARAM_TYPE_WIDTH = 3,    /* hint: bytes in an element, 1, 2, 4 or 8; 0 (default): detect */
    LCZ_PARAM_BIG_ENDIAN = 4,    /* hint: 1 if elements of that width are big-endian */
    LCZ_PARAM_ROW = 5,           /* hint: elements in a row; 0 (default): detect, from level 4 */
    LCZ_PARAM_GPU_DECODABLE = 6, /* 1: no zstd chunks, which a GPU cannot decode; default 0 */
    LCZ_PARAM_BASE_OFFSET = 7, /* hint: where the first byte stands in the base; may be negative */
    /* These do not. */
    LCZ_PARAM_THREADS = 32,    /* at most so many, up to 1024; 0 (default): as many as fit */
    LCZ_PARAM_DEVICE = 33,     /* an lcz_device; default LCZ_DEVICE_CPU */
    LCZ_PARAM_GPU_INDEX = 34,  /* the CUDA device number; default 0 */
    LCZ_PARAM_MEMORY = 35,     /* bytes of buffers to keep within; 0 (default): by threads */
    LCZ_PARAM_VERIFY = 36,     /* 1: decode each chunk before it is written */
    LCZ_PARAM_MAX_OUTPUT = 37, /* the most bytes to decompress; default INT64_MAX */
    /* These act on the calls that take two descriptors. */
    LCZ_PARAM_SPARSE = 64,       /* 1: restore zeros as holes when extending a regular file */
    LCZ_PARAM_PASS_THROUGH = 65, /* 1: copy input that is not lcz, rather than fail */
    LCZ_PARAM_FLUSH_MS = 66      /* flush input that has waited this long; 0 (default): never */
} lcz_param;

typedef enum {
    LCZ_DEVICE_CPU = 0,
    LCZ_DEVICE_GPU = 1, /* fails where no GPU can be used */
    LCZ_DEVICE_AUTO = 2 /* starts on the CPU, adds the GPU when that pays, survives its failure */
} lcz_device;

/* Parameters last until they are set again. They cannot change under an open writer or reader,
 * except that a writer takes new hints: they hold from its next byte, which then starts a chunk. */
LCZ_API lcz_status lcz_set(lcz_context *context, lcz_param param, int64_t value);
LCZ_API lcz_status lcz_get(const lcz_context *context, lcz_param param, int64_t *value);

/* Sets the type hints from "auto", "u8", "i16", "i24", "f32", "bf16", "f64be", "u32le" and the
 * like, or from the fields of a packed record, up to 128 in all: "f32x3,u8x2,i16be". Give strings
 * and padding as bytes. Setting LCZ_PARAM_TYPE_WIDTH replaces a record. */
LCZ_API lcz_status lcz_set_type(lcz_context *context, const char *name);

/* Hints at an array's shape, in elements or records, with the fastest dimension last. A `rank` of 0
 * withdraws the hint. This and LCZ_PARAM_ROW replace each other. */
LCZ_API lcz_status lcz_set_shape(lcz_context *context, const uint64_t *dimensions, size_t rank);

/* Sets the device from "auto", "cpu", "gpu" or "gpu:N". */
LCZ_API lcz_status lcz_set_device(lcz_context *context, const char *name);

/* Figures of the running or last operation. */
typedef enum {
    LCZ_STAT_ORIGINAL_BYTES = 1,
    LCZ_STAT_COMPRESSED_BYTES = 2,
    LCZ_STAT_GPU_BYTES = 3, /* the original bytes that a GPU coded */
    LCZ_STAT_CHUNKS = 4,
    LCZ_STAT_FRAMES = 5,
    LCZ_STAT_ERRNO = 6, /* behind LCZ_ERROR_READ or LCZ_ERROR_WRITE, or 0 */
    /* After decoding gave LCZ_ERROR_CORRUPT: how many zeros follow the last stream, if they are the
     * only fault, or else 0. They may be padding, or what a crash left of an append. */
    LCZ_STAT_TRAILING_ZEROS = 7
} lcz_stat;

/* Returns 0 for a figure that this version does not know. */
LCZ_API uint64_t lcz_get_stat(const lcz_context *context, lcz_stat stat);

/* The device of the running or last operation and, where that is not the GPU, why:
 * "gpu:0 (NVIDIA H100)", "cpu (too little work to start a GPU)". Valid until the next call. */
LCZ_API const char *lcz_device_report(const lcz_context *context);

/* Handlers run on the calling thread. Pass NULL to remove one. Those that return an int stop the
 * operation with LCZ_ERROR_CANCELLED by returning nonzero. */

/* Runs as output is delivered, and when a signal interrupts a wait for a descriptor. It may call
 * lcz_get_stat and lcz_device_report. */
typedef int (*lcz_progress_fn)(void *user, const lcz_context *context);
LCZ_API void lcz_on_progress(lcz_context *context, lcz_progress_fn handler, void *user);

/* Gets each skippable record that decompression meets, after the `offset` bytes before it. */
typedef int (*lcz_record_fn)(void *user, uint32_t kind, uint64_t offset, const void *data,
                             size_t size);
LCZ_API void lcz_on_record(lcz_context *context, lcz_record_fn handler, void *user);

/* The CUDA event times of one batch, in milliseconds from the start of the GPU engine. */
typedef struct {
    uint64_t original_bytes;
    double upload_start, upload_end, kernels_end, download_start, download_end;
} lcz_batch_times;
typedef void (*lcz_batch_fn)(void *user, const lcz_batch_times *times);
LCZ_API void lcz_on_gpu_batch(lcz_context *context, lcz_batch_fn handler, void *user);

/* ---- A base ---- */

/* Earlier data, such as the last checkpoint. Compression stores a chunk as its differences to the
 * base where that is smaller, and whatever decodes such a chunk then needs the same base. It is
 * plain bytes, or an lcz file that has no base itself and stands for its original bytes. Any number
 * of contexts and threads may share one. */
typedef struct lcz_base lcz_base;

/* `context` may be NULL, and gets any failure. Memory is borrowed until the base is closed, and
 * must not change meanwhile, so no output may overlap it. */
LCZ_API lcz_status lcz_base_open(lcz_context *context, const char *path, lcz_base **base);
LCZ_API lcz_status lcz_base_open_memory(lcz_context *context, const void *data, size_t size,
                                        lcz_base **base);
LCZ_API void lcz_base_close(lcz_base *base);

/* Gives the base, or with NULL none, to all that compresses, decodes or opens through the context.
 * It must stay open as long as those do, a seekable reader included. */
LCZ_API lcz_status lcz_set_base(lcz_context *context, lcz_base *base);

/* ---- Descriptors: the fastest way through files and pipes ---- */

/* Both read `in` from its position to its end, write at the position of `out`, and close neither.
 * An `out` of -1 discards the output, which tests the input. A closed pipe raises SIGPIPE on the
 * calling thread, as write(2) does. After a failure `out` holds only good bytes. */
LCZ_API lcz_status lcz_compress_fd(lcz_context *context, int in, int out);
LCZ_API lcz_status lcz_decompress_fd(lcz_context *context, int in, int out);

/* ---- Damaged input ---- */

/* Later versions may add kinds. */
typedef enum {
    LCZ_LOSS_ZEROED = 1,  /* the range is lost, and zeros stand in for it */
    LCZ_LOSS_UNKNOWN = 2, /* any amount may be missing here, so later offsets are uncertain */
    LCZ_LOSS_DOUBTFUL = 3 /* the range's chunks pass their checksums, but not its stream's footer */
} lcz_loss;

/* Gets each loss, in recovered bytes; `size` is 0 for LCZ_LOSS_UNKNOWN. Nonzero cancels. */
typedef int (*lcz_loss_fn)(void *user, lcz_loss kind, uint64_t offset, uint64_t size);

/* As lcz_decompress_fd, but goes on past damage: every intact chunk comes out at its own offset,
 * with zeros in the gaps. LCZ_OK means that there was no damage. LCZ_ERROR_CORRUPT means that there
 * was, and that the output is complete but for the losses that `handler` got, which may be none.
 * After any other status the output is incomplete. `handler` may be NULL. A gap's size comes from
 * the input, so set LCZ_PARAM_MAX_OUTPUT for a stranger's. A chunk that the base does not fit is a
 * loss too, unless no chunk is good, which gives LCZ_ERROR_WRONG_BASE. */
LCZ_API lcz_status lcz_recover_fd(lcz_context *context, int in, int out, lcz_loss_fn handler,
                                  void *user);

/* The same, but writes a valid, seekable lcz file of those bytes. It copies the intact chunks and
 * skippable records, and codes nothing again. It stops at a chunk that the base does not fit. */
LCZ_API lcz_status lcz_repair_fd(lcz_context *context, int in, int out, lcz_loss_fn handler,
                                 void *user);

/* ---- Streams ---- */

/* A writer or reader borrows its context until it is closed, and reports through it. After a
 * failure other than LCZ_ERROR_ARGUMENT every call on it gives the same status. A forked child may
 * close one that was open at the fork. Other calls give it LCZ_ERROR_ARGUMENT if threads were at
 * work then, which they never are right after lcz_writer_flush. */

/* Callbacks run on the calling thread, and return 0 or an errno value. A write takes all of its
 * bytes. A read waits for at least one byte, and sets *got to 0 only at the end. */
typedef int (*lcz_write_fn)(void *user, const void *data, size_t size);
typedef int (*lcz_read_fn)(void *user, void *data, size_t capacity, size_t *got);

typedef struct lcz_writer lcz_writer;

LCZ_API lcz_status lcz_writer_open(lcz_context *context, lcz_write_fn sink, void *user,
                                   lcz_writer **writer);
LCZ_API lcz_status lcz_writer_open_fd(lcz_context *context, int fd, lcz_writer **writer);

/* How the input is split among calls does not change the output. */
LCZ_API lcz_status lcz_writer_write(lcz_writer *writer, const void *data, size_t size);

/* Makes the next byte the first of a chunk. */
LCZ_API lcz_status lcz_writer_cut(lcz_writer *writer);

/* Cuts, and hands the sink all that a reader needs to restore what was written so far. */
LCZ_API lcz_status lcz_writer_flush(lcz_writer *writer);

/* Kinds below LCZ_RECORD_KIND_USER are the format's own. */
enum { LCZ_RECORD_MAX_SIZE = 1 << 20, LCZ_RECORD_KIND_MEMBERS = 1, LCZ_RECORD_KIND_USER = 1 << 16 };

/* lcz_repair_fd marks each loss in a tar with such a record. Its 8 bytes count, little-endian, the
 * zeros after it that stand in for lost bytes. A count of 0 says that any amount may be missing. */
enum { LCZ_RECORD_KIND_LOSS = 2 };

/* Cuts, and adds a skippable record: metadata that is no part of the original bytes. */
LCZ_API lcz_status lcz_writer_record(lcz_writer *writer, uint32_t kind, const void *data,
                                     size_t size);

/* Ends the stream. Without it the output reads as truncated. */
LCZ_API lcz_status lcz_writer_finish(lcz_writer *writer);
LCZ_API void lcz_writer_close(lcz_writer *writer);

typedef struct lcz_reader lcz_reader;

LCZ_API lcz_status lcz_reader_open(lcz_context *context, lcz_read_fn source, void *user,
                                   lcz_reader **reader);
LCZ_API lcz_status lcz_reader_open_fd(lcz_context *context, int fd, lcz_reader **reader);

/* Like read(2): it may give fewer bytes than asked for, and gives 0 only at the checked end of the
 * input. It never waits for input while it holds bytes that it could give. */
LCZ_API lcz_status lcz_reader_read(lcz_reader *reader, void *data, size_t capacity, size_t *got);
LCZ_API void lcz_reader_close(lcz_reader *reader);

/* ---- Random access ---- */

/* Reads any range of one or more concatenated streams, decoding only the chunks that it touches.
 * Opening takes the base and two parameters from `context`, which may be NULL, and leaves its
 * failure there: LCZ_PARAM_MEMORY bounds the chunk cache (default 32 MiB), and LCZ_PARAM_THREADS
 * the threads that read ahead of sequential reads (1: no read-ahead). */
typedef struct lcz_seekable lcz_seekable;

/* Fills all `size` bytes, and returns 0 or an errno value. Any thread may call it at any time.
 * Each call is taken to be costly, so neighbouring chunks are asked for together. */
typedef int (*lcz_pread_fn)(void *user, void *data, size_t size, uint64_t offset);

LCZ_API lcz_status lcz_seekable_open(lcz_context *context, const char *path,
                                     lcz_seekable **seekable);

/* These borrow their source until the handle is closed. A descriptor's position is left alone. */
LCZ_API lcz_status lcz_seekable_open_fd(lcz_context *context, int fd, lcz_seekable **seekable);
LCZ_API lcz_status lcz_seekable_open_memory(lcz_context *context, const void *data, size_t size,
                                            lcz_seekable **seekable);
LCZ_API lcz_status lcz_seekable_open_callback(lcz_context *context, lcz_pread_fn source, void *user,
                                              uint64_t size, lcz_seekable **seekable);
LCZ_API void lcz_seekable_close(lcz_seekable *seekable);

/* *got is below `size` only at the end of the data or after a failure; that many bytes are good. */
LCZ_API lcz_status lcz_seekable_pread(lcz_seekable *seekable, void *data, size_t size,
                                      uint64_t offset, size_t *got);

/* Writes a range of the original bytes, as lcz_writer_write would. Each chunk that lies wholly in
 * it is checked and then copied, not coded again, if the writer's parameters allow such a chunk. A
 * failure to read fails the writer. */
LCZ_API lcz_status lcz_writer_copy(lcz_writer *writer, lcz_seekable *seekable, uint64_t offset,
                                   uint64_t size);

/* Copies the cause and place of the latest failure on any thread into `text`, and returns it. */
LCZ_API const char *lcz_seekable_message(lcz_seekable *seekable, char *text, size_t capacity);

/* A read-only view for fread and fseek. Close it with fclose before closing the handle. */
LCZ_API lcz_status lcz_seekable_file(lcz_seekable *seekable, FILE **file);

LCZ_API uint64_t lcz_seekable_size(const lcz_seekable *seekable);
LCZ_API uint64_t lcz_seekable_compressed_size(const lcz_seekable *seekable);
LCZ_API uint64_t lcz_seekable_frame_count(const lcz_seekable *seekable);
LCZ_API uint64_t lcz_seekable_chunk_count(const lcz_seekable *seekable);
LCZ_API uint64_t lcz_seekable_record_count(const lcz_seekable *seekable);
LCZ_API uint64_t lcz_seekable_chunks_decoded(const lcz_seekable *seekable); /* since opening */

enum { LCZ_CHUNK_MAX_SIZE = 2 << 20 };

/* Set struct_size to the size of the struct before the call, so that it can grow. */
typedef struct {
    size_t struct_size;
    uint64_t offset;            /* in the original bytes */
    uint64_t compressed_offset; /* of its header in the file */
    uint64_t checksum;          /* XXH3-64 of its original bytes */
    uint32_t size;
    uint32_t compressed_size; /* with its header and padding */
    uint32_t pipeline;        /* the format's number for the way it is coded */
} lcz_chunk_info;

LCZ_API lcz_status lcz_seekable_chunk_info(lcz_seekable *seekable, uint64_t chunk,
                                           lcz_chunk_info *info);

/* Says in words how a chunk was coded; at levels 1 to 5, its first 32 KiB. The text is cut to
 * fit. */
LCZ_API lcz_status lcz_seekable_describe_chunk(lcz_seekable *seekable, uint64_t chunk, char *text,
                                               size_t capacity);

/* Sets *size to the chunk's size, also when that passes `capacity` (LCZ_ERROR_OUTPUT_FULL). */
LCZ_API lcz_status lcz_seekable_read_chunk(lcz_seekable *seekable, uint64_t chunk, void *data,
                                           size_t capacity, size_t *size);

typedef struct {
    size_t struct_size;
    uint64_t offset;        /* original bytes before the record */
    uint64_t stream_offset; /* original bytes before its stream, where streams are concatenated */
    uint32_t kind;
    uint32_t size;
} lcz_record_info;

/* Reads skippable record number `record`, in file order. With `data` NULL it only fills `info`. */
LCZ_API lcz_status lcz_seekable_read_record(lcz_seekable *seekable, uint64_t record,
                                            lcz_record_info *info, void *data, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
