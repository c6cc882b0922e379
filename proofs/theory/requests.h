/* When two lanes must be given different cells. */
#ifndef LW_PROOFS_THEORY_REQUESTS_H
#define LW_PROOFS_THEORY_REQUESTS_H

#include "vacancies.h"

/* The cell that a lane takes, by its rank in a group that found its cursor as `seen`. */
typedef struct cell_request {
    uint32_t size_class;
    uint64_t seen;
    uint32_t wanted;
    uint32_t rank;
} cell_request;

/*@ axiomatic Requests {
        predicate is_granted{L}(lw_heap_view heap, cell_request request) =
            true_offer(heap, request.size_class, cursor_offer(request.seen)) &&
            request.rank < \min(request.wanted, cursor_left(request.seen));

        predicate different_ranks(cell_request left, cell_request right) =
            left.size_class == right.size_class &&
            cursor_offer(left.seen) == cursor_offer(right.seen) &&
            cursor_asked(left.seen) + left.rank != cursor_asked(right.seen) + right.rank;

        predicate different_regions(cell_request left, cell_request right) =
            offer_region(cursor_offer(left.seen)) != offer_region(cursor_offer(right.seen));
    } */

#endif
