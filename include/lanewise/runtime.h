/* What every part of Lanewise shares: status codes, devices and streams. */
#ifndef LANEWISE_RUNTIME_H
#define LANEWISE_RUNTIME_H

#ifdef __cplusplus
extern "C" {
#endif

#define LW_VERSION "0.1.0"

typedef enum lw_status {
    LW_OK = 0,
    LW_ERROR_ARGUMENT,  /* the caller passed something that the call cannot take */
    LW_ERROR_INPUT,     /* a file is corrupt, cut short, or past a limit */
    LW_ERROR_IO,        /* a file cannot be opened, read or written */
    LW_ERROR_MEMORY,    /* the host or the GPU is out of memory */
    LW_ERROR_NO_GPU,    /* a GPU was demanded and none is usable */
    LW_ERROR_GPU,       /* a CUDA call failed */
    LW_ERROR_LAYOUT,    /* the program was compiled against headers of another layout */
    LW_ERROR_HEAP_FULL, /* the object would fit in an empty heap; collect and try again */
    LW_ERROR_TOO_LARGE, /* the object exceeds the whole heap */
    LW_ERROR_INVARIANT, /* a verifier found a fault */
} lw_status;

/* Fallible calls take one of these last, or NULL, and fill it in only when they fail. */
typedef struct lw_error {
    lw_status status;
    char message[508];
} lw_error;

typedef enum lw_device {
    LW_DEVICE_AUTO = 0, /* the current GPU if it is usable, otherwise the host */
    LW_DEVICE_GPU,
    LW_DEVICE_HOST,
} lw_device;

typedef struct lw_device_info {
    lw_device device; /* LW_DEVICE_GPU or LW_DEVICE_HOST */
    char name[256];   /* the card, or the host's thread count */
    char why[256];    /* why LW_DEVICE_AUTO took the host; otherwise empty */
} lw_device_info;

/* Tells what `wanted` comes to on this machine. */
lw_status lw_device_choose(lw_device wanted, lw_device_info *info, lw_error *error);

/* The same type as cudaStream_t. The host back end ignores streams and finishes each call
   before it returns. */
typedef struct CUstream_st *lw_stream;

#ifdef __cplusplus
}
#endif
#endif
