/* Running lane operations, and streams and graphs, on the back end under test. */
#ifndef TESTS_LANES_H
#define TESTS_LANES_H

#include "lane_ops.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `forked`, unless NULL, joins the capture for its whole length. */
typedef struct graph_driver {
    bool (*begin)(lw_stream stream, lw_stream forked);
    bool (*end)(lw_stream stream, lw_stream forked, void **graph);
    bool (*launch)(void *graph, lw_stream stream);
    bool (*destroy)(void *graph);
} graph_driver;

/* On the host, streams are NULL and launches finish at once. */
typedef struct lanes_driver {
    bool (*launch)(struct launch job, lw_stream stream);
    bool (*stream_create)(lw_stream *stream);
    bool (*stream_destroy)(lw_stream stream);
    bool (*stall)(lw_stream stream); /* keeps a stream busy for some milliseconds */
    bool (*wait_for_all)(void);
    const graph_driver *graphs; /* NULL on the host */
} lanes_driver;

extern const lanes_driver gpu_driver;
const lanes_driver *driver(void);

/* A launch over a device copy of `ops`. */
launch launch_create(const lw_heap *heap, const op *ops, uint32_t count);
/* Copies the operations back to `ops`, fails on any fault, and returns the null allocations. */
uint64_t launch_read(launch job, op *ops);
/* Roots the results of the launch's operations. */
lw_root_range launch_results(launch job);
/* All of it at once: create, launch, read, free. */
uint64_t run_ops(const lw_heap *heap, op *ops, uint32_t count);

#ifdef __cplusplus
}
#endif
#endif
