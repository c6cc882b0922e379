/* How generated files make themselves known to the benchmark. Each includes its nest's `nest.h`, which
   defines NEST_NAME and NEST_ARGUMENTS, and little else, so that thousands of kernels compile quickly. */
#ifndef BENCH_TUNE_REGISTRY_H
#define BENCH_TUNE_REGISTRY_H

#include <cuda_runtime.h>

/* Numbers of one type, a `stride` apart in an array. */
struct tune_column {
    int array;
    char kind; /* f, i or u */
    size_t bytes, offset, stride, count;
};

struct tune_nest {
    const char *name;
    bool is_held_out;
    int runs;
    double tuning_ms;
    void (*reference)(void **arrays);
    const tune_column *columns; /* ends with a count of 0 */
};

/* A variant, or a launcher whose kernels can be exchanged. */
struct tune_launcher {
    const char *nest;
    const char *name;
    double predicted_ms;
    size_t (*workspace_bytes)();
    cudaError_t (*launch)(void **arrays, void *workspace, int stages);
};

/* Running it puts its kernel into the launcher of its layouts. */
struct tune_candidate {
    const char *nest;
    const char *launcher;
    int kernel;
    const char *options;
    double predicted_ms; /* of the function, with the model's choices for its other kernels */
    bool is_chosen;
    void (*install)();
};

bool enrol(const tune_nest &nest);
bool enrol(const tune_launcher &launcher);
bool enrol(const tune_candidate &candidate);

/* Becomes whichever pointer a launcher takes. */
struct any_pointer {
    void *address;
    template <typename Element> operator Element *() const {
        return (Element *)address;
    }
};

#define ENROL_LAUNCHER(prefix, name, predicted_ms)                                                 \
    static cudaError_t prefix##_adapter(void **arrays, void *workspace, int stages) {              \
        return prefix##_launch_stages(NEST_ARGUMENTS, workspace, stages, 0);                       \
    }                                                                                              \
    static const bool prefix##_is_enrolled = enrol(                                                \
        tune_launcher{NEST_NAME, name, predicted_ms, prefix##_workspace_bytes, prefix##_adapter});

#endif
