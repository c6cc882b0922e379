/* What a user must know before trusting the figures. */
#include "predict/report/stages.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Unrolled code repeats itself, so a note is compared with this many before it. */
#define RECENT_NOTES 64U

__attribute__((format(printf, 4, 5))) static bool
add_note(lw_prediction *prediction, lw_location place, const char *kind, const char *format, ...) {
    lw_note note = {place, kind, place.path != NULL, ""};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(note.text, sizeof note.text, format, arguments);
    va_end(arguments);
    uint32_t count = LW_COUNT(prediction->notes, lw_note);
    for (uint32_t index = count - lw_fewer(count, RECENT_NOTES); index < count; index++) {
        const lw_note *other = &LW_ITEMS(prediction->notes, lw_note)[index];
        if (other->place.path == place.path && other->place.line == place.line &&
            strcmp(other->text, note.text) == 0) {
            return false;
        }
    }
    return lw_buffer_append(&prediction->notes, &note, sizeof note);
}

/* Empty unless it is a direct call. */
static lw_span callee_of(const lw_ptx_module *module, const lw_ptx_instruction *instruction) {
    for (uint32_t index = 0; index < instruction->operands; index++) {
        uint32_t number =
            LW_ITEMS(module->operands, lw_ptx_operand)[instruction->first_operand + index].symbol;
        const lw_ptx_symbol *symbols = LW_ITEMS(module->symbols, lw_ptx_symbol);
        if (number < LW_COUNT(module->symbols, lw_ptx_symbol) &&
            symbols[number].kind == LW_SYMBOL_FUNCTION) {
            return symbols[number].name;
        }
    }
    return (lw_span){(const unsigned char *)"", 0};
}

static void note_steps(lw_prediction *prediction) {
    const lw_program *program = &prediction->program;
    for (uint32_t index = 0; index < LW_COUNT(program->steps, lw_step); index++) {
        const lw_step *step = &LW_ITEMS(program->steps, lw_step)[index];
        if (!prediction->census.reached[index]) {
            continue;
        }
        lw_location place = lw_ptx_location(program->module, step->origin);
        lw_span callee = callee_of(program->module, step->origin);
        if (step->op == LW_OP_TRAP) {
            add_note(prediction, place, "trap",
                     "a thread traps or fails an assertion here, which ends a real launch");
        } else if (add_note(prediction, place, "unsupported",
                            "%.*s%s%.*s is not supported, so no total has an upper bound",
                            LW_SPAN_SHOWN(step->origin->opcode), callee.size > 0 ? " of " : "",
                            LW_SPAN_SHOWN(callee))) {
            lw_buffer_append(&prediction->unsupported, &step->origin,
                             sizeof(const lw_ptx_instruction *));
        }
    }
}

static void note_addresses(lw_prediction *prediction) {
    for (uint32_t index = 0; index < LW_COUNT(prediction->accesses, lw_finding); index++) {
        const lw_finding *finding = &LW_ITEMS(prediction->accesses, lw_finding)[index];
        const char *operation = lw_operation_name(finding->access);
        if (finding->tally->is_outside && finding->space == LW_SPACE_SHARED) {
            add_note(prediction, finding->place, "out-of-bounds",
                     "this %s is outside the block's %" PRIu64
                     " bytes of shared memory; is --shared right?",
                     operation,
                     prediction->program.shared_bytes + prediction->launch->shared_bytes);
        } else if (finding->tally->is_outside) {
            add_note(
                prediction, finding->place, "out-of-bounds", "this %s is outside %s", operation,
                finding->array_name != NULL ? finding->array_name
                                            : "every buffer; is a number given for a pointer?");
        }
        if (finding->tally->is_misaligned) {
            add_note(prediction, finding->place, "misaligned",
                     "this %s of %u bytes is misaligned, which ends a real launch", operation,
                     finding->access->bytes);
        }
    }
}

static void note_launch(lw_prediction *prediction) {
    const lw_census *census = &prediction->census;
    const lw_location everywhere = {0};
    const lw_region *region = NULL;
    for (uint32_t number = 0;
         (region = lw_region_at(prediction->machine, lw_region_address(number))) != NULL;
         number++) {
        if (region->is_raced) {
            add_note(
                prediction, everywhere, "raced",
                "one warp may write what another reads in %s, so its contents count as unknown",
                region->name);
        }
    }
    uint64_t shared_bytes = prediction->program.shared_bytes + prediction->launch->shared_bytes;
    if (shared_bytes > prediction->card->shared_bytes) {
        add_note(prediction, everywhere, "too-large",
                 "a block needs %" PRIu64 " bytes of shared memory, and the card gives one %u",
                 shared_bytes, prediction->card->shared_bytes);
    }
    if (census->skipped_blocks > 0) {
        add_note(
            prediction, everywhere, "sampled",
            "the counts are sampled, with a standard error of %.2g%%: at the work limit, %" PRIu64
            " of %" PRIu64 " blocks were left out; raise --work-limit to count them",
            100 * census->sampling_error, census->skipped_blocks,
            lw_launch_blocks(prediction->launch));
    }
}

bool lw_list_notes(lw_prediction *prediction) {
    note_steps(prediction);
    note_addresses(prediction);
    note_launch(prediction);
    return !prediction->notes.failed && !prediction->unsupported.failed;
}
