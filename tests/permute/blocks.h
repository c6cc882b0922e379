/* Kernels such as a user would write around <lanewise/device/permute.h>. */
#ifndef TESTS_PERMUTE_BLOCKS_H
#define TESTS_PERMUTE_BLOCKS_H

#include <lanewise/device/permute.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The forms in registers take this length, in blocks of FEW_THREADS or MANY_THREADS. */
#define REGISTER_LENGTH 384U
#define FEW_THREADS 21U
#define MANY_THREADS 96U

typedef enum block_form {
    TABLE_IN_GLOBAL,
    TABLE_IN_SHARED,
    REGISTERS,
    REGISTERS_IN_PLACE,
} block_form;

typedef struct block_job {
    lw_permute_view view;
    block_form form;
    bool is_full; /* for a form in registers, with REGISTER_LENGTH and MANY_THREADS */
    uint32_t shape[3];
    uint32_t count; /* of arrays, which lie end to end; a block permutes each */
} block_job;

/* Waits for the kernel. */
bool permute_in_blocks(block_job job, const unsigned char *in, unsigned char *out);

#ifdef __cplusplus
}
#endif
#endif
