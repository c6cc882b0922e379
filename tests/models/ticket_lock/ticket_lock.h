/* A ticket lock around a plain counter: a model that has nothing to do with the heap. */
#ifndef TICKET_LOCK_H
#define TICKET_LOCK_H

#include <lanewise/core/port.h>

typedef struct ticket_lock {
    uint32_t next;
    uint32_t serving;
    uint32_t counter;
} ticket_lock;

extern ticket_lock *lock;
extern uint32_t rounds;

void ticket_lock_lane(uint32_t number);
void observe_entry(void *unused);
void observe_exit(void *unused);

#endif
