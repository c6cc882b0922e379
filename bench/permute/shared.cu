/* Permutations within a block's shared memory, beside their cost on the Discrete Memory Machine. */
#include "permute/bench.h"
#include "permute/shared_kernels.h"
#include "permute/workload.h"

#include <lanewise/core/traffic.h>

#include <algorithm>
#include <cmath>
#include <numeric>

using positions = std::vector<uint32_t>;
using sized_timing = std::pair<timing, uint32_t>;

/* For each multiprocessor: several waves, since the last blocks run alone and hide no latency. */
static constexpr uint32_t BLOCKS_EACH = 64;
/* These runs differ by a few parts in a thousand. */
static constexpr size_t RUNS = 7;

template <typename Item> static std::vector<Item> fetched(const Item *items, size_t count) {
    std::vector<Item> copy(count);
    require(cudaMemcpy(copy.data(), items, count * sizeof(Item), cudaMemcpyDeviceToHost));
    return copy;
}

/* The machine's time units, less its latency: for each warp, the most requests to one bank. */
static uint32_t dmm_cost(const positions &accessed) {
    uint32_t cost = 0;
    for (uint32_t first = 0; first < LENGTH; first += LW_WARP_LANES) {
        uint64_t addresses[LW_WARP_LANES];
        for (uint32_t lane = 0; lane < LW_WARP_LANES; lane++) {
            addresses[lane] = accessed[first + lane] * sizeof(float);
        }
        cost += lw_count_wavefronts(addresses, LW_ALL_LANES, sizeof(float), false);
    }
    return cost;
}

static uint32_t dmm_cost(lw_permute_view view) {
    positions packed = fetched(view.moves, LENGTH);
    positions reads(LENGTH);
    positions writes(LENGTH);
    for (uint32_t slot = 0; slot < LENGTH; slot++) {
        lw_move move = lw_move_unpack(sizeof(float), slot, packed[slot]);
        reads[slot] = move.from;
        writes[slot] = move.to;
    }
    return dmm_cost(reads) + dmm_cost(writes);
}

struct block_contest {
    results &report;
    const std::string &name;
    positions sources;

    bool matches(const std::vector<float> &found) const {
        std::vector<float> wanted(LENGTH);
        for (uint32_t position = 0; position < LENGTH; position++) {
            uint32_t source = position;
            for (uint32_t round = 0; round < ROUNDS; round++) {
                source = sources[source];
            }
            wanted[position] = (float)source;
        }
        bool same = true;
        for (size_t first = 0; first < found.size(); first += LENGTH) {
            same = same && std::equal(wanted.begin(), wanted.end(), &found[first]);
        }
        return same;
    }

    template <template <uint32_t> class Way, uint32_t Threads, typename Argument>
    sized_timing time_blocks_of(const std::string &variant, Argument argument) const {
        int gpu = 0;
        int multiprocessors = 0;
        require(cudaGetDevice(&gpu));
        require(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, gpu));
        uint32_t blocks = BLOCKS_EACH * multiprocessors;
        device_array<float> found(blocks * LENGTH);
        timing measured = measure_on_gpu(
            [] {},
            [&] { repeat_kernel<Way, Threads><<<blocks, Threads>>>(argument, (float *)found); },
            RUNS);
        require(matches(fetched<float>(found, blocks * LENGTH)),
                (name + ", " + variant + ": a wrong result").c_str());
        printf("  in blocks of %u: %.4f ms\n", Threads, measured.median_ms);
        return {measured, Threads};
    }

    /* Each way gets the size of block that suits it. */
    template <template <uint32_t> class Way, typename Argument>
    void time(const std::string &variant, Argument argument, uint32_t cost) {
        if (!report.wants(name, variant)) {
            return;
        }
        auto [measured, threads] = std::min({time_blocks_of<Way, 32>(variant, argument),
                                             time_blocks_of<Way, 64>(variant, argument),
                                             time_blocks_of<Way, 128>(variant, argument),
                                             time_blocks_of<Way, 256>(variant, argument)},
                                            [](sized_timing left, sized_timing right) {
                                                return left.first.median_ms < right.first.median_ms;
                                            });
        report.time(name, variant, measured);
        report.metric(name, variant, "threads", threads);
        report.metric(name, variant, "ns_per_permutation",
                      measured.median_ms * 1e6 / (BLOCKS_EACH * ROUNDS));
        report.metric(name, variant, "dmm_cost", cost);
    }
};

static void bench_in_blocks(results &report, const permute_case &subject, double speed_up) {
    const std::string &name = subject.name;
    if (!report.wants(name)) {
        return;
    }
    workload work(subject);
    const uint32_t *sources = work.sources;
    const uint32_t *targets = work.targets;
    plan_pointer plan = work.plan(LW_PERMUTE_SHARED);
    lw_permute_view view;
    REQUIRE_OK(lw_permute_plan_view(plan.get(), &view, &error));
    block_contest race = {report, name, fetched(sources, LENGTH)};

    positions own(LENGTH);
    std::iota(own.begin(), own.end(), 0);
    uint32_t in_order = dmm_cost(own);
    uint32_t by_source = dmm_cost(race.sources) + in_order;
    uint32_t by_destination = in_order + dmm_cost(fetched(targets, LENGTH));
    race.time<planned_in_registers>("lanewise", view, dmm_cost(view));
    race.time<plain_gather>("plain", sources, by_source);
    race.time<plain_scatter>("plain_scatter", targets, by_destination);
    race.time<planned_in_table>("lanewise_table", view, in_order + dmm_cost(view));
    race.time<plain_gather_table>("plain_table", sources, in_order + by_source);
    race.time<plain_scatter_table>("plain_scatter_table", targets, in_order + by_destination);

    double plain_ms =
        std::fmin(report.median_ms(name, "plain"), report.median_ms(name, "plain_scatter"));
    report.at_least(name, "times_faster_than_plain", plain_ms / report.median_ms(name, "lanewise"),
                    speed_up);
}

void bench_shared(results &report) {
    bench_in_blocks(report, {"shared_random", shuffled(LENGTH)}, 2);
    bench_in_blocks(report, {"shared_bitrev", bit_reversal(lw_lowest_bit(LENGTH))}, 15);
}
