/* The port's accesses to a launch's queues, and to its counts of dealt batches and ended crews.
   Other workers may write any of them at any time, so no contract mentions what a word holds. What
   is required is proved of every worker, and what is ensured is assumed of the others. */
#ifndef LW_PROOFS_PORT_TASK_QUEUES_H
#define LW_PROOFS_PORT_TASK_QUEUES_H

#include <lanewise/core/task_range.h>

/*@ predicate is_range(uint64_t *word) = \exists integer number;
        LW_BOARD_RANGES <= number < LW_BOARD_RANGES + launch.queues &&
        word == word_at(launch, number); */

/* A range's end starts as zero, no addition changes it, and each store keeps it in the plan. */
/*@ requires in_bounds: \valid(word) && (is_range(word) || word == word_at(launch, LW_BOARD_DEALT));
    requires ranges_in_plan: is_range(word) ==> range_end(amount) == 0;
    assigns \nothing;
    ensures ranges_in_plan: is_range(word) ==> range_end(\result) <= launch.batches;
    ensures overdraft_bounded: is_range(word) ==>
        range_next(\result) + range_next(amount) <= UINT32_MAX; */
uint64_t queue_fetch_add(uint64_t *word, uint64_t amount);

/*@ requires in_bounds: \valid(word) && is_range(word);
    requires ranges_in_plan: range_end(value) <= launch.batches;
    requires lets_go: range_next(value) <= range_end(value) || range_next(value) == LW_RANGE_CLOSED;
    assigns \nothing; */
void queue_store(uint64_t *word, uint64_t value);

/*@ requires in_bounds: \valid(word) && is_range(word);
    assigns \nothing; */
uint64_t queue_load(uint64_t *word);

/*@ requires in_bounds: \valid(word) && is_range(word);
    terminates \false;
    assigns \nothing; */
uint64_t queue_await_change(uint64_t *word, uint64_t seen);

/*@ requires in_bounds: \valid(word) && word == word_at(launch, LW_BOARD_LEFT);
    requires crews_counted: amount == 1;
    assigns \nothing;
    ensures crews_counted: \result < UINT32_MAX; */
uint64_t left_fetch_add(uint64_t *word, uint64_t amount); /* NOLINT(*-redundant-declaration) */

/*@ requires in_bounds: \valid(word);
    requires board_clean: value == 0;
    assigns \nothing; */
void clearing_store(uint64_t *word, uint64_t value); /* NOLINT(*-redundant-declaration) */

#endif
