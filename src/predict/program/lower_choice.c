/* Comparing and selecting. */
#include "predict/program/lowering.h"

static uint32_t comparison(lw_lowering *lowering) {
    /* A test's place in this list is its set of outcomes; the last four are for unsigned numbers. */
    int test = lw_which_modifier(
        lowering, "- lt eq le gt ne ge num nan ltu equ leu gtu neu geu - - lo - ls hi - hs");
    if (test < 0) {
        lw_lowering_fail(lowering, "names no comparison");
    }
    lw_ptx_type type = lowering->now.from;
    type.kind = (char)(test >= 16 ? 'u' : type.kind);
    return lw_compare(lowering, (uint8_t)(test & 15), type, lw_source(lowering, 1, type),
                      lw_source(lowering, 2, type));
}

static uint32_t combined(lw_lowering *lowering, uint32_t truth) {
    int how = lw_which_modifier(lowering, "and or xor");
    return how < 0 ? truth
                   : lw_binary(lowering, (lw_op)(LW_OP_AND + how), LW_PREDICATE, truth,
                               lw_source(lowering, 3, LW_PREDICATE));
}

static void lower_test(lw_lowering *lowering) {
    uint32_t results = 0;
    const lw_ptx_operand *to = lw_operand_at(lowering, 0, &results);
    uint32_t first = lw_written(lowering, to);
    uint32_t truth = comparison(lowering);
    if (results > 1) {
        uint32_t second = lw_written(lowering, to + 1);
        uint32_t opposite =
            lw_binary(lowering, LW_OP_XOR, LW_PREDICATE, truth, lw_constant(lowering, 1));
        opposite = combined(lowering, opposite);
        truth = combined(lowering, truth);
        lw_assign_result(lowering, second, opposite);
    } else {
        truth = combined(lowering, truth);
    }
    if (lw_is_named(lowering, "set")) {
        uint32_t yes =
            lw_constant(lowering, lowering->now.type.kind == 'f' ? 0x3f800000 : UINT32_MAX);
        truth = lw_select(lowering, LW_U32, yes, lw_constant(lowering, 0), truth);
    }
    lw_assign_result(lowering, first, truth);
}

static void lower_selection(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    uint32_t result = lw_result(lowering);
    uint32_t condition =
        lw_is_named(lowering, "selp")
            ? lw_source(lowering, 3, LW_PREDICATE)
            : lw_compare(lowering, LW_EQUAL | LW_GREATER, now->from,
                         lw_source(lowering, 3, now->from), lw_constant(lowering, 0));
    lw_assign_result(lowering, result,
                     lw_select(lowering, now->type, lw_source(lowering, 1, now->type),
                               lw_source(lowering, 2, now->type), condition));
}

bool lw_lower_choice(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    if (!lw_is_named(lowering, "setp set selp slct") || now->type.kind == 0 ||
        now->type.kind == 'x' || now->from.kind == 'x') {
        return false;
    }
    if (lw_is_named(lowering, "selp slct")) {
        if (lw_expect_operands(lowering, 4, 4)) {
            lower_selection(lowering);
        }
    } else {
        uint32_t operands = lw_has_modifier(lowering, "and or xor") ? 4 : 3;
        if (lw_expect_operands(lowering, operands, operands)) {
            lower_test(lowering);
        }
    }
    return true;
}
