#include "cost/load.h"

#include <math.h>

/* The memory, the L2 and the multiprocessors work at once. Streams pass through the first two. */
double lw_load_ns(const lw_card *card, lw_load load) {
    double cycles_per_ns = card->multiprocessors * card->cycles_per_ns;
    double memory = (load.streamed_bytes / card->streamed_share_of_peak +
                     load.fetches * LW_FETCH_BYTES / card->scattered_share_of_peak) /
                    card->peak_bytes_per_ns;
    double l2_cycles =
        load.streamed_bytes / card->l2_bytes_per_cycle + load.sectors / card->l2_sectors_per_cycle;
    return load.launches * card->launch_ns +
           fmax(memory, fmax(l2_cycles, load.wavefronts) / cycles_per_ns);
}
