/* What the lanes of a warp, or the threads of a block, do together. */
#include "predict/program/lowering.h"

static uint32_t members_at(lw_lowering *lowering, uint32_t position) {
    return position < lowering->now.positions ? lw_source(lowering, position, LW_U32)
                                              : lw_constant(lowering, UINT32_MAX);
}

/* Unlike other values in between, these are computed under the guard, which decides who takes part. */
static uint32_t together(lw_lowering *lowering, lw_step step, uint32_t value, uint32_t members) {
    uint32_t operands[] = {lw_new_register(lowering, 32), value, members};
    step.type = LW_U32;
    step.results = 1;
    step.sources = members == LW_NONE ? 1 : 2;
    lw_emit(lowering, step, operands);
    return operands[0];
}

static uint32_t ballot(lw_lowering *lowering, uint32_t predicate, uint32_t members) {
    return together(lowering, (lw_step){.op = LW_OP_BALLOT}, predicate, members);
}

static void lower_shuffle(lw_lowering *lowering) {
    uint32_t results = 0;
    const lw_ptx_operand *to = lw_operand_at(lowering, 0, &results);
    uint32_t operands[] = {lw_written(lowering, to),
                           results > 1 ? lw_written(lowering, to + 1)
                                       : lw_new_register(lowering, 1),
                           lw_source(lowering, 1, LW_U32), lw_source(lowering, 2, LW_U32),
                           lw_source(lowering, 3, LW_U32)};
    int mode = lw_which_modifier(lowering, "up down bfly idx");
    if (mode < 0) {
        lw_lowering_fail(lowering, "names no direction");
    }
    lw_step step = {
        .op = LW_OP_SHUFFLE, .type = LW_U32, .mode = (uint8_t)mode, .results = 2, .sources = 3};
    lw_emit(lowering, step, operands);
}

static uint32_t vote(lw_lowering *lowering) {
    uint32_t members = members_at(lowering, 2);
    uint32_t votes = ballot(lowering, lw_source(lowering, 1, LW_PREDICATE), members);
    if (lw_has_modifier(lowering, "ballot")) {
        return votes;
    }
    uint32_t zero = lw_constant(lowering, 0);
    if (lw_has_modifier(lowering, "any")) {
        return lw_compare(lowering, LW_GREATER, LW_U32, votes, zero);
    }
    uint32_t voters = ballot(lowering, lw_constant(lowering, 1), members);
    uint32_t all = lw_compare(lowering, LW_EQUAL, LW_U32, votes, voters);
    return lw_has_modifier(lowering, "all")
               ? all
               : lw_binary(lowering, LW_OP_OR, LW_PREDICATE, all,
                           lw_compare(lowering, LW_EQUAL, LW_U32, votes, zero));
}

static void lower_match(lw_lowering *lowering) {
    uint32_t results = 0;
    const lw_ptx_operand *to = lw_operand_at(lowering, 0, &results);
    uint32_t members = members_at(lowering, 2);
    lw_step step = {.op = LW_OP_MATCH, .from = lowering->now.type};
    uint32_t peers = together(lowering, step, lw_source(lowering, 1, step.from), members);
    if (lw_has_modifier(lowering, "all")) {
        uint32_t voters = ballot(lowering, lw_constant(lowering, 1), members);
        uint32_t all = lw_compare(lowering, LW_EQUAL, LW_U32, peers, voters);
        peers = lw_select(lowering, LW_U32, peers, lw_constant(lowering, 0), all);
        if (results > 1) {
            lw_assign_result(lowering, lw_written(lowering, to + 1), all);
        }
    }
    lw_assign_result(lowering, lw_written(lowering, to), peers);
}

static void lower_barrier(lw_lowering *lowering) {
    const lw_decoded *now = &lowering->now;
    bool counts = lw_has_modifier(lowering, "red");
    lw_step step = {.op = LW_OP_BARRIER, .type = LW_U32, .parts_accesses = true};
    /* The machine keeps warps in step only at barriers of the whole block. */
    step.mode = lw_has_modifier(lowering, "arrive cluster") || now->positions != (counts ? 3U : 1U);
    if (!counts || now->positions < 3) {
        lw_emit(lowering, step, NULL);
        return;
    }
    uint32_t predicate = lw_source(lowering, now->positions - 1, LW_PREDICATE);
    bool wants_all = lw_has_modifier(lowering, "and");
    predicate =
        lw_binary(lowering, LW_OP_XOR, LW_PREDICATE, predicate, lw_constant(lowering, wants_all));
    uint32_t count = together(lowering, step, predicate, LW_NONE);
    lw_assign_result(lowering, lw_result(lowering),
                     lw_has_modifier(lowering, "popc")
                         ? count
                         : lw_compare(lowering, wants_all ? LW_EQUAL : LW_GREATER, LW_U32, count,
                                      lw_constant(lowering, 0)));
}

bool lw_lower_collective(lw_lowering *lowering) {
    int reduction = lw_which_modifier(lowering, "add min max and or xor");
    lw_ptx_type type = lowering->now.type;
    if (lw_is_named(lowering, "shfl") && lw_expect_operands(lowering, 4, 5)) {
        lower_shuffle(lowering);
    } else if (lw_is_named(lowering, "vote") && lw_expect_operands(lowering, 2, 3)) {
        lw_assign_result(lowering, lw_result(lowering), vote(lowering));
    } else if (lw_is_named(lowering, "activemask") && lw_expect_operands(lowering, 1, 1)) {
        lw_assign_result(lowering, lw_result(lowering),
                         ballot(lowering, lw_constant(lowering, 1), members_at(lowering, 1)));
    } else if (lw_is_named(lowering, "match") && type.kind == 'b' &&
               lw_expect_operands(lowering, 3, 3)) {
        lower_match(lowering);
    } else if (lw_is_named(lowering, "redux") && reduction >= 0 && type.kind != 'f' &&
               type.bits == 32 && lw_expect_operands(lowering, 3, 3)) {
        lw_step step = {.op = LW_OP_REDUCE, .from = type, .mode = (uint8_t)reduction};
        lw_assign_result(
            lowering, lw_result(lowering),
            together(lowering, step, lw_source(lowering, 1, type), members_at(lowering, 2)));
    } else if (lw_is_named(lowering, "membar fence") ||
               (lw_is_named(lowering, "bar") && lw_has_modifier(lowering, "warp"))) {
        lw_emit(lowering, (lw_step){.op = LW_OP_OPAQUE, .parts_accesses = true}, NULL);
    } else if (lw_is_named(lowering, "bar barrier")) {
        lower_barrier(lowering);
    } else {
        return false;
    }
    return true;
}
