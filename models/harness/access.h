/* The memory model: what an access does, and what is checked of it.

   With WEAK=0 every access meets the newest value. With WEAK=1 it follows PTX at device scope:
   a load returns any value no older than the last that its lane has heard of, and a store takes
   any later place in the word's order. An atomic does both, with nothing between its read and its
   write. A lane hears of what it reads and writes, of all that a release knew when it acquires
   that value or one that atomics made from it, of what earlier fences knew at a fence, and of
   everything at a barrier. */
#ifndef MODELS_HARNESS_ACCESS_H
#define MODELS_HARNESS_ACCESS_H

#include "harness/coroutine.h"
#include "harness/knowledge.h"

/* What lanes have done since the barrier, as interned numbers. */
typedef struct access_state {
    uint32_t history;
    uint32_t unseen;
    uint32_t footprints[MODEL_MAX_LANES];
} access_state;

void access_reset(uint32_t lanes);
void access_barrier(void);

/* Whether the lane waits for a change that may never come, as things stand. */
bool access_blocked(const lane_request *request);

/* The outcomes that a port access has. The first is on the newest value. */
uint32_t access_options(uint32_t lane, const lane_request *request);

/* A lane's port access: checked, applied and traced. Returns the value that it met. */
uint64_t access_perform(uint32_t lane, const lane_request *request, uint32_t option);

/* Whether the request needs no step of its own. */
bool access_joins_step(const lane_request *request);

void access_fence(uint32_t lane);

/* Whether a port access has written since the last call. */
bool access_has_written(void);

/* The same as access_perform for a set-up, which has the memory to itself. */
uint64_t access_apply(const lane_request *request);

/* Around each run of a lane. The second checks and traces the plain accesses that it made. */
void access_begin_run(uint32_t lane);
void access_end_run(uint32_t lane);

/* Forgets what can no longer matter, given that `idle` lanes are done until the barrier. */
void access_settle(holders idle);

void access_save(access_state *state);
void access_restore(const access_state *state);

#endif
