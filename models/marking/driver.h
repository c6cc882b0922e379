/* The set-ups that driver.pml calls. */
#ifndef MODELS_MARKING_DRIVER_H
#define MODELS_MARKING_DRIVER_H

#include <stdint.h>

void marking_start_pairs(uint32_t objects, const unsigned char *targets, uint32_t second_root,
                         uint32_t queue_capacity, uint32_t strategy);

void marking_start_chosen(uint32_t heap, uint32_t queue_capacity, uint32_t array_capacity,
                          uint32_t strategy);

#endif
