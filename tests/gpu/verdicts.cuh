/* Gives loose chunks, sound and damaged, to the entry points of both engines. */
#ifndef LCZ_TESTS_GPU_VERDICTS_CUH
#define LCZ_TESTS_GPU_VERDICTS_CUH

#include "codec/cpu.h"
#include "codec/gpu.h"
#include "format/bytes.h"
#include "tests/gpu/streams.cuh"

#include <xxhash.h>

#define CHECK_GPU(call) CHECK_EQ((call).code, LCZ_GPU_OK)

static lcz_cpu *cpu;
static lcz_gpu *gpu;
static lcz_gpu_slot *slot;

static inline void open_both_engines() {
    cpu = lcz_cpu_create(lcz_isa_best());
    CHECK(cpu != nullptr);
    CHECK_GPU(lcz_gpu_open(0, &gpu));
    CHECK_GPU(lcz_gpu_slot_create(gpu, &slot));
}

static inline void close_both_engines() {
    lcz_gpu_slot_destroy(slot);
    lcz_gpu_close(gpu);
    lcz_cpu_destroy(cpu);
}

/* Chunks to decode, each with its own payload and its own room in the output. */
struct DecodeBatch {
    std::vector<lcz_gpu_chunk> chunks;
    Bytes payloads;
    size_t raw_size = 0;

    void add(const lcz_chunk &chunk, const Bytes &payload) {
        chunks.push_back({chunk, payloads.size(), raw_size, LCZ_VERDICT_NO_MEMORY});
        payloads.insert(payloads.end(), payload.begin(), payload.end());
        raw_size += chunk.raw_size;
    }
    /* A sound chunk, after a copy of it that claims other bytes. */
    void add_sound(const lcz_chunk &chunk, const Bytes &payload) {
        lcz_chunk other = chunk;
        other.raw_hash ^= 1;
        add(other, payload);
        add(chunk, payload);
    }
    /* Pads the payload and gives it matching checks, as a crafted file would. What the CPU still
     * decodes is then a sound chunk that no encoder would write. */
    void add_resealed(lcz_chunk chunk, Bytes payload) {
        payload.resize(chunk.stored_size);
        payload.resize(lcz_padded_size(chunk.stored_size));
        chunk.payload_check = 0;
        for (uint32_t at = 0; at < payload.size(); at += 4)
            chunk.payload_check += lcz_payload_term(at / 4, lcz_get_le32(&payload[at]));
        Bytes raw(chunk.raw_size);
        if (lcz_cpu_decode_chunk(cpu, &chunk, payload.data(), raw.data()) == LCZ_VERDICT_CHECKSUM)
            chunk.raw_hash = XXH3_64bits(raw.data(), raw.size());
        add(chunk, payload);
    }
};

static inline Bytes encode_on_cpu(const lcz_codec_options &options, const Bytes &raw,
                                  lcz_chunk *chunk) {
    Bytes record(lcz_records_bound(raw.size(), options.chunk_size));
    record.resize(
        lcz_cpu_encode_span(cpu, &options, raw.data(), (uint32_t)raw.size(), record.data(), chunk));
    return {record.begin() + LCZ_CHUNK_HEADER_BYTES, record.end()};
}

static inline void check_verdicts(DecodeBatch *batch) {
    Bytes raw(batch->raw_size);
    lcz_gpu_report report;
    CHECK_GPU(lcz_gpu_decode(slot, batch->payloads.data(), batch->payloads.size(),
                             batch->chunks.data(), batch->chunks.size(), raw.data(), raw.size()));
    CHECK_GPU(lcz_gpu_wait(slot, &report));
    for (const lcz_gpu_chunk &each : batch->chunks) {
        Bytes expected(each.chunk.raw_size);
        CHECK_EQ(each.verdict, lcz_cpu_decode_chunk(cpu, &each.chunk,
                                                    batch->payloads.data() + each.payload_offset,
                                                    expected.data()));
        if (each.verdict == LCZ_VERDICT_GOOD)
            CHECK_BYTES(&raw[each.raw_offset], expected.data(), expected.size());
    }
}

/* A payload's parameters come first, so most changes aim at its start. */
static inline void add_damaged(DecodeBatch *batch, lcz_chunk chunk, Bytes payload,
                               test_random *random) {
    uint32_t kind = (uint32_t)test_random_below(random, 8);
    if (kind == 0 || chunk.stored_size == 0) {
        chunk.stored_size = (uint32_t)test_random_below(random, chunk.raw_size + 1);
    } else if (kind == 1) {
        chunk.raw_size = chunk.stored_size + (uint32_t)test_random_below(random, chunk.raw_size);
    } else {
        uint32_t reach = chunk.stored_size >> (kind - 2) * 2;
        size_t at = test_random_below(random, reach > 32 ? reach : 32) % chunk.stored_size;
        uint64_t change = test_random_next(random);
        payload[at] ^= (uint8_t)(change % 2 != 0 ? 1U << change / 2 % 8 : change >> 8);
    }
    batch->add_resealed(chunk, payload);
}

#endif
