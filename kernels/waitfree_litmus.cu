/* The litmus experiments. They store through the same function of the port as the objects. */
#include "waitfree/litmus.h"

#include "runtime/cuda_status.h"
#include "runtime/device.h"

#include <lanewise/core/waitfree_registers.h>
#include <lanewise/device/warp.h>

static constexpr uint32_t WARPS = LW_MAX_COALESCED_DECIDERS;
static constexpr uint32_t THREADS = WARPS * LW_WARP_LANES;
static constexpr uint32_t GROUP_SIZE = LW_GROUP_SIZE(WARPS);
/* The consensus's registers, at 8 bytes each or a stride of 2. */
static constexpr uint32_t REGISTER_BYTES = LW_REGISTER_WORDS(WARPS) * sizeof(uint64_t);
/* More than an L2, so that the stress reaches the card's memory. */
static constexpr uint32_t NOISE_WORDS = 1 << 24;
/* A trial in global memory takes about this much longer, so it gets fewer. */
static constexpr uint32_t GLOBAL_SLOWNESS = 16;
/* Looks at a rival, for its store to fall between two of them. */
static constexpr uint32_t MOST_LOOKS = 8;

struct litmus_memory {
    lw_litmus_counts counts;
    uint32_t noise[NOISE_WORDS];
};

struct litmus_job {
    lw_litmus_case experiment;
    uint32_t trials;
    litmus_memory *memory;
    unsigned char *registers; /* REGISTER_BYTES for each block */
};

/* A warp's view of the registers under test. */
template <lw_scope Scope, typename Word> struct register_file {
    Word *words;
    lw_litmus_case experiment;

    __device__ bool is_active() const {
        return lw_lane() < experiment.registers;
    }

    /* A wide register holds its value twice. If the halves differ, it reads as no trial's. */
    __device__ uint32_t load(uint32_t place) const {
        place *= experiment.stride;
        lw_lanes_meet();
        if constexpr (sizeof(Word) == sizeof(uint32_t)) {
            return lw_lane_load(Scope, words, place, is_active());
        } else {
            uint64_t both = lw_lane_load64(Scope, words, place, is_active());
            return (uint32_t)both == both >> 32 ? (uint32_t)both : UINT32_MAX - lw_lane();
        }
    }

    __device__ void store(uint32_t place, uint32_t value, bool active) const {
        place *= experiment.stride;
        lw_lanes_meet();
        if constexpr (sizeof(Word) == sizeof(uint32_t)) {
            lw_lane_store(Scope, words, place, value, active);
        } else {
            lw_lane_store64(Scope, words, place, (uint64_t)value << 32 | value, active);
        }
    }

    __device__ void assign(uint32_t place, uint32_t value) const {
        if (!experiment.is_control) {
            store(place, value, is_active());
            return;
        }
        for (uint32_t lane = 0; lane < experiment.registers; lane++) {
            store(place, value, lw_lane() == lane);
            lw_warp_fence(Scope);
        }
    }

    __device__ bool any(bool holds) const {
        return __any_sync(LW_ALL_LANES, is_active() && holds);
    }
};

static __device__ uint32_t next_random(uint32_t &state) {
    state = state * 1664525 + 1013904223;
    return state >> 8;
}

/* Up to three stores with 32-way bank conflicts, and now and then one to 32 lines of memory. */
static __device__ void make_noise(litmus_job job, uint32_t &random) {
    __shared__ uint32_t noise[THREADS];
    uint32_t chance = next_random(random);
    for (uint32_t count = chance % 4; count > 0; count--) {
        lw_lane_store(LW_SCOPE_BLOCK, noise, lw_lane() * LW_WARP_LANES + count, chance, true);
    }
    uint32_t place = (chance + lw_lane() * 0x9e3779b1U) % NOISE_WORDS;
    lw_lane_store(LW_SCOPE_DEVICE, job.memory->noise, place, chance, chance / 4 % 8 == 0);
}

/* Of each four warps, one writes, two read all registers at once, and one makes noise. */
template <typename File>
static __device__ lw_litmus_counts try_same_set(litmus_job job, File file) {
    lw_litmus_counts counts = {};
    uint32_t random = lw_warp_number();
    uint32_t role = threadIdx.x / LW_WARP_LANES % 4;
    uint32_t last_seen = 0;
    for (uint32_t trial = 0; trial < job.trials; trial++) {
        if (role == 0) {
            file.assign(lw_lane(), next_random(random));
        } else if (role == 1) {
            make_noise(job, random);
        } else {
            uint32_t value = file.load(lw_lane());
            uint32_t first = __shfl_sync(LW_ALL_LANES, value, 0);
            counts.checks++;
            counts.raced += first != last_seen;
            counts.torn += file.any(value != first);
            last_seen = first;
        }
    }
    return counts;
}

static __device__ uint32_t place_for(const lw_litmus_case &experiment, uint32_t process) {
    lw_contest contest = {GROUP_SIZE, experiment.sets == LW_SETS_ACROSS, 0, 0};
    lw_seat seat = {process / GROUP_SIZE, process % GROUP_SIZE};
    return lw_lane() < experiment.registers ? lw_assigned_place(contest, seat, lw_lane()) : 0;
}

/* Once any register shows the rival's store of this trial, a later load finds none of an earlier
   trial. That does not ask the loads to be indivisible, and nor do the objects. */
template <typename File>
static __device__ void watch_rival(File file, lw_scope scope, uint32_t tag, uint32_t rival,
                                   lw_litmus_counts &counts) {
    uint32_t place = place_for(file.experiment, rival);
    for (uint32_t look = 0; look < MOST_LOOKS; look++) {
        if (file.any(file.load(place) == tag * LW_TAG_UNIT + rival)) {
            lw_warp_fence(scope);
            counts.checks++;
            counts.raced += look > 0;
            counts.torn += file.any(file.load(place) / LW_TAG_UNIT != tag);
            return;
        }
    }
}

/* In each trial every warp assigns once, as in a round of the consensus. Afterwards the registers
   must name their last writers as if the stores had come one after another. */
template <typename File>
static __device__ lw_litmus_counts try_overlapping_sets(litmus_job job, lw_scope scope, File file) {
    __shared__ uint32_t came_after[WARPS];
    lw_litmus_counts counts = {};
    uint32_t random = lw_warp_number();
    uint32_t process = threadIdx.x / LW_WARP_LANES;
    uint32_t place = place_for(job.experiment, process);
    uint32_t own_lane = job.experiment.sets == LW_SETS_ACROSS ? GROUP_SIZE : process % GROUP_SIZE;
    for (uint32_t tag = 1; tag <= job.trials; tag++) {
        make_noise(job, random);
        file.assign(place, tag * LW_TAG_UNIT + process);
        watch_rival(file, scope, tag, (process + 1 + tag % (WARPS - 1)) % WARPS, counts);
        __syncthreads();
        bool is_last = file.load(place) == tag * LW_TAG_UNIT + process;
        uint32_t mask = __ballot_sync(LW_ALL_LANES, is_last && lw_lane() != own_lane);
        if (lw_lane() == 0) {
            came_after[process] = mask;
        }
        __syncthreads();
        uint32_t fellow = process / GROUP_SIZE * GROUP_SIZE + lw_lane() % GROUP_SIZE;
        counts.checks++;
        counts.torn += file.any(!lw_litmus_masks_nest(mask, came_after[fellow]));
    }
    return counts;
}

/* In global memory, all blocks meet on one same set, and each has its own overlapping ones. */
template <lw_scope Scope, typename Word>
static __global__ void __launch_bounds__(THREADS, 1) litmus_kernel(litmus_job job) {
    __shared__ Word in_shared[REGISTER_BYTES / sizeof(Word)];
    for (uint32_t word = threadIdx.x; word < REGISTER_BYTES / sizeof(Word); word += THREADS) {
        in_shared[word] = 0;
    }
    __syncthreads();
    bool same = job.experiment.sets == LW_SETS_SAME;
    Word *in_global = (Word *)(job.registers + (same ? 0 : blockIdx.x) * REGISTER_BYTES);
    register_file<Scope, Word> file = {Scope == LW_SCOPE_BLOCK ? in_shared : in_global,
                                       job.experiment};
    lw_litmus_counts counts =
        same ? try_same_set(job, file) : try_overlapping_sets(job, Scope, file);
    if (lw_lane() == 0) {
        lw_fetch_add64_relaxed_device(&job.memory->counts.checks, counts.checks);
        lw_fetch_add64_relaxed_device(&job.memory->counts.raced, counts.raced);
        lw_fetch_add64_relaxed_device(&job.memory->counts.torn, counts.torn);
    }
}

static lw_status run(litmus_job job, uint32_t blocks, lw_litmus_counts *counts, lw_error *error) {
    bool wide = job.experiment.bytes == sizeof(uint64_t);
    void (*kernels[2][2])(litmus_job) = {
        {litmus_kernel<LW_SCOPE_DEVICE, uint32_t>, litmus_kernel<LW_SCOPE_DEVICE, uint64_t>},
        {litmus_kernel<LW_SCOPE_BLOCK, uint32_t>, litmus_kernel<LW_SCOPE_BLOCK, uint64_t>}};
    kernels[job.experiment.in_shared][wide]<<<blocks, THREADS>>>(job);
    LW_TRY(lw_cuda_status(cudaGetLastError(), "launching a litmus test", error));
    return lw_gpu_ops.copy(counts, &job.memory->counts, sizeof *counts, nullptr, error);
}

lw_status lw_litmus_measure(const lw_litmus_case *experiment, uint32_t trials,
                            lw_litmus_counts *counts, lw_error *error) {
    lw_gpu_limits limits;
    LW_TRY(lw_gpu_read_limits(&limits, error));
    uint64_t register_bytes = (uint64_t)limits.multiprocessors * REGISTER_BYTES;
    uint64_t bytes = register_bytes + sizeof(litmus_memory);
    void *memory = nullptr;
    LW_TRY(lw_gpu_ops.allocate(bytes, &memory, error));
    unsigned char *registers = (unsigned char *)memory;
    trials = experiment->in_shared ? trials : (trials + GLOBAL_SLOWNESS - 1) / GLOBAL_SLOWNESS;
    litmus_job job = {*experiment, trials, (litmus_memory *)(registers + register_bytes),
                      registers};
    lw_status status = lw_gpu_ops.zero(memory, bytes, nullptr, error);
    if (status == LW_OK) {
        status = run(job, limits.multiprocessors, counts, error);
    }
    lw_gpu_ops.release(memory);
    return status;
}
