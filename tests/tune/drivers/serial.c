/* The reference: the C function as it was written. */
#include "driver.h"

int run_on_target(case_function *function, host_arrays *arrays) {
    return function(arrays->data, NULL);
}
