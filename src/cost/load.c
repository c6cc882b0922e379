#include "cost/load.h"

#include <math.h>

double lw_load_memory_ns(const lw_card *card, lw_load load) {
    return (load.streamed_bytes / card->streamed_share_of_peak +
            load.fetches * LW_FETCH_BYTES / card->scattered_share_of_peak) /
           card->peak_bytes_per_ns;
}

double lw_load_l2_cycles(const lw_card *card, lw_load load) {
    return load.streamed_bytes / card->l2_bytes_per_cycle +
           load.sectors / card->l2_sectors_per_cycle;
}

/* The memory, the L2 and the multiprocessors work at once. Streams pass through the first two. */
double lw_load_ns(const lw_card *card, lw_load load) {
    double cycles = fmax(lw_load_l2_cycles(card, load), load.wavefronts);
    return load.launches * card->launch_ns +
           fmax(lw_load_memory_ns(card, load),
                cycles / (card->multiprocessors * card->cycles_per_ns));
}
