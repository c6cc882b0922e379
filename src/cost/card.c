#include "cost/card.h"

#include "runtime/device.h"
#include "runtime/status.h"

#include <stdio.h>
#include <string.h>

static const lw_card KNOWN[] = {
#include "known_cards.inc"
};

const lw_card *lw_known_card(size_t index) {
    return index < sizeof KNOWN / sizeof *KNOWN ? &KNOWN[index] : NULL;
}

/* A card without a description has its own limits, and reaches the reference card's shares of them.
   Only then are the clocks asked for, which takes CUDA most of a millisecond. */
lw_status lw_card_describe(lw_device device, lw_card *card, lw_error *error) {
    *card = KNOWN[0];
    if (device != LW_DEVICE_GPU) {
        return LW_OK;
    }
    lw_gpu_limits limits;
    LW_TRY(lw_gpu_read_limits(&limits, error));
    const lw_card *known = NULL;
    for (size_t index = 0; known == NULL && lw_known_card(index) != NULL; index++) {
        known = strcmp(KNOWN[index].name, limits.name) == 0 ? &KNOWN[index] : NULL;
    }
    if (known != NULL) {
        *card = *known;
    } else {
        LW_TRY(lw_gpu_read_rates(&card->cycles_per_ns, &card->peak_bytes_per_ns, error));
    }
    (void)snprintf(card->name, sizeof card->name, "%s", limits.name);
    card->gpu = limits.gpu;
    card->multiprocessors = limits.multiprocessors;
    card->shared_bytes = limits.shared_bytes;
    card->l2_bytes = limits.l2_bytes;
    return LW_OK;
}
