/* A sequential breadth-first search. It shares no code with the collector, which it checks. */
#ifndef LW_RUNTIME_TRAVERSAL_H
#define LW_RUNTIME_TRAVERSAL_H

#include "runtime/graph.h"
#include "runtime/status.h"

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct lw_traversal {
    uint64_t references; /* slots that hold an object, in garbage too */
    uint64_t roots;      /* distinct objects among the roots */
    uint64_t reached;
    uint64_t depth; /* the greatest distance from a root */
} lw_traversal;

/* `reached` has an entry for each object, all false to begin with. */
lw_status lw_traverse(const lw_graph *graph, bool *reached, lw_traversal *result, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
