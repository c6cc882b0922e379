/* Memory and streams, behind one interface for the host and the GPU. */
#ifndef LW_RUNTIME_DEVICE_H
#define LW_RUNTIME_DEVICE_H

#include <lanewise/runtime.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What cudaMalloc guarantees, and the host matches. */
#define LW_MEMORY_ALIGNMENT 256U

/* The streams that share a resource. */
typedef struct lw_stream_set {
    lw_stream *streams;
    size_t count;
    int gpu;
    struct CUevent_st *relay;     /* carries one stream's progress to another */
    struct CUevent_st *scattered; /* the last scatter outside a capture */
} lw_stream_set;

typedef struct lw_device_ops {
    lw_status (*allocate)(uint64_t bytes, void **memory, lw_error *error);
    void (*release)(void *memory);
    /* These two wait for the stream. A copy goes in any direction. */
    lw_status (*copy)(void *to, const void *from, uint64_t bytes, lw_stream stream,
                      lw_error *error);
    lw_status (*zero)(void *memory, uint64_t bytes, lw_stream stream, lw_error *error);
    lw_status (*check_readable)(const void *memory, const char *name, lw_error *error);
    /* Refuses a handle that was made for another GPU than the current one. */
    lw_status (*check_current)(int gpu, lw_error *error);

    lw_status (*streams_open)(lw_stream_set *set, lw_error *error);
    void (*streams_close)(lw_stream_set *set);
    /* Makes `stream` wait for the set, or the set for `stream`. Neither blocks the host.
       While `stream` is being captured, only members in the same capture take part. */
    lw_status (*gather)(lw_stream_set *set, lw_stream stream, lw_error *error);
    lw_status (*scatter)(lw_stream_set *set, lw_stream stream, lw_error *error);
} lw_device_ops;

extern const lw_device_ops lw_host_ops;
extern const lw_device_ops lw_gpu_ops;

/* Writes the current card's name if it is usable, otherwise why it is not. */
int lw_gpu_probe(char *text, size_t size);

typedef struct lw_gpu_limits {
    char name[256];
    int gpu;
    uint32_t multiprocessors;
    uint32_t shared_bytes; /* the most that a block can have */
    uint32_t l2_bytes;
} lw_gpu_limits;

/* Of the current card. */
lw_status lw_gpu_read_limits(lw_gpu_limits *limits, lw_error *error);
/* A card that does not tell its clocks leaves the caller's figures. */
lw_status lw_gpu_read_rates(double *cycles_per_ns, double *peak_bytes_per_ns, lw_error *error);

/* `device` is what lw_device_choose chose. */
const lw_device_ops *lw_device_ops_for(lw_device device);

/* Device memory that holds a copy of `data`. The caller releases it, on failure too. */
lw_status lw_device_upload(const lw_device_ops *ops, const void *data, uint64_t bytes,
                           void **memory, lw_stream stream, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
