/* What Frama-C reads for the scheduler. The port's contracts need the board's type and constants,
   so task_board.h comes before them. */
#include <lanewise/core/port.h>

uint64_t left_fetch_add(uint64_t *word, uint64_t amount);
void clearing_store(uint64_t *word, uint64_t value);

#define lw_fetch_add64_relaxed_device left_fetch_add
#define lw_store64_relaxed_device clearing_store
#include <lanewise/core/task_board.h>
#undef lw_fetch_add64_relaxed_device
#undef lw_store64_relaxed_device

#include "port/task_pool.h"
#include "port/task_queues.h"

#define lw_fetch_add64_relaxed_device queue_fetch_add
#define lw_store64_relaxed_device queue_store
#define lw_load64_relaxed_device queue_load
#define lw_await_change64_relaxed_device queue_await_change
#include <lanewise/core/task_queue.h>
#undef lw_fetch_add64_relaxed_device
#undef lw_store64_relaxed_device
#undef lw_load64_relaxed_device
#undef lw_await_change64_relaxed_device

#define lw_fetch_add64_relaxed_device pool_fetch_add
#define lw_store64_relaxed_device slot_store
#define lw_load64_relaxed_device pool_load
#define lw_await_change64_relaxed_device pool_await_change
#include <lanewise/core/task_pool.h>
#undef lw_fetch_add64_relaxed_device
#undef lw_store64_relaxed_device
#undef lw_load64_relaxed_device
#undef lw_await_change64_relaxed_device

#include "theorems/crew.h"
