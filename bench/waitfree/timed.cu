#include <cstdint>

static __device__ __forceinline__ uint32_t meter() {
    return (uint32_t)clock();
}

#include "waitfree/kernel.h"

void launch_timed(setting chosen, outcome *out) {
    launch(chosen, out);
}
