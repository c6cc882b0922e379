#include "permute/bench.h"
#include "permute/thrust_calls.h"
#include "permute/workload.h"

#include <thread>

/* For a while after gigabytes are freed, as between cases, every kernel has less bandwidth. */
static constexpr std::chrono::milliseconds SETTLING_TIME{100};
static constexpr size_t PLANNING_RUNS = 3;
/* For each element: the indices and their inverse, and what sorting or planning takes at most. */
static constexpr size_t WORKING_BYTES = 40;
/* For emptying the L2, and whatever else does not grow with the case. */
static constexpr size_t FIXED_BYTES = 512 << 20;

struct contest {
    results &report;
    const std::string &name;
    workload work;

    void time(const std::string &variant, const uint32_t *taken, const action &run) {
        work.time(report, name, variant, taken, run);
    }

    void time_plan(const std::string &variant, const plan_pointer &plan) {
        if (plan == nullptr || !report.wants(name, variant)) {
            return;
        }
        time(variant, work.sources,
             [&] { REQUIRE_OK(lw_permute(plan.get(), work.in, work.out, nullptr, &error)); });
        const lw_permute_info &info = *lw_permute_plan_info(plan.get());
        printf("  as %s, with tiles of %u: %.4f ms predicted, and %.4f for a gather\n",
               lw_permute_method_name(info.method), info.tile_length, info.predicted_ms,
               info.predicted_gather_ms);
        report.metric(name, variant, "method", info.method);
        report.metric(name, variant, "tile_length", info.tile_length);
        report.metric(name, variant, "predicted_ms", info.predicted_ms);
        report.metric(name, variant, "predicted_traffic_bytes", (double)info.traffic_bytes);
    }
};

static void time_peers(contest &race) {
    workload &work = race.work;
    race.time("gather", work.sources, [&] {
        thrust_gather(work.sources, work.length, work.element_bytes, work.in, work.out);
    });
    race.time("scatter", work.sources, [&] {
        thrust_scatter(work.targets, work.length, work.element_bytes, work.in, work.out);
    });
    race.time("copy", nullptr, [&] {
        require(cudaMemcpyAsync(work.out, work.in, work.bytes, cudaMemcpyDeviceToDevice));
    });
}

static void time_planning(const contest &race) {
    if (race.report.wants(race.name, "plan")) {
        plan_pointer made = {nullptr, lw_permute_plan_destroy};
        auto prepare = [&] {
            made.reset();
            require(cudaDeviceSynchronize());
        };
        auto run = [&] { made = race.work.plan(); };
        race.report.time(race.name, "plan", measure_on_host(prepare, run, PLANNING_RUNS));
    }
}

static void time_other_methods(contest &race, const lw_permute_info &chosen,
                               bool tries_tile_lengths) {
    auto force = [&](const std::string &variant, lw_permute_method method, uint32_t tile_length) {
        if (race.report.wants(race.name, variant)) {
            race.time_plan(variant, race.work.plan(method, tile_length));
        }
    };
    for (lw_permute_method method : {LW_PERMUTE_GATHER, LW_PERMUTE_TILED, LW_PERMUTE_BITS}) {
        if (method != chosen.method) {
            force(std::string("lanewise_") + lw_permute_method_name(method), method, 0);
        }
    }
    for (uint32_t tile = 4096; tries_tile_lengths && tile <= 32768; tile *= 2) {
        force("lanewise_tile_" + std::to_string(tile), LW_PERMUTE_TILED, tile);
    }
}

static lw_permute_info time_default(contest &race) {
    plan_pointer plan = race.work.plan();
    std::this_thread::sleep_for(SETTLING_TIME);
    race.time_plan("lanewise", plan);
    return *lw_permute_plan_info(plan.get());
}

void bench_global(results &report, const permute_case &subject) {
    const std::string &name = subject.name;
    size_t length = subject.permutation.length;
    /* The input, the output and the scratch array. */
    if (length * (WORKING_BYTES + 3 * subject.element_bytes) + FIXED_BYTES > free_device_bytes()) {
        printf("skipped: %s, which this card has no room for\n", name.c_str());
        return;
    }
    contest race = {report, name, workload(subject)};
    lw_permute_info chosen = time_default(race);
    time_peers(race);
    time_planning(race);
    time_other_methods(race, chosen, subject.tries_tile_lengths);
    record_plan(report, name, chosen);
}
