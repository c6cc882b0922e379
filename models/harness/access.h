/* The memory model: what an access does, and what is checked of it. It is sequentially
   consistent, so every load sees the latest store. */
#ifndef MODELS_HARNESS_ACCESS_H
#define MODELS_HARNESS_ACCESS_H

#include "harness/coroutine.h"

#include <stddef.h>

/* False while the lane waits for the word to change. */
bool access_ready(const lane_request *request);

/* The bare effect of a port access. Returns what the word held before. */
uint64_t access_apply(const lane_request *request);

/* A lane's port access: checked, applied and traced. */
uint64_t access_perform(uint32_t lane, const lane_request *request);

/* Checks and traces the plain accesses that `lane` has just made. */
void access_review_plain(uint32_t lane);

#endif
