/* Each kind of damage, at seeded places, on each kind of file. */
#include "format/footer.h"
#include "stream/amounts.h"
#include "tests/stream/recovery/oracle.h"

enum {
    FRAME_HEADER = 16,
    BOTH_HEADERS = 64,
    LONGEST_EDIT = 2 * CHUNK,
    LONGEST_CHUNK = CHUNK + BOTH_HEADERS
};

typedef enum {
    ONE_STREAM,
    CONTINUED_FRAMES,
    THREE_STREAMS,
    ONE_STREAM_TWICE,
    INNER_FIRST,
    INNER_AMID_NOISE,
    INNER_IN_ONE_CHUNK,
    MANY_INNER,
    INNER_IN_INNER,
    INNER_IN_SECOND_STREAM,
    INNER_AND_NEXT_STREAM,
    INNER_ALSO_AS_NEXT_STREAM,
    LAYOUTS
} layout;

static specimen specimens[LAYOUTS];

/* It hardly compresses again, and its chunks are shorter than those around it. */
static bytes dense_data(uint64_t seed, size_t chunks) {
    bytes data = noise(seed, chunks * CHUNK);
    for (size_t i = 3; i < data.size; i += 4)
        data.data[i] = data.data[i - 1] = data.data[i - 2] = 0;
    return data;
}

static bytes many_inner_files(void) {
    bytes data = noise(20, 100);
    for (uint64_t i = 0; i < 30; i++)
        data = joined(joined(data, inner_file(noise(21 + i, 500 + 7 * i))), noise(60 + i, 33));
    return data;
}

static void make_specimens(void) {
    const framing plain = {0}, framed = {3, 2, LCZ_RECORD_KIND_USER};
    add_stream(&specimens[ONE_STREAM], sample(1, 12 * CHUNK + 77), plain);
    add_stream(&specimens[CONTINUED_FRAMES], sample(2, 12 * CHUNK), framed);
    for (uint64_t i = 0; i < 3; i++)
        add_stream(&specimens[THREE_STREAMS], noise(3 + i, 5 * CHUNK + 9), i == 1 ? framed : plain);
    for (int i = 0; i < 2; i++)
        add_stream(&specimens[ONE_STREAM_TWICE], noise(6, 6 * CHUNK), plain);
    add_stream(&specimens[INNER_FIRST], inner_file(dense_data(7, 20)), plain);
    add_stream(&specimens[INNER_AMID_NOISE],
               joined(joined(noise(8, 5001), inner_file(dense_data(9, 14))), noise(10, 3000)),
               framed);
    add_stream(&specimens[INNER_IN_ONE_CHUNK], inner_file(dense_data(11, 3)), plain);
    add_stream(&specimens[MANY_INNER], many_inner_files(), plain);
    add_stream(&specimens[INNER_IN_INNER], inner_file(inner_file(dense_data(12, 20))), plain);
    add_stream(&specimens[INNER_IN_SECOND_STREAM], dense_data(15, 20), plain);
    add_stream(&specimens[INNER_IN_SECOND_STREAM], inner_file(dense_data(16, 20)), plain);
    for (layout i = INNER_AND_NEXT_STREAM; i < LAYOUTS; i++) {
        add_stream(&specimens[i], inner_file(dense_data(13, 20)), plain);
        add_stream(&specimens[i], dense_data(i == INNER_AND_NEXT_STREAM ? 14 : 13, 20), plain);
    }
}

static void undamaged_files_give_their_bytes(void) {
    for (unsigned i = 0; i < LAYOUTS * ROUTES; i++) {
        TEST_CASE(0, "layout %u, route %u", i / ROUTES, i % ROUTES);
        specimen victim = copy_of(&specimens[i / ROUTES]);
        check_recovery(&victim, (route)(i % ROUTES));
    }
}

typedef void (*damage_fn)(specimen *victim, test_random *random);

static void check_layouts(layout end, damage_fn damage, size_t rounds) {
    for (uint64_t seed = 0; seed < rounds; seed++)
        for (layout i = 0; i < end; i++) {
            route way = seed % 8 < ROUTES ? (route)(seed % 8) : FROM_FILE;
            TEST_CASE(seed, "layout %u, route %u", i, way);
            specimen victim = copy_of(&specimens[i]);
            damage(&victim, &(test_random){(seed * LAYOUTS + i) << 20});
            check_recovery(&victim, way);
        }
}

static void check_rounds(damage_fn damage, size_t rounds) {
    check_layouts(LAYOUTS, damage, rounds);
}

static size_t below(test_random *random, size_t bound) {
    return (size_t)test_random_below(random, bound);
}

static const known_stream *any_stream(const specimen *victim, test_random *random) {
    return &victim->streams[below(random, victim->stream_count)];
}

/* Short edits are as likely as long ones, and none takes a whole stream. */
static size_t any_size(const specimen *victim, test_random *random) {
    size_t longest = victim->chunk_count == 1 ? CHUNK / 2 : LONGEST_EDIT;
    return 1 + below(random, longest >> below(random, 10));
}

static void any_edit(specimen *victim, size_t at, size_t size, test_random *random) {
    edit(victim, (edit_kind)below(random, EDIT_KINDS), at, size, random);
}

static void damage_anywhere(specimen *victim, test_random *random) {
    any_edit(victim, below(random, victim->file.size), any_size(victim, random), random);
}

static void damage_a_chunk_header(specimen *victim, test_random *random) {
    size_t at = victim->chunks[below(random, victim->chunk_count)].start + below(random, 48);
    size_t size = any_size(victim, random), before = below(random, size);
    any_edit(victim, at > before ? at - before : 0, size, random);
}

static void damage_the_start(specimen *victim, test_random *random) {
    static const size_t sizes[] = {FRAME_HEADER, BOTH_HEADERS - FRAME_HEADER, BOTH_HEADERS};
    size_t at = below(random, 2) * FRAME_HEADER, choice = below(random, 2 * COUNT(sizes));
    at += any_stream(victim, random)->start;
    any_edit(victim, at, choice < COUNT(sizes) ? sizes[choice] : any_size(victim, random), random);
}

static void damage_the_end_of_a_stream(specimen *victim, test_random *random) {
    size_t size = any_size(victim, random);
    size_t end = any_stream(victim, random)->end;
    any_edit(victim, end - 1 - below(random, size), size, random);
}

static void cut_a_stream_short(specimen *victim, test_random *random) {
    const known_stream *stream = any_stream(victim, random);
    size_t least = stream->start + BOTH_HEADERS;
    size_t at = least + below(random, stream->end - least);
    edit(victim, CUT, at, stream->end - at, random);
}

/* It spares each stream's footer. With both its ends gone, an outer stream may be past telling from
 * an inner one. */
static void damage_many_places(specimen *victim, test_random *random) {
    const size_t spacing = 3 * CHUNK / 2, longest = 300;
    for (size_t i = victim->stream_count; i-- > 0;) {
        const known_stream *stream = &victim->streams[i];
        size_t at = stream->end - LCZ_FOOTER_BYTES;
        while (at > stream->start + longest) {
            at -= longest + below(random, lcz_at_most(at - stream->start - longest, spacing));
            any_edit(victim, at, 1 + below(random, longest), random);
        }
    }
}

static void misplace_a_chunk(specimen *victim, test_random *random) {
    size_t a = 0, b = 0;
    do {
        a = below(random, victim->chunk_count);
        b = below(random, victim->chunk_count);
    } while (victim->chunks[a].stream != victim->chunks[b].stream);
    size_t kind = below(random, 3);
    if (kind == 0 && a != b)
        swap_chunks(victim, a < b ? a : b, a < b ? b : a);
    else if (kind == 1)
        repeat_chunk(victim, a, b);
    else
        drop_chunk(victim, a);
}

/* Each then passes for data of the stream that it stands in. */
static void swap_between_streams(specimen *victim, test_random *random) {
    if (victim->stream_count == 1)
        return;
    known_chunk *a = NULL, *b = NULL;
    do {
        a = &victim->chunks[below(random, victim->chunk_count)];
        b = &victim->chunks[below(random, victim->chunk_count)];
    } while (a->stream >= b->stream || a->position == 0 || b->position == 0);
    a->touched = b->touched = true;
    swap_chunks(victim, (size_t)(a - victim->chunks), (size_t)(b - victim->chunks));
}

/* As after `split` and a `cat` in the wrong order. */
static void shuffle_parts(specimen *victim, test_random *random) {
    enum { MOST_PARTS = 10 };
    const known_stream *stream = any_stream(victim, random);
    size_t length = stream->end - stream->start;
    size_t count = 2 + below(random, lcz_at_most(length / LONGEST_CHUNK, MOST_PARTS) - 1);
    block order[MOST_PARTS + 2] = {{0, stream->start}};
    for (size_t i = 1; i <= count; i++) {
        size_t other = 1 + below(random, i);
        order[i] = order[other];
        order[other] =
            (block){stream->start + length * (i - 1) / count, stream->start + length * i / count};
    }
    order[count + 1] = (block){stream->end, victim->file.size};
    rearrange(victim, order, count + 2);
}

/* Two of one size in one stream, at least `margin` from its ends and often just so far. */
static void pick_blocks(const specimen *victim, size_t margin, test_random *random, block pair[2]) {
    const known_stream *stream = any_stream(victim, random);
    size_t first = stream->start + margin, end = stream->end - margin;
    size_t size = LONGEST_CHUNK + below(random, (end - first) / 2 - LONGEST_CHUNK);
    first += below(random, 4) ? below(random, end - first - 2 * size) : 0;
    end -= below(random, 4) ? below(random, end - first - 2 * size) : 0;
    pair[0] = (block){first, first + size};
    pair[1] = (block){end - size, end};
}

static void swap_blocks(specimen *victim, test_random *random) {
    block pair[2];
    pick_blocks(victim, 0, random, pair);
    const block order[] = {{0, pair[0].from},
                           pair[1],
                           {pair[0].to, pair[1].from},
                           pair[0],
                           {pair[1].to, victim->file.size}};
    rearrange(victim, order, COUNT(order));
}

/* As by a write that went to the wrong place. */
static void copy_a_block_over_another(specimen *victim, test_random *random) {
    block pair[2];
    pick_blocks(victim, LONGEST_CHUNK, random, pair);
    size_t lost = below(random, 2);
    const block order[] = {{0, pair[lost].from}, pair[!lost], {pair[lost].to, victim->file.size}};
    rearrange(victim, order, COUNT(order));
}

/* As by a download that resumed too early. */
static void repeat_a_block(specimen *victim, test_random *random) {
    block pair[2];
    pick_blocks(victim, LONGEST_CHUNK, random, pair);
    const block order[] = {{0, pair[0].to}, {pair[0].from, victim->file.size}};
    rearrange(victim, order, COUNT(order));
}

static void an_edit_anywhere_loses_only_what_it_touches(void) {
    check_rounds(damage_anywhere, 40);
}

static void a_chunk_header_may_be_gone(void) {
    check_rounds(damage_a_chunk_header, 40);
}

static void the_start_may_be_gone(void) {
    check_rounds(damage_the_start, 60);
}

static void an_index_and_footer_may_be_gone(void) {
    check_rounds(damage_the_end_of_a_stream, 40);
}

static void any_stream_may_be_cut_short(void) {
    check_rounds(cut_a_stream_short, 40);
}

static void many_places_may_be_damaged(void) {
    check_rounds(damage_many_places, 40);
}

static void chunks_may_be_swapped_repeated_and_dropped(void) {
    check_rounds(misplace_a_chunk, 40);
}

static void a_chunk_in_another_stream_disturbs_no_other(void) {
    check_rounds(swap_between_streams, 10);
}

/* The layouts with inner files are so short that these would break most of their outer chunks. */
static void blocks_may_change_places(void) {
    check_layouts(INNER_FIRST, swap_blocks, 40);
    check_layouts(INNER_FIRST, shuffle_parts, 40);
}

static void a_block_may_stand_twice(void) {
    check_layouts(INNER_FIRST, copy_a_block_over_another, 40);
    check_layouts(INNER_FIRST, repeat_a_block, 40);
}

void run_random_damage_tests(void) {
    make_specimens();
    RUN_TEST(undamaged_files_give_their_bytes);
    RUN_TEST(an_edit_anywhere_loses_only_what_it_touches);
    RUN_TEST(a_chunk_header_may_be_gone);
    RUN_TEST(the_start_may_be_gone);
    RUN_TEST(an_index_and_footer_may_be_gone);
    RUN_TEST(any_stream_may_be_cut_short);
    RUN_TEST(many_places_may_be_damaged);
    RUN_TEST(chunks_may_be_swapped_repeated_and_dropped);
    RUN_TEST(blocks_may_change_places);
    RUN_TEST(a_block_may_stand_twice);
    RUN_TEST(a_chunk_in_another_stream_disturbs_no_other);
    for (layout i = 0; i < LAYOUTS; i++)
        free_specimen(&specimens[i]);
}
