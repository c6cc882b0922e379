/* Ghost logs: tables with an entry for every 32-bit number, all zero to begin with. */
#ifndef LW_PROOFS_THEORY_LOGS_H
#define LW_PROOFS_THEORY_LOGS_H

#include <stdint.h>

/* In a struct, a log is a value. No pointer leads to one, so no store to memory disturbs it. */
typedef struct ghost_log {
    uint32_t at[0x100000000];
} ghost_log;

/*@ predicate blank(ghost_log log) = \forall integer index; log.at[index] == 0;

    predicate grows(ghost_log before, ghost_log after) =
        \forall integer index; before.at[index] != 0 ==> after.at[index] != 0; */

#endif
