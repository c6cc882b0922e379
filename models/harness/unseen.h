/* Plain writes that some lane has not heard of. While that lane runs, memory shows it the bytes
   from before them. Such a read is always a data race, so trying other values would find no
   more faults; the oldest shows best what the race can do. */
#ifndef MODELS_HARNESS_UNSEEN_H
#define MODELS_HARNESS_UNSEEN_H

#include "harness/knowledge.h"

void unseen_clear(void);

/* Around each run of a lane. Memory must have been saved just before. */
void unseen_hide(uint32_t lane);
void unseen_reveal(uint32_t lane);

/* Between those two: the lane has written these bytes. */
void unseen_written(uint32_t lane, const void *start, size_t bytes);

/* Between those two: what up to 8 bytes hold for `lane`, apart from its writes in this run. */
uint64_t unseen_value(uint32_t lane, const void *start, size_t bytes);

void unseen_pass_on(transfer news);

/* Drops what only the lanes of `informed` have yet to hear of. */
void unseen_settle(holders informed);

uint32_t unseen_save(void);
void unseen_restore(uint32_t number);

#endif
