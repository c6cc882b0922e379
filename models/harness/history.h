/* The values that each word has had through the port, in coherence order, for as long as some
   lane may still see them. A lane may see the newest that it has heard of, and any after that.
   The age of a value is how many follow it. Memory itself holds the one of age 0. */
#ifndef MODELS_HARNESS_HISTORY_H
#define MODELS_HARNESS_HISTORY_H

#include "harness/knowledge.h"

typedef struct history_word {
    const void *address;
    uint32_t bytes;
} history_word;

typedef struct history_value {
    uint64_t value;
    holders carrier; /* 0 unless acquiring it tells of a release */
    bool sealed;     /* an atomic read it and wrote the next, so nothing may come between */
} history_value;

void history_clear(void);

/* How many values `lane` may see: at least one. */
uint32_t history_visible(uint32_t lane, history_word word);

history_value history_at(history_word word, uint32_t age);

/* From now on `lane` sees nothing older. */
void history_see(uint32_t lane, history_word word, uint32_t age);

/* Puts a value of `lane`'s right after the one of this age, which it seals if `atomic`. Call it
   before memory changes. */
void history_insert(uint32_t lane, history_word word, uint32_t age, uint64_t value, holders carrier,
                    bool atomic);

/* For a plain write, which is ordered against every other access unless it races. */
void history_overwrite(const void *start, size_t bytes);

/* A holder that no value is using. */
holders history_new_carrier(void);

void history_pass_on(transfer news);

/* Drops what only the lanes of `informed` could still see. Returns the carriers that are gone. */
holders history_settle(holders informed);

uint32_t history_save(void);
void history_restore(uint32_t number);

#endif
