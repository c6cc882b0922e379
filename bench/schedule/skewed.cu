/* Sums of runs of words. The last few runs are huge, the plan is told that all cost the same, and a
   task that finds its run long spawns its parts. Every policy gets the same function. */
#include "schedule/cases.h"

#include <lanewise/device/schedule.h>

#include <vector>

static constexpr uint32_t TASKS = 1 << 18, HUGE_TASKS = 8;
/* In vectors of four words. The huge tasks have a ninth of the work. */
static constexpr uint32_t USUAL_LENGTH = 256, HUGE_LENGTH = 1 << 20, PART_LENGTH = 1024;

struct sum_runs {
    const uint32_t *starts;
    const uint4 *vectors;
    uint32_t *sums;

    __device__ void operator()(lw_task task) const {
        uint32_t first = starts[task.id] + task.part * PART_LENGTH;
        uint32_t end = starts[task.id + 1];
        if (task.position == LW_TASK_SPAWNED) {
            end = min(end, first + PART_LENGTH);
        } else if (end - first > PART_LENGTH &&
                   lw_spawn(task, task.id, (end - first + PART_LENGTH - 1) / PART_LENGTH)) {
            return;
        }
        uint32_t sum = 0;
#pragma unroll 4
        for (uint32_t at = first + task.lane; at < end; at += task.lanes) {
            uint4 vector = __ldg(vectors + at);
            sum += vector.x + vector.y + vector.z + vector.w;
        }
        sum = lw_task_count(task, sum);
        if (task.lane == 0) {
            atomicAdd(sums + task.id, sum);
        }
    }
};

static __global__ void fill_kernel(uint4 *vectors) {
    uint32_t at = blockIdx.x * blockDim.x + threadIdx.x;
    vectors[at] = {scramble(at), at, 1, 2};
}

void bench_skewed(results &report) {
    std::vector<uint32_t> starts = {0}, expected(TASKS), found(TASKS);
    for (uint32_t task = 0; task < TASKS; task++) {
        starts.push_back(starts[task] + (task < TASKS - HUGE_TASKS ? USUAL_LENGTH : HUGE_LENGTH));
        for (uint32_t at = starts[task]; at < starts[task + 1]; at++) {
            expected[task] += scramble(at) + at + 3;
        }
    }
    device_array<uint32_t> device_starts(starts.size()), sums(TASKS);
    device_array<uint4> vectors(starts.back());
    require(cudaMemcpy(device_starts, starts.data(), starts.size() * sizeof(uint32_t),
                       cudaMemcpyHostToDevice));
    fill_kernel<<<starts.back() / USUAL_LENGTH, USUAL_LENGTH>>>(vectors);
    for (lw_policy policy : POLICIES) {
        if (!report.wants("skewed", lw_policy_name(policy))) {
            continue;
        }
        lw_tasks tasks = {TASKS, nullptr, nullptr, 0, 0, nullptr};
        lw_schedule_options options = {};
        options.policy = policy;
        options.max_spawned = HUGE_TASKS * HUGE_LENGTH / PART_LENGTH;
        lw_schedule *schedule = nullptr;
        REQUIRE_OK(lw_schedule_create(&tasks, &options, &schedule, nullptr, &error));
        timing time = measure_on_gpu(
            [&] { sums.clear(); },
            [&] {
                REQUIRE_OK(lw_schedule_launch(schedule, sum_runs{device_starts, vectors, sums},
                                              nullptr, &error));
            });
        require(cudaMemcpy(found.data(), sums, TASKS * sizeof(uint32_t), cudaMemcpyDeviceToHost));
        require(found == expected, "the skewed sums differ from the serial ones");
        report.time("skewed", lw_policy_name(policy), time);
        lw_schedule_destroy(schedule);
    }
    report.at_most("skewed", "times_grouped",
                   report.median_ms("skewed", "lanewise") / report.median_ms("skewed", "grouped"),
                   0.84);
}
