/* A C function as the tuner sees it: loops, branches and assignments, with every size known. */
#ifndef LW_TUNE_NEST_H
#define LW_TUNE_NEST_H

#include "tune/nest/affine.h"
#include "tune/nest/work.h"

/* Arrays and scalars in memory, which a function may have. */
#define LW_MOST_ARRAYS 128U
#define LW_MOST_STATEMENTS 128U

/* Signed and unsigned alternate. C's _Bool is LW_U8. */
typedef enum lw_type {
    LW_I8,
    LW_U8,
    LW_I16,
    LW_U16,
    LW_I32,
    LW_U32,
    LW_I64,
    LW_U64,
    LW_F32,
    LW_F64,
} lw_type;

static inline bool lw_is_real(lw_type type) {
    return type >= LW_F32;
}

static inline uint32_t lw_type_bytes(lw_type type) {
    return type == LW_F32 ? 4 : type == LW_F64 ? 8 : 1U << (type / 2);
}

typedef struct lw_array lw_array;
typedef struct lw_expr lw_expr;
typedef struct lw_node lw_node;
typedef LW_LIST(const char *) lw_texts;

/* An array of numbers has one column, and an array of structs one for each member that is used. */
typedef struct lw_column {
    lw_array *array;
    const char *member;
    const char *name; /* for a pointer to this column alone */
    lw_type type;
    int64_t offset; /* in the struct */
    bool is_written;
} lw_column;

typedef enum lw_origin {
    LW_ORIGIN_PARAMETER,
    LW_ORIGIN_LOCAL,
    LW_ORIGIN_TABLE, /* constant, with an initialiser */
} lw_origin;

/* A scalar variable is an array of rank 0. */
struct lw_array {
    const char *spelling; /* as in the source */
    const char *name;     /* in emitted code */
    uint32_t line;
    uint32_t number; /* among the function's `arrays` */
    lw_origin origin;
    uint32_t rank;
    int64_t extents[LW_MOST_RANK];
    int64_t elements; /* less than the extents' product if the last row is not all used */
    bool is_sized;    /* otherwise there may be more elements, at places that data decides */
    int64_t element_bytes;
    const char *struct_name;
    LW_LIST(lw_column *) columns;
    uint32_t scope_depth; /* each turn of so many loops has a scalar of its own */
    lw_texts values;      /* of a table */
    lw_array *given;      /* the caller's copy, where the kernels use another layout */
};

typedef struct lw_ref {
    lw_column *column;
    uint32_t line;
    uint32_t number; /* among a kernel's `uses` */
    lw_affine subscripts[LW_MOST_RANK];
    lw_expr *computed[LW_MOST_RANK]; /* in place of a subscript that is not affine */
} lw_ref;

typedef enum lw_expr_kind {
    LW_EXPR_LITERAL,   /* `text` */
    LW_EXPR_INDEX,     /* `index`, converted to the type */
    LW_EXPR_HOLDS,     /* `index` >= 0 */
    LW_EXPR_PARAMETER, /* named `text` */
    LW_EXPR_REF,
    LW_EXPR_UNARY, /* the operator, or the function, is `text` */
    LW_EXPR_BINARY,
    LW_EXPR_CALL,
    LW_EXPR_CHOICE,
    LW_EXPR_CAST,
} lw_expr_kind;

struct lw_expr {
    lw_expr_kind kind;
    lw_type type;
    const char *text;
    double real; /* a literal's value */
    lw_affine index;
    bool may_wrap; /* `index` may lie outside the type */
    lw_ref *ref;
    uint32_t operand_count;
    lw_expr *operands[3];
};

typedef LW_LIST(lw_affine) lw_bounds;
typedef LW_LIST(lw_node *) lw_body;

/* Its counter goes up by 1, from the greatest lower bound, while all upper bounds hold. */
typedef struct lw_loop {
    const char *spelling; /* of the source's variable */
    const char *name;     /* of the counter */
    uint32_t line;
    uint32_t slot;
    lw_affine variable; /* from the counters */
    lw_bounds bounds;   /* each is >= 0; a lower bound has the counter once */
    lw_interval range;
    const struct lw_loop *source; /* in a kernel: the function's loop that this is */
} lw_loop;

typedef enum lw_node_kind {
    LW_NODE_LOOP,
    LW_NODE_BRANCH,
    LW_NODE_ASSIGN,
} lw_node_kind;

struct lw_node {
    lw_node_kind kind;
    uint32_t line;
    lw_loop *loop;
    lw_expr *condition;
    lw_body body, otherwise;
    lw_ref *target;
    lw_expr *value;
};

typedef struct lw_parameter {
    const char *spelling;
    const char *name;
    lw_array *array; /* or else it is a scalar of this type: */
    lw_type type;
    bool is_fixed; /* by -D, to: */
    int64_t value;
} lw_parameter;

typedef struct lw_function {
    const char *spelling;
    uint32_t line;
    LW_LIST(lw_parameter) parameters;
    LW_LIST(lw_array *) arrays;
    lw_body body;
    lw_texts names; /* that emitted code has taken */
} lw_function;

lw_expr *lw_expr_create(lw_work *work, lw_expr fields);
lw_node *lw_node_create(lw_work *work, lw_node fields);
lw_expr *lw_expr_of_ref(lw_work *work, lw_ref ref);
lw_node *lw_assignment(lw_work *work, lw_ref target, lw_expr *value);
/* A scalar variable. It is not yet among the function's `arrays`. */
lw_column *lw_scalar_create(lw_work *work, const char *spelling, const char *name, lw_type type,
                            uint32_t scope_depth);
void lw_array_add(lw_work *work, lw_function *function, lw_array *array);

bool lw_is_operator(const lw_expr *expr, const char *text);
bool lw_is_constant(const lw_expr *expr);
bool lw_ref_is_affine(const lw_ref *ref);
bool lw_refs_equal(const lw_ref *left, const lw_ref *right);
bool lw_exprs_equal(const lw_expr *left, const lw_expr *right);
bool lw_array_is_written(const lw_array *array);

/* The slots that it depends on, as bits. */
uint32_t lw_ref_slots(const lw_ref *ref);
uint32_t lw_expr_slots(const lw_expr *expr);
uint32_t lw_bounds_slots(lw_bounds bounds);

/* The index of an affine reference's element, were the array one row. */
lw_affine lw_ref_flattened(const lw_ref *ref);

/* Whether `expr` is <, <=, > or >= of two affine values. It then holds where `bound` >= 0. */
bool lw_comparison_bound(const lw_expr *expr, lw_affine *bound);

#endif
