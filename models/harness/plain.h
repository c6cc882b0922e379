/* The plain accesses that a lane made since its last request. */
#ifndef MODELS_HARNESS_PLAIN_H
#define MODELS_HARNESS_PLAIN_H

#include <stdbool.h>
#include <stddef.h>

typedef struct plain_access {
    const unsigned char *start;
    size_t bytes;
    const void *caller;
    bool writes;
} plain_access;

/* Returns the accesses to the model's memory, with neighbours joined, and empties the log. */
const plain_access *plain_drain(size_t *count);

#endif
