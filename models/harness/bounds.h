/* What the runner tells a verifier, besides the bounds of model.h. */
#ifndef MODELS_HARNESS_BOUNDS_H
#define MODELS_HARNESS_BOUNDS_H

#include <stdint.h>

uint32_t bounds_setting(const char *name);

#endif
