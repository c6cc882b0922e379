/* What a process knows of a wait-free object, and the sizes of the object's tables.

   An object's history is a sequence of rounds. In each, the deciders propose records, and agree on
   one of them. A decision is a round and the buffer that holds its record. */
#ifndef LW_CORE_WAITFREE_PROCESS_H
#define LW_CORE_WAITFREE_PROCESS_H

#include <lanewise/core/port/warp.h>

/* Keeps the index of a word of the records below 2^32. */
#define LW_MAX_PROCESSES 16384U
#define LW_MAX_STATE_WORDS 64U
#define LW_MAX_ARGUMENT_WORDS 8U
#define LW_MAX_RESULT_WORDS 8U
/* The warps of a block. */
#define LW_MAX_COALESCED_DECIDERS 32U
/* A decision holds its buffer below this, and its round above. */
#define LW_DECISION_UNIT 65536U

/* These are macros, since they also size arrays in shared memory. */
#define LW_ROWS_OF(processes) (((processes) + LW_LANES - 1) / LW_LANES)
/* A row of toggles, and a row for each word of an argument. */
#define LW_ANNOUNCEMENT_WORDS(processes, argument_words) ((1 + (argument_words)) * (processes))
/* The state; the toggle of each process's last applied operation, as bits; and a row for each word
   of their results. */
#define LW_RECORD_WORDS(processes, state_words, result_words)                                      \
    ((state_words) + LW_ROWS_OF(processes) + (result_words) * (processes))
/* A decider fills one while the other may hold the latest record. */
#define LW_BUFFERS(deciders) (2 * (deciders))
/* Meant to outlast one process's work on a round, which grows with the rows. */
#define LW_PATIENCE(processes) (32 * LW_ROWS_OF(processes))

typedef struct lw_process {
    uint64_t *ledger;    /* the latest decision that each decider knows; or, by CAS, one for all */
    uint32_t *registers; /* of the coalesced consensus */
    uint32_t *claim;     /* a hint: the last round that someone has begun to work on */
    uint32_t *announcements;
    uint32_t *records;
    uint32_t processes;
    uint32_t deciders; /* the first processes. The others only announce and wait */
    uint32_t state_words;
    uint32_t argument_words;
    uint32_t result_words;
    uint32_t era_rounds; /* registers count rounds modulo two eras */
    uint32_t patience;   /* polls, for a round that is claimed, before working on it too */
    uint32_t number;
    lw_scope scope;
    bool coalesced;
} lw_process;

#endif
