/* Runs blocks. A warp keeps the processor until all its lanes wait for the block, and a lane until
 * it waits for others, so a thread runs as far ahead as a missing barrier lets it. */
#include "tests/simt/fiber.h"
#include "tests/simt/threads.h"

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

__thread simt::Index blockDim, gridDim;

namespace simt {

__thread Place place;

namespace {

constexpr unsigned MAX_THREADS = 1024;

struct Thread {
    Fiber fiber;
    Collective collective;
    unsigned source;
    uint64_t mask, value, result;
};

/* One bit per lane. A live lane in none of the other sets is running, or waits for the block. */
struct Warp {
    uint64_t live, ready, meeting, napping;
};

unsigned lowest(uint64_t bits) {
    return static_cast<unsigned>(__builtin_ctzll(bits));
}

uint64_t bit(unsigned index) {
    return uint64_t{1} << index;
}

uint64_t combine(Collective collective, uint64_t a, uint64_t b) {
    switch (collective) {
    case Collective::add:
        return a + b;
    case Collective::bit_and:
        return a & b;
    case Collective::bit_xor:
        return a ^ b;
    case Collective::min:
        return std::min(a, b);
    case Collective::max:
        return std::max(a, b);
    default:
        return a | b;
    }
}

/* Gives each lane in `present` its result. */
void resolve(Collective collective, Thread *lanes, uint64_t present) {
    uint64_t total = lanes[lowest(present)].value;
    if (collective != Collective::shuffle)
        for (uint64_t rest = present & (present - 1); rest != 0; rest &= rest - 1)
            total = combine(collective, total, lanes[lowest(rest)].value);
    for (uint64_t rest = present; rest != 0; rest &= rest - 1) {
        Thread &lane = lanes[lowest(rest)];
        if (lane.collective != collective)
            fail("lanes meet at different collectives");
        lane.result = total;
        if (collective == Collective::shuffle) {
            if ((present & bit(lane.source)) == 0)
                fail("a shuffle reads a lane that takes no part");
            lane.result = lanes[lane.source].value;
        } else if (collective == Collective::match) {
            lane.result = 0;
            for (uint64_t others = present; others != 0; others &= others - 1)
                if (lanes[lowest(others)].value == lane.value)
                    lane.result |= bit(lowest(others));
        }
    }
}

class Multiprocessor {
  public:
    void run_block(const std::function<void()> &kernel);
    uint64_t meet_lanes(Collective collective, uint64_t mask, uint64_t value, unsigned source);
    unsigned meet_block(bool vote, int line);
    void nap();

  private:
    static void thread_main();
    unsigned pick(uint64_t candidates);
    bool choose_next();
    void wake_nappers();
    void release_block();
    void suspend(bool last = false);
    Thread &running() {
        return threads_[place.thread.x];
    }

    Fiber host_;
    Thread threads_[MAX_THREADS];
    Warp warps_[MAX_THREADS / 32];
    const std::function<void()> *kernel_;
    Order order_;
    uint64_t random_;
    unsigned warp_size_, warp_count_, warp_, lane_;
    unsigned live_, arrived_, votes_, tally_;
    int barrier_line_;
};

__thread Multiprocessor *current;

unsigned Multiprocessor::pick(uint64_t candidates) {
    if (order_ == Order::forward)
        return lowest(candidates);
    if (order_ == Order::reversed)
        return 63 - static_cast<unsigned>(__builtin_clzll(candidates));
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    uint64_t above = candidates & (~uint64_t{0} << (random_ >> 33) % warp_size_);
    return lowest(above != 0 ? above : candidates);
}

void Multiprocessor::wake_nappers() {
    uint64_t any = 0;
    for (unsigned i = 0; i < warp_count_; i++) {
        any |= warps_[i].ready = warps_[i].napping;
        warps_[i].napping = 0;
    }
    if (any == 0)
        fail("deadlock: every thread waits, at different barriers or collectives");
    std::this_thread::yield();
}

bool Multiprocessor::choose_next() {
    while (warps_[warp_].ready == 0) {
        uint64_t candidates = 0;
        for (unsigned i = 0; i < warp_count_; i++)
            candidates |= warps_[i].ready != 0 ? bit(i) : 0;
        if (candidates != 0)
            warp_ = pick(candidates);
        else if (live_ == 0)
            return false;
        else
            wake_nappers();
    }
    lane_ = pick(warps_[warp_].ready);
    warps_[warp_].ready &= ~bit(lane_);
    place.thread.x = warp_ * warp_size_ + lane_;
    return true;
}

void Multiprocessor::suspend(bool last) {
    Fiber &self = running().fiber;
    Fiber &next = choose_next() ? running().fiber : host_;
    if (&next != &self)
        self.switch_to(next, last);
}

void Multiprocessor::release_block() {
    for (unsigned i = 0; i < warp_count_; i++)
        warps_[i].ready = warps_[i].live;
    tally_ = votes_;
    arrived_ = votes_ = 0;
    warp_ = pick(bit(warp_count_) - 1);
}

unsigned Multiprocessor::meet_block(bool vote, int line) {
    if (arrived_ > 0 && line != barrier_line_)
        fail("threads meet at different barriers");
    barrier_line_ = line;
    votes_ += vote ? 1 : 0;
    if (++arrived_ == live_)
        release_block();
    suspend();
    return tally_;
}

uint64_t Multiprocessor::meet_lanes(Collective collective, uint64_t mask, uint64_t value,
                                    unsigned source) {
    Thread &self = running();
    Warp &warp = warps_[warp_];
    if ((mask & bit(lane_)) == 0)
        fail("a lane is missing from its own mask");
    self.collective = collective;
    self.mask = mask;
    self.value = collective == Collective::ballot ? value << lane_ : value;
    self.source = source;
    warp.meeting |= bit(lane_);
    bool complete = (warp.meeting & mask) == mask;
    Thread *lanes = &self - lane_;
    for (uint64_t rest = mask; complete && rest != 0; rest &= rest - 1)
        complete = lanes[lowest(rest)].mask == mask;
    if (complete) {
        resolve(collective, lanes, mask);
        warp.meeting &= ~mask;
        warp.ready |= mask;
    }
    suspend();
    return self.result;
}

void Multiprocessor::nap() {
    warps_[warp_].napping |= bit(lane_);
    suspend();
}

void Multiprocessor::thread_main() {
    Multiprocessor &self = *current;
    (*self.kernel_)();
    self.warps_[self.warp_].live &= ~bit(self.lane_);
    /* As on a GPU, a barrier does not wait for threads that have ended. */
    if (--self.live_ == self.arrived_ && self.live_ > 0)
        self.release_block();
    self.suspend(true);
}

void Multiprocessor::run_block(const std::function<void()> &kernel) {
    current = this;
    kernel_ = &kernel;
    order_ = settings().order;
    random_ = settings().seed + place.block.x;
    warp_size_ = settings().warp_size;
    live_ = blockDim.x;
    warp_count_ = (live_ + warp_size_ - 1) / warp_size_;
    std::fill_n(warps_, warp_count_, Warp{});
    for (unsigned i = 0; i < live_; i++) {
        threads_[i].fiber.start(thread_main);
        warps_[i / warp_size_].live |= bit(i % warp_size_);
    }
    release_block();
    choose_next();
    host_.switch_to(running().fiber);
}

Settings settings_from_environment() {
    auto number = [](const char *name, size_t otherwise) {
        const char *text = std::getenv(name);
        return text != nullptr ? std::strtoul(text, nullptr, 10) : otherwise;
    };
    Settings result;
    result.warp_size = number("SIMT_WARP_SIZE", 32) == 64 ? 64 : 32;
    result.multiprocessors =
        static_cast<unsigned>(number("SIMT_MULTIPROCESSORS", result.multiprocessors));
    result.shared_bytes = number("SIMT_SHARED_BYTES", result.shared_bytes);
    result.refuse_pinning = number("SIMT_REFUSE_PINNING", 0) != 0;
    result.failing_call = static_cast<long>(number("SIMT_FAILING_CALL", 0));
    result.seed = number("SIMT_ORDER", 0);
    const char *order = std::getenv("SIMT_ORDER");
    if (order != nullptr && std::strcmp(order, "forward") != 0)
        result.order = std::strcmp(order, "reversed") == 0 ? Order::reversed : Order::seeded;
    return result;
}

} // namespace

Settings &settings() {
    static Settings instance = settings_from_environment();
    return instance;
}

void launch(unsigned blocks, unsigned threads, size_t shared_bytes,
            const std::function<void()> &kernel) {
    static std::mutex one_launch;
    static std::vector<std::unique_ptr<Multiprocessor>> device;
    std::lock_guard<std::mutex> lock(one_launch);
    std::atomic<unsigned> next_block{0};
    auto run_blocks = [&](Multiprocessor *multiprocessor) {
        void *shared = nullptr;
        if (posix_memalign(&shared, 1024, shared_bytes) != 0)
            fail("no memory for a block");
        place = {{}, {}, static_cast<int>(settings().warp_size), static_cast<uint8_t *>(shared)};
        blockDim = {threads, 1, 1};
        gridDim = {blocks, 1, 1};
        while ((place.block.x = next_block++) < blocks) {
            std::memset(shared, 0xCD, shared_bytes);
            multiprocessor->run_block(kernel);
        }
        std::free(shared);
    };
    unsigned used = std::max(1U, std::min(blocks, settings().multiprocessors));
    while (device.size() < used)
        device.push_back(std::make_unique<Multiprocessor>());
    std::vector<std::thread> others;
    for (unsigned i = 1; i < used; i++)
        others.emplace_back(run_blocks, device[i].get());
    run_blocks(device[0].get());
    for (std::thread &other : others)
        other.join();
}

uint64_t meet_lanes(Collective collective, uint64_t mask, uint64_t value, unsigned source) {
    return current->meet_lanes(collective, mask, value, source);
}

unsigned meet_block(bool vote, int line) {
    return current->meet_block(vote, line);
}

void nap() {
    current->nap();
}

void fail(const char *what) {
    (void)std::fprintf(stderr, "simt: block %u, thread %u: %s\n", place.block.x, place.thread.x,
                       what);
    std::abort();
}

} // namespace simt
