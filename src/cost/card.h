/* A GPU, as the cost model sees it. The descriptions are data, in cards/. */
#ifndef LW_COST_CARD_H
#define LW_COST_CARD_H

#include <lanewise/runtime.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LW_SECTOR_BYTES 32U
/* What the L2 fetches from memory on a miss. */
#define LW_FETCH_BYTES 64U

/* Apart from `gpu`, the fields are a description's keys, which docs/cards.md explains. */
typedef struct lw_card {
    char name[256];
    int gpu; /* CUDA's number for it, or -1 for a card that is only described */
    uint32_t multiprocessors;
    uint32_t shared_bytes;
    uint32_t l2_bytes;
    double cycles_per_ns;
    double peak_bytes_per_ns;
    double streamed_share_of_peak;
    double scattered_share_of_peak;
    double l2_bytes_per_cycle;
    double l2_sectors_per_cycle;
    double kept_share_of_l2;
    double launch_ns;
    uint32_t resident_warps;
    uint32_t resident_blocks;
    double instructions_per_cycle;
    double memory_latency_ns;
    double l2_latency_ns;
    double block_ns;
    double block_start_ns;
    double kernel_ns;
} lw_card;

/* The numeric keys, for a reader of descriptions. */
#define LW_CARD_FIGURES(WHOLE, REAL)                                                               \
    WHOLE(multiprocessors), WHOLE(shared_bytes), WHOLE(l2_bytes), REAL(cycles_per_ns),             \
        REAL(peak_bytes_per_ns), REAL(streamed_share_of_peak), REAL(scattered_share_of_peak),      \
        REAL(l2_bytes_per_cycle), REAL(l2_sectors_per_cycle), REAL(kept_share_of_l2),              \
        REAL(launch_ns), WHOLE(resident_warps), WHOLE(resident_blocks),                            \
        REAL(instructions_per_cycle), REAL(memory_latency_ns), REAL(l2_latency_ns),                \
        REAL(block_ns), REAL(block_start_ns), REAL(kernel_ns)

/* The built-in descriptions, and NULL past the last. The first is the reference card. */
const lw_card *lw_known_card(size_t index);

/* The current GPU or, for the host, the reference card. `device` is what lw_device_choose chose. */
lw_status lw_card_describe(lw_device device, lw_card *card, lw_error *error);

/* What the L2 keeps of data that all multiprocessors read. */
static inline double lw_card_kept_bytes(const lw_card *card) {
    return card->kept_share_of_l2 * card->l2_bytes;
}

#ifdef __cplusplus
}
#endif
#endif
