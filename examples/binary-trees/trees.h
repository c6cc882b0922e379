/* Each worker builds complete binary trees, counts their nodes and drops them. All that it knows
   is in the heap, so when an allocation fails it simply returns, and resumes on the next launch. */
#ifndef BINARY_TREES_H
#define BINARY_TREES_H

#include <lanewise/heap.h>

#define MAX_DEPTH 20

/* The table has a slot for each worker's stack of subtrees, and its progress in the payload. */
typedef struct forest {
    lw_heap_view heap;
    lw_ref table;
    uint32_t workers;
    uint32_t depth;
    uint32_t trees; /* for each worker */
} forest;

typedef struct progress {
    uint64_t nodes;
    uint32_t trees;
    uint32_t height; /* of the stack */
} progress;

#ifdef __CUDACC__
#define ON_ANY_DEVICE static __host__ __device__ inline
#else
#define ON_ANY_DEVICE static inline
#endif

ON_ANY_DEVICE uint64_t count_nodes(lw_heap_view heap, lw_ref tree) {
    lw_ref pending[MAX_DEPTH + 2] = {tree};
    uint64_t nodes = 0;
    for (uint32_t height = 1; height > 0; nodes++) {
        lw_ref node = pending[--height];
        if (lw_slot_get(heap, node, 0) != LW_NULL) {
            pending[height++] = lw_slot_get(heap, node, 0);
            pending[height++] = lw_slot_get(heap, node, 1);
        }
    }
    return nodes;
}

/* Joins the top two subtrees if they are of one depth, which is their tag, or pushes a leaf. */
ON_ANY_DEVICE bool add_node(lw_heap_view heap, lw_ref stack, uint32_t *height) {
    lw_ref left = *height >= 2 ? lw_slot_get(heap, stack, *height - 2) : LW_NULL;
    lw_ref right = *height >= 2 ? lw_slot_get(heap, stack, *height - 1) : LW_NULL;
    bool join = left != LW_NULL && lw_shape_of(heap, left).tag == lw_shape_of(heap, right).tag;
    lw_ref node = lw_alloc(heap, join ? lw_shape_of(heap, left).tag + 1 : 0, 2, 0);
    if (node == LW_NULL) {
        return false;
    }
    if (join) {
        lw_slot_set(heap, node, 0, left);
        lw_slot_set(heap, node, 1, right);
        lw_slot_set(heap, stack, *height - 1, LW_NULL);
        *height -= 2;
    }
    lw_slot_set(heap, stack, (*height)++, node);
    return true;
}

/* The last tree stays on the stack. */
ON_ANY_DEVICE void grow_trees(forest job, uint32_t worker) {
    lw_heap_view heap = job.heap;
    progress *done = (progress *)lw_payload(heap, job.table) + worker;
    lw_ref stack = lw_slot_get(heap, job.table, worker);
    while (done->trees < job.trees) {
        lw_ref tree = lw_slot_get(heap, stack, 0);
        if (done->height == 1 && lw_shape_of(heap, tree).tag == job.depth) {
            done->nodes += count_nodes(heap, tree);
            done->height = ++done->trees < job.trees ? 0 : 1;
        } else if (!add_node(heap, stack, &done->height)) {
            return;
        }
    }
}

#ifdef __cplusplus
extern "C" {
#endif
void grow_trees_on_gpu(forest job);
#ifdef __cplusplus
}
#endif

#endif
