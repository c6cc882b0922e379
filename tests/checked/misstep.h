/* A misstep: a back end calls one of the core's steps for one item too seldom or too often. */
#ifndef TESTS_MISSTEP_H
#define TESTS_MISSTEP_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct misstep {
    char step[32]; /* the step's name, without lw_ */
    uint64_t item;
    uint32_t calls; /* in place of the one */
    uint32_t shift; /* added to the item of the last call */
} misstep;

void plan_on_host(misstep planned);
void plan_on_gpu(misstep planned);

#ifdef __cplusplus
}
#endif
#endif
