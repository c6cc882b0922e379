/* Taking an instruction apart. */
#include "predict/program/lowering.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lw_lowering_fail(lw_lowering *lowering, const char *format, ...) {
    if (lowering->status == LW_OK) {
        char cause[256];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
        const lw_ptx_instruction *origin = lowering->now.origin;
        lw_set_input_error(lowering->error, lowering->program->module->path, "line", origin->line,
                           "'%.*s' %s", LW_SPAN_SHOWN(origin->opcode), cause);
        lowering->status = LW_ERROR_INPUT;
    }
}

/* Splits off what precedes the next separator. */
static lw_span next_word(lw_span *rest, char separator) {
    const unsigned char *end = memchr(rest->data, separator, rest->size);
    lw_span word = {rest->data, end != NULL ? (size_t)(end - rest->data) : rest->size};
    size_t taken = word.size + (end != NULL);
    *rest = (lw_span){rest->data + taken, rest->size - taken};
    return word;
}

static int index_among(lw_span word, const char *words) {
    lw_span rest = {(const unsigned char *)words, strlen(words)};
    for (int index = 0; rest.size > 0; index++) {
        lw_span other = next_word(&rest, ' ');
        if (other.size == word.size && memcmp(other.data, word.data, word.size) == 0) {
            return index;
        }
    }
    return -1;
}

void lw_decode(lw_lowering *lowering, const lw_ptx_instruction *instruction) {
    lw_decoded *now = &lowering->now;
    *now = (lw_decoded){.origin = instruction,
                        .modifiers = instruction->opcode,
                        .space = LW_SPACE_GENERIC,
                        .guard = LW_NONE};
    now->name = next_word(&now->modifiers, '.');
    for (lw_span rest = now->modifiers; rest.size > 0;) {
        lw_span word = next_word(&rest, '.');
        lw_ptx_type type = lw_ptx_type_named(word);
        now->type = now->type.kind != 0 ? now->type : type;
        now->from = type.kind != 0 ? type : now->from;
        now->space = now->space != LW_SPACE_GENERIC ? now->space : lw_ptx_space_named(word);
    }
    if (instruction->operands > 0 || instruction->is_guarded) {
        now->operands = LW_ITEMS(lowering->program->module->operands, lw_ptx_operand) +
                        instruction->first_operand;
        now->positions =
            instruction->operands > 0 ? now->operands[instruction->operands - 1].position + 1 : 0;
    }
    if (instruction->is_guarded) {
        lw_ptx_operand guard = now->operands[-1];
        now->guard_negated = guard.is_negated;
        guard.is_negated = false;
        now->guard = lw_read(lowering, &guard, LW_PREDICATE);
    }
}

bool lw_is_named(const lw_lowering *lowering, const char *names) {
    return index_among(lowering->now.name, names) >= 0;
}

int lw_which_modifier(const lw_lowering *lowering, const char *words) {
    int index = -1;
    for (lw_span rest = lowering->now.modifiers; index < 0 && rest.size > 0;) {
        index = index_among(next_word(&rest, '.'), words);
    }
    return index;
}

bool lw_has_modifier(const lw_lowering *lowering, const char *word) {
    return lw_which_modifier(lowering, word) >= 0;
}

bool lw_expect_operands(lw_lowering *lowering, uint32_t least, uint32_t most) {
    uint32_t given = lowering->now.positions;
    if (given < least || given > most) {
        lw_lowering_fail(lowering, "takes %s%u operands, not %u",
                         least == most   ? ""
                         : given < least ? "at least "
                                         : "at most ",
                         given < least ? least : most, given);
    }
    return lowering->status == LW_OK;
}

const lw_ptx_operand *lw_operand_at(const lw_lowering *lowering, uint32_t position,
                                    uint32_t *members) {
    static const lw_ptx_operand MISSING = {.kind = LW_OPERAND_SINK};
    const lw_ptx_operand *first = &MISSING;
    uint32_t count = 0;
    for (uint32_t index = 0; index < lowering->now.origin->operands; index++) {
        if (lowering->now.operands[index].position == position && count++ == 0) {
            first = &lowering->now.operands[index];
        }
    }
    if (members != NULL) {
        *members = count;
    }
    return first;
}

const lw_ptx_symbol *lw_symbol_of(const lw_lowering *lowering, const lw_ptx_operand *operand) {
    return operand->kind == LW_OPERAND_SYMBOL
               ? &LW_ITEMS(lowering->program->module->symbols, lw_ptx_symbol)[operand->symbol]
               : NULL;
}
