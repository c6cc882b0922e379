/* The registers of the coalesced consensus, and what they hold.

   The deciders form two groups. In phase 0 a process's rivals are its own group, and in phase 1 the
   other. For each phase it has an own register, with its proposal, and shares a pair register with
   each rival, which names whichever of the two wrote it last. */
#ifndef LW_CORE_WAITFREE_CONTEST_H
#define LW_CORE_WAITFREE_CONTEST_H

#include <lanewise/core/waitfree_process.h>

#define LW_REGISTER_BANKS 32U
/* For each of two eras, phases and groups. The pair registers follow. */
#define LW_OWN_ROWS 8U
#define LW_GROUP_SIZE(deciders) (((deciders) + 1) / 2)
#define LW_REGISTER_WORDS(deciders)                                                                \
    ((LW_OWN_ROWS + 3 * LW_GROUP_SIZE(deciders)) * LW_REGISTER_BANKS)
/* A register holds a buffer or a process below this, and a round's tag above. */
#define LW_TAG_UNIT 64U
/* The longest era for which the tags, 1 to two eras, fit in a register. */
#define LW_ERA_ROUNDS 0x1000000U

typedef struct lw_seat {
    uint32_t group;
    uint32_t index;
} lw_seat;

/* One phase of one round. */
typedef struct lw_contest {
    uint32_t group_size;
    uint32_t phase;
    uint32_t era; /* 0 or 1 */
    uint32_t tag; /* rises within an era, and is never 0 */
} lw_contest;

#endif
