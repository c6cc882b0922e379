/* The whole pause, with every technique and with each switched off. */
#include "heap/bench.h"

struct variant {
    const char *name;
    uint32_t techniques_off;
};

/* With the queue on, regions are only swept, so the last variant shows their part in marking. */
static const variant VARIANTS[] = {
    {"lanewise", 0},
    {"no_parallel_regions", LW_TECHNIQUE_PARALLEL_REGIONS},
    {"no_parallel_arrays", LW_TECHNIQUE_PARALLEL_ARRAYS},
    {"no_list_steps", LW_TECHNIQUE_LIST_STEPS},
    {"no_frontier_queue", LW_TECHNIQUE_FRONTIER_QUEUE},
    {"no_queue_no_parallel_regions", LW_TECHNIQUE_FRONTIER_QUEUE | LW_TECHNIQUE_PARALLEL_REGIONS},
};

/* A case's objects in a heap. */
struct built_heap {
    const lw_graph &graph;
    heap_pointer heap;
    std::vector<lw_ref> objects;
    std::vector<lw_ref> roots;
    lw_roots_id pin = 0;

    static uint64_t object_bytes(const lw_graph &graph) {
        uint64_t bytes = 0;
        for (size_t index = 0; index < graph.object_count; index++) {
            bytes += cell_bytes(graph.shapes[index]);
        }
        return bytes;
    }

    built_heap(const lw_graph &graph, uint32_t techniques_off)
        : graph(graph), heap(heap_for(object_bytes(graph), techniques_off)),
          objects(graph.object_count), roots(graph.root_count) {
        rebuild();
    }

    void rebuild() {
        if (pin != 0) {
            REQUIRE_OK(lw_heap_remove_roots(heap.get(), pin, nullptr, &error));
            collect();
        }
        REQUIRE_OK(
            lw_heap_import(heap.get(), &graph, objects.data(), roots.data(), nullptr, &error));
        REQUIRE_OK(lw_heap_pin(heap.get(), roots.data(), roots.size(), &pin, nullptr, &error));
    }

    void collect() {
        REQUIRE_OK(lw_collect(heap.get(), nullptr, &error));
    }

    void check_survivors(const heap_case &subject) {
        auto allocated = std::make_unique<bool[]>(objects.size());
        REQUIRE_OK(lw_heap_find_allocated(heap.get(), objects.data(), objects.size(),
                                          allocated.get(), nullptr, &error));
        require(std::equal(allocated.get(), allocated.get() + objects.size(), subject.live.get()),
                "the survivors are not the reachable objects");
    }
};

static void record_details(results &report, const heap_case &subject, lw_heap_stats stats) {
    const std::pair<const char *, double> details[] = {
        {"objects", (double)subject.graph.object_count},
        {"live_objects", (double)stats.live_objects},
        {"heap_bytes", (double)stats.capacity_bytes},
        {"metadata_bytes", (double)stats.metadata_bytes},
        {"rounds", (double)stats.rounds},
        {"roots_ms", stats.roots_ms},
        {"mark_ms", stats.mark_ms},
        {"sweep_ms", stats.sweep_ms}};
    for (auto [name, value] : details) {
        report.metric(subject.name, "lanewise", name, value);
    }
}

static void bench_variant(results &report, const heap_case &subject, variant chosen) {
    bool bounded = subject.bounded_root != LW_NULL && chosen.techniques_off != 0;
    lw_graph graph = subject.graph;
    lw_ref bounded_root = subject.bounded_root;
    graph.roots = bounded ? &bounded_root : graph.roots;
    built_heap built(graph, chosen.techniques_off);
    timing pause = measure_on_gpu(
        [&] {
            if (subject.mostly_garbage) {
                built.rebuild();
            }
        },
        [&] { built.collect(); });

    lw_heap_stats stats = stats_of(built.heap.get());
    uint64_t live = bounded ? subject.bounded_count : subject.live_count;
    require(stats.live_objects == live, "the count of survivors is wrong");
    report.time(subject.name, chosen.name, pause.scaled((double)subject.live_count / (double)live));
    if (bounded) {
        report.metric(subject.name, chosen.name, "extrapolated_from_objects", (double)live);
        return;
    }
    built.check_survivors(subject);
    if (chosen.techniques_off == 0) {
        record_details(report, subject, stats);
    }
}

void bench_collection(results &report, const heap_case &subject) {
    for (variant chosen : VARIANTS) {
        if (report.wants(subject.name, chosen.name)) {
            bench_variant(report, subject, chosen);
        }
    }
    if (report.wants(subject.name, "floor")) {
        bench_floor(report, subject);
    }
    if (report.wants(subject.name, "sequential")) {
        built_heap built(subject.graph, 0);
        bench_sequential(report, subject, built.heap.get(), built.roots);
    }
    if (report.wants(subject.name, "boehm")) {
        bench_boehm(report, subject);
    }
}
