/* Wait-free objects: each call ends within a bound on its own steps, whatever other processes do
   or fail to do. docs/waitfree.md is the manual.

   A process is a host thread, or a whole warp: all 32 of its lanes make each call together, with
   the same arguments, and get the same result. The objects of this header lie in global memory or
   the host's. <lanewise/device/waitfree.h> has those in shared memory, which take the same calls. */
#ifndef LANEWISE_WAITFREE_H
#define LANEWISE_WAITFREE_H

#include <lanewise/core/waitfree_consensus.h>
#include <lanewise/core/waitfree_resilient.h>
#include <lanewise/core/waitfree_word.h>
#include <lanewise/runtime.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes when a struct of this header, or what a user's kernel inlines, does. */
#define LW_WAITFREE_LAYOUT 1U

/* Declares a function of your own that, like these, serves kernels and host threads. */
#define LW_PORTABLE LW_CORE

typedef enum lw_waitfree_kind {
    LW_WAITFREE_WORD = 0,  /* 64 bits, for lw_word_fetch_add64 and its like */
    LW_WAITFREE_RMW,       /* any state, for lw_rmw_apply */
    LW_WAITFREE_CONSENSUS, /* a value for each round, for lw_consensus_propose */
} lw_waitfree_kind;

/* Zero is the default of each field but `processes`. Words have 32 bits. A size that the kind has
   no use for must be 0. */
typedef struct lw_waitfree_options {
    uint32_t processes; /* up to LW_MAX_PROCESSES */
    lw_waitfree_kind kind;
    uint32_t state_words; /* or those of a consensus value; default 1, up to LW_MAX_STATE_WORDS */
    uint32_t argument_words; /* default 1, up to LW_MAX_ARGUMENT_WORDS */
    uint32_t result_words;   /* default 1, up to LW_MAX_RESULT_WORDS */
    const void *initial;     /* the first state, in host memory; default, zeros */
    lw_device device;
} lw_waitfree_options;

typedef struct lw_waitfree lw_waitfree;

/* What a kernel takes, by value. Its fields, and those of lw_process, are private. */
typedef struct lw_waitfree_view {
    lw_process any;
} lw_waitfree_view;

/* Call it through lw_waitfree_create. */
lw_status lw_waitfree_create_for_layout(uint32_t layout, const lw_waitfree_options *options,
                                        lw_waitfree **object, lw_stream stream, lw_error *error);

/* Waits for the stream. An object on a GPU lives on the current CUDA device. */
static inline lw_status lw_waitfree_create(const lw_waitfree_options *options, lw_waitfree **object,
                                           lw_stream stream, lw_error *error) {
    return lw_waitfree_create_for_layout(LW_WAITFREE_LAYOUT, options, object, stream, error);
}

/* Takes NULL too. */
void lw_waitfree_destroy(lw_waitfree *object);

/* The view stays valid until the object is destroyed. */
lw_waitfree_view lw_waitfree_get_view(const lw_waitfree *object);
lw_device lw_waitfree_get_device(const lw_waitfree *object);

/* Waits for the stream, and copies the state, or the latest round's value, to host memory. No
   process may be running. */
lw_status lw_waitfree_read(const lw_waitfree *object, void *state, lw_stream stream,
                           lw_error *error);

/* `number` is below the object's processes, and one caller uses it at a time. A process holds no
   state: join again whenever you like. The number of one that stopped within a call is spent. */
LW_PORTABLE lw_process lw_waitfree_join(lw_waitfree_view view, uint32_t number) {
    LW_REQUIRE(number < view.any.processes);
    lw_process self = view.any;
    self.number = number;
    /* As constants, these spare a kernel the code of the other forms. */
    self.deciders = self.processes;
    self.scope = LW_SCOPE_DEVICE;
    self.coalesced = false;
    return self;
}

/* Runs function(state, argument, result) as one indivisible operation. All calls on an object name
   the same function. Any process may run it, for any operation and more than once, so it must
   depend on nothing but the state and the argument, change nothing but the state and the result,
   and end. It only ever gets a state that the operations could have left, and a zeroed result. */
LW_PORTABLE void lw_rmw_apply(lw_process self, lw_rmw_function *function, const uint32_t *argument,
                              uint32_t *result) {
    LW_REQUIRE(self.argument_words > 0);
    if (self.deciders == self.processes || self.number < self.deciders) {
        lw_rmw_as_decider(self, function, argument, result);
    } else {
        lw_rmw_as_client(self, argument, result);
    }
}

/* For a decider of a resilient object that has nothing to apply: applies what clients are waiting
   for. Returns whether there was any. For a client it does nothing. */
LW_PORTABLE bool lw_rmw_serve(lw_process self, lw_rmw_function *function) {
    LW_REQUIRE(self.argument_words > 0);
    return self.number < self.deciders && lw_serve(self, function);
}

/* Private. */
LW_PORTABLE uint64_t lw_word_apply(lw_process self, uint32_t kind, uint64_t operand,
                                   uint64_t expected) {
    LW_REQUIRE(self.state_words == LW_WORD_STATE_WORDS);
    LW_REQUIRE(self.argument_words == LW_WORD_ARGUMENT_WORDS);
    LW_REQUIRE(self.result_words == LW_WORD_RESULT_WORDS);
    /* As constants, these keep a kernel's copies in registers. */
    self.state_words = LW_WORD_STATE_WORDS;
    self.argument_words = LW_WORD_ARGUMENT_WORDS;
    self.result_words = LW_WORD_RESULT_WORDS;
    uint32_t argument[LW_WORD_ARGUMENT_WORDS] = {kind, (uint32_t)operand, (uint32_t)(operand >> 32),
                                                 (uint32_t)expected, (uint32_t)(expected >> 32)};
    uint32_t result[LW_WORD_RESULT_WORDS];
    lw_rmw_apply(self, lw_word_function, argument, result);
    return lw_join_halves(result);
}

/* Each returns the value before. Those of 32 bits work on the low half, and leave the high one. */
LW_PORTABLE uint64_t lw_word_fetch_add64(lw_process self, uint64_t amount) {
    return lw_word_apply(self, LW_WORD_ADD, amount, 0);
}

LW_PORTABLE uint64_t lw_word_swap64(lw_process self, uint64_t value) {
    return lw_word_apply(self, LW_WORD_SWAP, value, 0);
}

LW_PORTABLE uint64_t lw_word_compare_swap64(lw_process self, uint64_t expected, uint64_t desired) {
    return lw_word_apply(self, LW_WORD_COMPARE_SWAP, desired, expected);
}

LW_PORTABLE uint32_t lw_word_fetch_add32(lw_process self, uint32_t amount) {
    return (uint32_t)lw_word_apply(self, LW_WORD_NARROW + LW_WORD_ADD, amount, 0);
}

LW_PORTABLE uint32_t lw_word_swap32(lw_process self, uint32_t value) {
    return (uint32_t)lw_word_apply(self, LW_WORD_NARROW + LW_WORD_SWAP, value, 0);
}

LW_PORTABLE uint32_t lw_word_compare_swap32(lw_process self, uint32_t expected, uint32_t desired) {
    return (uint32_t)lw_word_apply(self, LW_WORD_NARROW + LW_WORD_COMPARE_SWAP, desired, expected);
}

LW_PORTABLE bool lw_word_serve(lw_process self) {
    return lw_rmw_serve(self, lw_word_function);
}

/* Proposes a value for `round`, and returns the latest round that it found decided.
     - `round`: `decision` has the one value that all callers get for it, which one of them proposed.
     - More: the round is over, and its value is gone.
     - Less: the round before is still open, and nothing was proposed.
   In the last two cases `decision` holds nothing of use. It may be the same array as `proposal`.
   Round 0 is decided from the start, for the initial value. */
LW_PORTABLE uint64_t lw_consensus_propose(lw_process self, uint64_t round, const uint32_t *proposal,
                                          uint32_t *decision) {
    LW_REQUIRE(self.argument_words == 0);
    return lw_propose(self, round, proposal, decision);
}

#ifdef __cplusplus
}
#endif
#endif
