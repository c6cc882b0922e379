/* Allocation, one object a thread, beside CUDA's device malloc. */
#include "heap/bench.h"

#include <utility>

static constexpr uint32_t BLOCK = 256;
static constexpr uint32_t OBJECT_BYTES = 16; /* a header and two slots */
/* Device malloc would take minutes at full size. */
static constexpr uint32_t MALLOC_MAX_COUNT = 1 << 18;

struct workload {
    const char *name;
    uint32_t count;
    uint32_t max_bytes; /* sizes are uniform from 16 bytes to this */
    bool reused;        /* twice as many were there, and a random half has been freed */

    __host__ __device__ lw_shape shape(uint32_t index) const {
        uint64_t extra = (uint64_t)scramble(index) * (max_bytes - OBJECT_BYTES + 1) >> 32;
        return {index, 2, extra};
    }
    uint32_t blocks() const {
        return (count + BLOCK - 1) / BLOCK;
    }
    workload earlier() const {
        return {name, 2 * count, max_bytes, false};
    }
};

static __device__ uint32_t thread_index() {
    return blockIdx.x * BLOCK + threadIdx.x;
}

static __device__ bool is_in_freed_half(uint32_t index) {
    return scramble(~index) % 2 == 0;
}

static __global__ void alloc_kernel(lw_heap_view heap, workload work, lw_ref *objects) {
    if (uint32_t index = thread_index(); index < work.count) {
        lw_shape shape = work.shape(index);
        objects[index] = lw_alloc(heap, shape.tag, shape.slots, shape.bytes);
    }
}

static __global__ void drop_half_kernel(workload work, lw_ref *objects) {
    if (uint32_t index = thread_index(); index < work.count && is_in_freed_half(index)) {
        objects[index] = LW_NULL;
    }
}

/* A cell that two threads got would have the tag of only one. */
static __global__ void check_kernel(lw_heap_view heap, workload work, const lw_ref *objects,
                                    uint32_t *wrong) {
    if (uint32_t index = thread_index(); index < work.count) {
        lw_ref object = objects[index];
        if (object == LW_NULL || lw_shape_of(heap, object).tag != index ||
            lw_shape_of(heap, object).bytes != work.shape(index).bytes) {
            *wrong = 1;
        }
    }
}

static __global__ void malloc_kernel(workload work, void **blocks, uint32_t *wrong) {
    if (uint32_t index = thread_index(); index < work.count) {
        blocks[index] = malloc(OBJECT_BYTES + work.shape(index).bytes);
        if (blocks[index] == nullptr) {
            *wrong = 1;
        }
    }
}

static __global__ void free_kernel(workload work, void **blocks, bool only_half) {
    if (uint32_t index = thread_index();
        index < work.count && (!only_half || is_in_freed_half(index))) {
        free(blocks[index]);
        blocks[index] = nullptr;
    }
}

static void require_no_wrong(const uint32_t *wrong, const char *what) {
    uint32_t found = 0;
    require(cudaMemcpy(&found, wrong, sizeof found, cudaMemcpyDefault));
    require(found == 0, what);
}

static uint64_t total_bytes(workload work) {
    uint64_t bytes = 0;
    for (uint32_t index = 0; index < work.count; index++) {
        bytes += cell_bytes(work.shape(index));
    }
    return bytes;
}

static void bench_lanewise(results &report, workload work) {
    workload earlier = work.earlier();
    heap_pointer heap = heap_for(total_bytes(work.reused ? earlier : work), 0);
    lw_heap_view view = lw_heap_get_view(heap.get());
    device_array<lw_ref> objects(work.count);
    device_array<lw_ref> kept(earlier.count);
    device_array<uint32_t> wrong(1);
    if (work.reused) {
        alloc_kernel<<<earlier.blocks(), BLOCK>>>(view, earlier, kept);
        drop_half_kernel<<<earlier.blocks(), BLOCK>>>(earlier, kept);
        lw_root_range range = {kept, earlier.count, 0, nullptr};
        REQUIRE_OK(lw_heap_add_roots(heap.get(), range, nullptr, nullptr, &error));
    }
    action collect = [&] { REQUIRE_OK(lw_collect(heap.get(), nullptr, &error)); };
    action allocate = [&] { alloc_kernel<<<work.blocks(), BLOCK>>>(view, work, objects); };
    report.time(work.name, "lanewise", measure_on_gpu(collect, allocate));
    check_kernel<<<work.blocks(), BLOCK>>>(view, work, objects, wrong);
    require_no_wrong(wrong, "an allocation failed, or two overlap");
    lw_heap_stats stats = stats_of(heap.get());
    require(stats.used_objects == stats.live_objects + work.count, "the count of objects is wrong");
    report.metric(work.name, "lanewise", "allocations", work.count);
    report.metric(work.name, "lanewise", "bytes", (double)(stats.used_bytes - stats.live_bytes));

    /* What it takes to get that room back. */
    action refill = [&] { collect(), allocate(); };
    report.time(work.name, "collection", measure_on_gpu(refill, collect));
}

static void bench_device_malloc(results &report, workload whole) {
    workload work = whole;
    work.count = std::min(whole.count, MALLOC_MAX_COUNT);
    workload earlier = work.earlier();
    device_array<void *> blocks(work.count);
    device_array<void *> kept(earlier.count);
    device_array<uint32_t> wrong(1);
    if (work.reused) {
        malloc_kernel<<<earlier.blocks(), BLOCK>>>(earlier, kept, wrong);
        free_kernel<<<earlier.blocks(), BLOCK>>>(earlier, kept, true);
    }
    action release = [&] { free_kernel<<<work.blocks(), BLOCK>>>(work, blocks, false); };
    timing bounded = measure_on_gpu(
        release, [&] { malloc_kernel<<<work.blocks(), BLOCK>>>(work, blocks, wrong); });
    release();
    free_kernel<<<earlier.blocks(), BLOCK>>>(earlier, kept, false);
    require_no_wrong(wrong, "device malloc failed");
    report.time(work.name, "device_malloc", bounded.scaled((double)whole.count / work.count));
    if (work.count < whole.count) {
        report.metric(work.name, "device_malloc", "extrapolated_from_allocations", work.count);
    }
}

void bench_allocation(results &report, uint32_t allocations) {
    auto large_count = (uint32_t)(27'000ULL * allocations >> 24);
    const workload workloads[] = {{"alloc16", allocations, 16, false},
                                  {"alloc_mixed", allocations, 256, false},
                                  {"alloc_reused", allocations, 16, true},
                                  {"alloc_large", large_count, 256 << 10, false}};
    bool malloc_has_heap = false; /* its size can only be set once */
    for (workload work : workloads) {
        if (report.wants(work.name, "lanewise")) {
            bench_lanewise(report, work);
        }
        if (report.wants(work.name, "device_malloc")) {
            if (!std::exchange(malloc_has_heap, true)) {
                require(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 2 * total_bytes(workloads[3])));
            }
            bench_device_malloc(report, work);
        }
    }
}
