/* `lanewise litmus` on a mock card, which tears the case that TEARS numbers, and each control but
   the one that MENDS does. */
#include "cli/commands.h"
#include "waitfree/litmus.h"

#include <stdlib.h>

static bool names(const char *variable, long index) {
    const char *text = getenv(variable);
    return text != NULL && strtol(text, NULL, 10) == index;
}

lw_status lw_device_choose(lw_device wanted, lw_device_info *info, lw_error *error) {
    (void)error;
    *info = (lw_device_info){wanted, "Mock card", ""};
    return LW_OK;
}

lw_status lw_litmus_measure(const lw_litmus_case *experiment, uint32_t trials,
                            lw_litmus_counts *counts, lw_error *error) {
    (void)error;
    long index = experiment - lw_litmus_cases;
    bool tears = experiment->is_control ? !names("MENDS", index) : names("TEARS", index);
    *counts = (lw_litmus_counts){1000 * (uint64_t)trials, trials, tears ? 1234 : 0};
    return LW_OK;
}

int main(int argc, char **argv) {
    return litmus_command(argc, argv);
}
