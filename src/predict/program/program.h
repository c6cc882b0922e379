/* A kernel as the machine runs it: calls inlined, instructions broken into simple steps, and only
   those kept which an address or a branch depends on. It is the same for every launch. */
#ifndef LW_PREDICT_PROGRAM_H
#define LW_PREDICT_PROGRAM_H

#include "predict/ptx/module.h"

/* With its calls inlined. */
#define LW_MAX_INSTRUCTIONS (1U << 20)
/* Each takes about 10 KiB to count and report. */
#define LW_MAX_ACCESSES (1U << 16)
#define LW_MAX_LOOP_DEPTH 32U

/* Generic addresses are cut into windows. A region lies in the middle of its own, so that an
   address somewhat outside it still tells which region was meant. */
#define LW_WINDOW_BITS 40U
#define LW_SHARED_WINDOW (UINT64_C(1) << LW_WINDOW_BITS)
#define LW_LOCAL_WINDOW (UINT64_C(2) << LW_WINDOW_BITS)
#define LW_FIRST_REGION_WINDOW 3U

static inline uint64_t lw_region_address(uint32_t region) {
    return (2 * ((uint64_t)region + LW_FIRST_REGION_WINDOW) + 1) << (LW_WINDOW_BITS - 1);
}

typedef enum lw_op {
    /* These have closed forms on affine values. */
    LW_OP_MOVE,
    LW_OP_ADD,
    LW_OP_SUBTRACT,
    LW_OP_MULTIPLY, /* factors of the type `from`, which may be narrower */
    LW_OP_SCALE,    /* the product, shifted right by `amount` */
    LW_OP_DIVIDE,
    LW_OP_SHIFT_LEFT,
    LW_OP_SHIFT_RIGHT,
    LW_OP_AND,
    LW_OP_OR,
    LW_OP_XOR,
    LW_OP_COMPARE,
    LW_OP_SELECT,
    LW_OP_RESIZE,
    /* These need each lane's value. */
    LW_OP_COUNT_ONES,
    LW_OP_LEADING_ZEROS,
    LW_OP_REVERSE_BITS,
    LW_OP_EXTRACT,
    LW_OP_INSERT,
    LW_OP_PERMUTE_BYTES,
    LW_OP_TRUTH_TABLE,
    LW_OP_FUNNEL,
    LW_OP_REAL_FMA,
    LW_OP_REAL_DIVIDE,
    LW_OP_REAL_ROOT,
    LW_OP_REAL_EXTREME,
    LW_OP_REAL_COMPARE,
    LW_OP_REAL_CONVERT,
    /* These look at other lanes. */
    LW_OP_SHUFFLE,
    LW_OP_BALLOT,
    LW_OP_MATCH,
    LW_OP_REDUCE,
    /* These do more than compute. */
    LW_OP_OPAQUE, /* its results are not evaluated */
    LW_OP_UNSUPPORTED,
    LW_OP_LOAD,
    LW_OP_STORE,
    LW_OP_ATOMIC,
    LW_OP_BARRIER, /* with a source, it counts the threads for which that holds */
    LW_OP_TRAP,
    LW_OP_BRANCH,
} lw_op;

/* A comparison's `mode` has a bit for each outcome that makes it true. */
enum {
    LW_LESS = 1,
    LW_EQUAL = 2,
    LW_GREATER = 4,
    LW_UNORDERED = 8
};
enum {
    LW_SHUFFLE_UP,
    LW_SHUFFLE_DOWN,
    LW_SHUFFLE_XOR,
    LW_SHUFFLE_INDEX
};
enum {
    LW_REDUCE_ADD,
    LW_REDUCE_MIN,
    LW_REDUCE_MAX,
    LW_REDUCE_AND,
    LW_REDUCE_OR,
    LW_REDUCE_XOR
};
enum {
    LW_ROUND_NONE,
    LW_ROUND_NEAREST,
    LW_ROUND_ZERO,
    LW_ROUND_DOWN,
    LW_ROUND_UP
};
enum {
    LW_FUNNEL_LEFT = 1,
    LW_FUNNEL_CLAMP = 2
};
/* A memory step's `mode`. ptxas leaves all but the plain ones as they are. */
enum {
    LW_PLAIN,
    LW_READ_ONLY,
    LW_ORDERED,
    LW_MATRIX,
    LW_RETRIED,
    LW_ASYNC,
    LW_ASYNC_PAST_L1
};

/* Registers that a launch fills in. Each of the first four has three axes. */
enum {
    LW_REGISTER_THREAD = 0,
    LW_REGISTER_BLOCK = 3,
    LW_REGISTER_BLOCK_SHAPE = 6,
    LW_REGISTER_GRID_SHAPE = 9,
    LW_REGISTER_LANE = 12,
    LW_REGISTER_DYNAMIC_BYTES,
    LW_LAUNCH_REGISTERS,
};

typedef struct lw_register {
    uint8_t bits;
    bool is_constant;
    uint64_t value;
} lw_register;

/* A memory step's first source is its address, and its other operands are its elements. */
typedef struct lw_step {
    const lw_ptx_instruction *origin;
    lw_op op;
    lw_ptx_type type; /* of its results, or of an element */
    lw_ptx_type from; /* of its sources, or of its address */
    uint8_t mode;
    bool guard_negated;
    bool parts_accesses; /* ptxas merges no accesses across it */
    lw_space space;
    uint32_t guard;
    uint32_t first_operand; /* results, then sources */
    uint32_t results;
    uint32_t sources;
    uint32_t bytes;  /* that a lane accesses */
    uint64_t amount; /* an address's offset, a branch's target, or a shift */
    uint32_t first_access;
    uint32_t accesses;
} lw_step;

/* A machine instruction that accesses memory. A step may have none, or several. */
typedef struct lw_access {
    const lw_ptx_instruction *origin;
    lw_op op;
    uint8_t mode;
    uint32_t bytes;
    uint32_t element_bytes;
    int32_t offset;  /* from its step's address */
    uint32_t merged; /* the PTX instructions that it stands for */
    uint32_t loop;
    bool opens_batch; /* of loads that the warp waits for together */
} lw_access;

/* Blocks are in an order in which every edge leads forwards, but for a loop's last, empty block,
   which leads back to its first. The last block of all is the exit. */
typedef struct lw_block {
    uint32_t first_step;
    uint32_t end_step;
    uint32_t taken; /* where its branch leads, or LW_NONE */
    uint32_t next;  /* where other lanes go, or LW_NONE */
    uint32_t loop;  /* the innermost, or LW_NONE */
    uint32_t dominator;
    uint32_t far_dominator; /* a short cut, which makes a search take a logarithm's steps */
    uint32_t depth;         /* among the dominators */
    uint32_t instructions;
} lw_block;

typedef struct lw_loop {
    const lw_ptx_instruction *origin; /* a branch that closes it */
    uint32_t first_block;
    uint32_t last_block;
    uint32_t parent;
    uint32_t depth;         /* 1 for an outermost one */
    uint32_t first_carried; /* the registers that one iteration leaves to the next */
    uint32_t carried;
} lw_loop;

typedef struct lw_variable {
    const lw_ptx_symbol *symbol;
    uint32_t address_register;
    uint64_t offset; /* in shared or local memory */
} lw_variable;

typedef struct lw_program {
    const lw_ptx_module *module;
    const lw_ptx_function *kernel;
    lw_buffer steps, operands, registers, blocks, loops, accesses, carried;
    lw_buffer regions;     /* of lw_variable: the parameters, then global and constant variables */
    lw_buffer variables;   /* in shared and local memory */
    uint64_t shared_bytes; /* where dynamic shared memory begins */
    uint64_t local_bytes;
    bool has_generic_shared;                            /* a generic address may lead there */
    bool reads_shared, reads_local, counts_at_barriers; /* for values that matter */
    uint64_t *live; /* for each block, a bit for each register that it or a later one reads */
    uint32_t live_words;
} lw_program;

/* Call lw_program_free whether this succeeds or not. */
lw_status lw_program_build(const lw_ptx_module *module, const lw_ptx_function *kernel,
                           lw_program *program, lw_error *error);
void lw_program_free(lw_program *program);

static inline uint32_t *lw_results(const lw_program *program, const lw_step *step) {
    return LW_ITEMS(program->operands, uint32_t) + step->first_operand;
}

static inline uint32_t *lw_sources(const lw_program *program, const lw_step *step) {
    return lw_results(program, step) + step->results;
}

static inline bool lw_is_live(const lw_program *program, uint32_t block, uint32_t number) {
    return program->live[(size_t)block * program->live_words + number / 64] >> number % 64 & 1;
}

static inline bool lw_is_memory_op(lw_op op) {
    return op == LW_OP_LOAD || op == LW_OP_STORE || op == LW_OP_ATOMIC;
}

static inline uint64_t lw_low_bits(uint64_t value, uint32_t bits) {
    return bits >= 64 ? value : value & ((UINT64_C(1) << bits) - 1);
}

static inline int64_t lw_signed_bits(uint64_t value, uint32_t bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

/* To 64 bits, by the type's sign. */
static inline uint64_t lw_extend(uint64_t value, lw_ptx_type type) {
    return type.kind == 's' ? (uint64_t)lw_signed_bits(value, type.bits)
                            : lw_low_bits(value, type.bits);
}

static inline uint32_t lw_trailing_zeros(uint64_t value) {
    return value == 0 ? 64 : (uint32_t)__builtin_ctzll(value);
}

static inline uint32_t lw_fewer(uint32_t left, uint32_t right) {
    return left < right ? left : right;
}

#endif
