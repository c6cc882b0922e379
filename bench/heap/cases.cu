#include "heap/cases.h"

#include "common/measure.h"
#include "heap/snapshot.h"
#include "runtime/traversal.h"

#include <algorithm>
#include <numeric>
#include <random>

static constexpr uint32_t SLOTS = 4;
static constexpr uint32_t LISTS = 4096;
static constexpr uint32_t BOUNDED_SHARE = 128;

template <typename Item> static Item *zeroed(size_t count) {
    auto *items = (Item *)calloc(count, sizeof(Item));
    require(items != nullptr, "out of host memory");
    return items;
}

/* Objects are allocated in the graph's order, and node i is a random one of them. */
static void generate(heap_case &self, uint32_t count) {
    std::mt19937 random(2011);
    std::vector<lw_ref> node(count);
    std::generate(node.begin(), node.end(),
                  [index = 0U]() mutable { return lw_granule_ref(index++); });
    std::shuffle(node.begin(), node.end(), random);

    bool is_array = self.name == "array";
    lw_graph &graph = self.graph;
    graph.object_count = count + is_array;
    graph.slot_count = (uint64_t)count * (SLOTS + is_array);
    graph.root_count = self.name == "lists" ? LISTS : 1;
    graph.shapes = zeroed<lw_shape>(graph.object_count);
    graph.slots = zeroed<lw_ref>(graph.slot_count);
    graph.roots = zeroed<lw_ref>(graph.root_count);
    std::fill_n(graph.shapes, count, lw_shape{0, SLOTS, 0});
    std::copy_n(node.begin(), graph.root_count, graph.roots);
    auto slots_of = [&](uint32_t index) {
        return graph.slots + (uint64_t)lw_ref_granule(node[index]) * SLOTS;
    };

    if (self.name == "tree") {
        for (uint32_t child = 1; child < count; child++) {
            slots_of((child - 1) / 2)[(child - 1) % 2] = node[child];
        }
    } else if (self.name == "random") {
        std::generate_n(graph.slots, graph.slot_count,
                        [&] { return lw_granule_ref((uint32_t)(random() % count)); });
    } else if (is_array) {
        graph.shapes[count] = {0, count, 0};
        std::copy(node.begin(), node.end(), graph.slots + (uint64_t)count * SLOTS);
        graph.roots[0] = lw_granule_ref(count);
    } else {
        for (uint32_t next = (uint32_t)graph.root_count; next < count; next++) {
            slots_of(next - (uint32_t)graph.root_count)[0] = node[next];
        }
    }
    if (self.name == "list") {
        self.bounded_count = count / BOUNDED_SHARE;
        self.bounded_root = node[count - self.bounded_count];
    }
}

heap_case::heap_case(const std::string &name, uint32_t objects) : name(name) {
    mostly_garbage = name == "javac" || name == "dom";
    if (mostly_garbage) {
        std::string path = "examples/heaps/" + name + ".lwheap";
        REQUIRE_OK(lw_snapshot_read_path(path.c_str(), &graph, &error));
    } else {
        generate(*this, objects);
    }
    live = std::make_unique<bool[]>(graph.object_count);
    lw_traversal found = {};
    REQUIRE_OK(lw_traverse(&graph, live.get(), &found, &error));
    live_count = found.reached;
}

heap_case::~heap_case() {
    lw_graph_free(&graph);
}
