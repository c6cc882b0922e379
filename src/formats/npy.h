/* NumPy's .npy files, versions 1.0 to 3.0, of any dtype that has a fixed size. */
#ifndef LW_FORMATS_NPY_H
#define LW_FORMATS_NPY_H

#include "runtime/input.h"

/* As in NumPy. */
#define LW_NPY_MAX_AXES 64U
/* Room for half a million fields. */
#define LW_NPY_MAX_HEADER_BYTES (16U * 1024 * 1024)

typedef struct lw_npy_type {
    char name[48]; /* such as "<f4"; for a structured dtype, as for raw bytes, "|V12" */
    char kind;     /* NumPy's letter: one of b, i, u, f, c, m, M, S, U and V */
    bool swapped;  /* its byte order is not this machine's; never set for a structured dtype */
    uint64_t bytes;
} lw_npy_type;

typedef struct lw_npy_shape {
    uint32_t axes;
    uint64_t lengths[LW_NPY_MAX_AXES];
} lw_npy_shape;

typedef struct lw_npy {
    lw_npy_type type;
    lw_npy_shape shape;
    bool fortran_order; /* the first axis varies fastest */
    uint64_t data_bytes;
    lw_buffer header; /* all of the file that precedes the data */
    lw_buffer data;   /* as in the file */
} lw_npy;

/* Reading has two steps, so that an array can be refused before its data is read.
   Call lw_npy_free whether they succeed or not. */
lw_status lw_npy_read_header(lw_input *input, lw_npy *array, lw_error *error);
/* The file must end with the data. */
lw_status lw_npy_read_data(lw_input *input, lw_npy *array, lw_error *error);

/* Puts the data, but not the header, into this machine's byte order. */
void lw_npy_make_native(lw_npy *array);

/* Writes `data_bytes` of other data under the array's header, whole or not at all. */
lw_status lw_npy_write_like(const char *path, const lw_npy *array, const void *data,
                            lw_error *error);

void lw_npy_free(lw_npy *array);

#endif
