/* Permuting an array in shared memory without bank conflicts, inside your own kernel.
   docs/permute-shared.md is the manual.

   All threads of a block, which may have any shape, make each call together with the same
   arguments. The arrays are in shared memory, and aligned to their element and to 4 bytes. No call
   begins or ends with a barrier: put one after writing `in`, and one before reading `out`. */
#ifndef LANEWISE_DEVICE_PERMUTE_H
#define LANEWISE_DEVICE_PERMUTE_H

#include <lanewise/core/bank_schedule.h>
#include <lanewise/permute.h>

#ifdef __cplusplus
extern "C" {
#endif

/* What a kernel takes, by value. Its fields are private. */
typedef lw_bank_schedule lw_permute_view;

/* For a plan on the GPU whose method is LW_PERMUTE_SHARED. Valid while the plan is. */
lw_status lw_permute_plan_view(const lw_permute_plan *plan, lw_permute_view *view, lw_error *error);

#ifdef __cplusplus
}
#endif

#ifdef __CUDACC__
#include <lanewise/device/permute_moves.h>

/* Permutes `in` into `out`, which it must not overlap, reading the view's table as it goes. */
template <typename Element>
LW_WARP void lw_permute_block(lw_permute_view view, const Element *in, Element *out) {
    lw_trap_unless(view.element_bytes == sizeof(Element));
    lw_run_moves(view, lw_block_team(), lw_whole_input(view), lw_any_position(), lw_as_units(in),
                 lw_as_units(out));
}

/* Copies the view's table to `table`, which has room for the plan's `table_bytes`, and returns a
   view of the copy for this block. It needs no barrier: a thread reads only what it copied. */
LW_WARP lw_permute_view lw_permute_copy_table(lw_permute_view view, uint32_t *table) {
    lw_team team = lw_block_team();
    for (uint32_t slot = lw_first_slot(view, team); slot < view.slots; slot += team.workers) {
        table[slot] = view.moves[slot];
    }
    view.moves = table;
    return view;
}

/* A thread's part of a plan of up to MaxLength elements, held in registers, for blocks of exactly
   Threads threads. With Full, the plan has exactly MaxLength elements, which spares a test for each
   move. They must then fill whole rows of banks, and be shared evenly by whole warps. */
template <typename Element, uint32_t MaxLength, uint32_t Threads, bool Full = false>
class lw_permute_registers {
  public:
    __device__ __forceinline__ explicit lw_permute_registers(lw_permute_view view)
        : whole(lw_whole_input(view)) {
        lw_trap_unless(view.element_bytes == sizeof(Element));
        lw_trap_unless(Full ? view.length == MaxLength : view.length <= MaxLength);
        lw_trap_unless(lw_block_threads() == Threads);
        uint32_t first = lw_first_slot(view, {lw_block_thread(), WORKERS});
        lw_load_moves<sizeof(Element), Full>(view, first, WORKERS, moves);
    }

    /* `in` and `out` must not overlap. */
    __device__ __forceinline__ void apply(const Element *in, Element *out) const {
        lw_unit<sizeof(Element)> values[TURNS];
        lw_read_moved(moves, readable(), lw_any_position(), lw_as_units(in), values);
        lw_write_moved(moves, readable(), lw_any_position(), values, lw_as_units(out));
    }

    /* Has a __syncthreads() between its reads and its writes. */
    __device__ __forceinline__ void apply_in_place(Element *array) const {
        lw_unit<sizeof(Element)> values[TURNS];
        lw_read_moved(moves, readable(), lw_any_position(), lw_as_units(array), values);
        __syncthreads();
        lw_write_moved(moves, readable(), lw_any_position(), values, lw_as_units(array));
    }

  private:
    __device__ __forceinline__ lw_bank_window readable() const {
        return Full ? lw_any_position() : whole;
    }

    static_assert(
        !Full || (Threads % LW_WARP_LANES == 0 && MaxLength % Threads == 0 &&
                  LW_BANK_SLOTS(MaxLength, sizeof(Element)) == MaxLength),
        "Full needs whole warps, as many elements for each thread, and whole rows of banks");
    static_assert(MaxLength > 0 && MaxLength <= LW_BANK_MAX_BYTES / sizeof(Element),
                  "MaxLength elements must fit in shared memory");
    static constexpr uint32_t WORKERS = LW_BANK_WORKERS(Threads);
    static constexpr uint32_t TURNS =
        (uint32_t)(LW_BANK_SLOTS(MaxLength, sizeof(Element)) + WORKERS - 1) / WORKERS;

    lw_move moves[TURNS];
    lw_bank_window whole;
};

#endif
#endif
