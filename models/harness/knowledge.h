/* Who has heard of an access. Vector clocks grow without bound, and a set of holders does not.
   A holder is a lane, or a carrier: a released value, which keeps what its writer knew for
   whoever acquires it. */
#ifndef MODELS_HARNESS_KNOWLEDGE_H
#define MODELS_HARNESS_KNOWLEDGE_H

#include "harness/model.h"

/* A bit for each lane, then one for each carrier, and last one that all fences share. */
typedef uint32_t holders;

#define HOLDERS_LANES ((1U << MODEL_MAX_LANES) - 1)
#define HOLDERS_FENCES (1U << 31)

/* Whatever any of `from` knows, `add` learns and `drop` forgets. */
typedef struct transfer {
    holders from;
    holders add;
    holders drop;
} transfer;

static inline holders holder_of(uint32_t lane) {
    return 1U << lane;
}

static inline holders after_transfer(holders known_to, transfer news) {
    return (known_to & news.from) != 0 ? (known_to | news.add) & ~news.drop : known_to;
}

#endif
