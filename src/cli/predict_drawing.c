/* One request as SVG: a row of lanes, joined to the sectors or the banks that they touch. */
#include "cli/kernel_job.h"

#include <lanewise/core/traffic.h>

#define CELL 20U
#define WIDTH (32 * CELL)
#define LANES_END 16U
#define TARGETS_TOP 56U
#define TARGETS_END 72U
/* The height of each distinct word that a bank must serve. */
#define WORD_HEIGHT 4U

static void begin_drawing(FILE *file, const lw_pattern *request, uint32_t height,
                          const char *targets) {
    fprintf(file, "<svg viewBox=\"0 0 %u %u\" role=\"img\" aria-label=\"Lanes against %s\">", WIDTH,
            height, targets);
    for (uint32_t lane = 0; lane < 32; lane++) {
        fprintf(file,
                "<rect class=\"%s\" x=\"%u\" y=\"1\" width=\"%u\" height=\"%u\"/><text x=\"%u\" "
                "y=\"12\">%u</text>",
                lw_lane_active(request->active, lane) ? "lane" : "idle", lane * CELL + 1, CELL - 2,
                LANES_END - 1, lane * CELL + CELL / 2, lane);
    }
}

static void join_lane(FILE *file, uint32_t lane, double x) {
    fprintf(file, "<line x1=\"%u\" y1=\"%u\" x2=\"%.1f\" y2=\"%u\"/>", lane * CELL + CELL / 2,
            LANES_END, x, TARGETS_TOP);
}

/* How many of the request's sectors lie below this address's. */
static uint32_t sector_rank(const lw_pattern *request, uint64_t address) {
    uint32_t rank = 0;
    for (uint32_t lane = 0; lane < 32; lane++) {
        rank += lw_opens_block(request->addresses, request->active, 0, lane, 5) &&
                request->addresses[lane] / LW_SECTOR_BYTES < address / LW_SECTOR_BYTES;
    }
    return rank;
}

static void draw_sectors(FILE *file, const lw_pattern *request) {
    uint32_t sectors = lw_count_sectors(request->addresses, request->active);
    double pitch = (double)WIDTH / (sectors < 4 ? 4 : sectors);
    double byte_width = (pitch - 3) / LW_SECTOR_BYTES;
    begin_drawing(file, request, TARGETS_END, "sectors");
    for (uint32_t sector = 0; sector < sectors; sector++) {
        fprintf(file, "<rect class=\"spare\" x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%u\"/>",
                sector * pitch + 1, TARGETS_TOP, pitch - 3, TARGETS_END - TARGETS_TOP);
    }
    for (uint32_t lane = 0; lane < 32; lane++) {
        uint64_t address = request->addresses[lane];
        double x = sector_rank(request, address) * pitch + 1 +
                   (double)(address % LW_SECTOR_BYTES) * byte_width;
        if (lw_lane_active(request->active, lane)) {
            fprintf(file, "<rect class=\"used\" x=\"%.1f\" y=\"%u\" width=\"%.1f\" height=\"%u\"/>",
                    x, TARGETS_TOP, request->bytes * byte_width, TARGETS_END - TARGETS_TOP);
            join_lane(file, lane, x + request->bytes * byte_width / 2);
        }
    }
    fprintf(file,
            "</svg>\n<p class=\"caption\">Its worst request: the lanes, and below them the sectors "
            "of 32 bytes "
            "that they touch, here %u. Blue bytes are used.</p>\n",
            sectors);
}

static void draw_banks(FILE *file, const lw_pattern *request) {
    uint32_t depths[32] = {0};
    uint32_t deepest = 0;
    uint32_t words = (request->bytes + 3) / 4;
    for (uint32_t lane = 0; lane < 32; lane++) {
        for (uint32_t word = 0;
             word < words && lw_opens_block(request->addresses, request->active, 0, lane, 2);
             word++) {
            uint32_t depth = ++depths[(request->addresses[lane] / 4 + word) % 32];
            deepest = depth > deepest ? depth : deepest;
        }
    }
    uint32_t ideal =
        lw_ideal_wavefronts(request->addresses, request->active, request->bytes, request->is_load);
    begin_drawing(file, request, TARGETS_END + deepest * WORD_HEIGHT, "banks");
    for (uint32_t bank = 0; bank < 32; bank++) {
        if (lw_lane_active(request->active, bank)) {
            join_lane(file, bank, (double)(request->addresses[bank] / 4 % 32) * CELL + CELL / 2.0);
        }
        fprintf(file, "<text x=\"%u\" y=\"%u\">%u</text>", bank * CELL + CELL / 2, TARGETS_END - 5,
                bank);
        for (uint32_t depth = 0; depth < depths[bank]; depth++) {
            fprintf(file, "<rect class=\"%s\" x=\"%u\" y=\"%u\" width=\"%u\" height=\"%u\"/>",
                    depth < ideal ? "used" : "clash", bank * CELL + 1,
                    TARGETS_END + depth * WORD_HEIGHT, CELL - 2, WORD_HEIGHT - 1);
        }
    }
    fprintf(
        file,
        "</svg>\n<p class=\"caption\">Its worst request: the lanes, and below them the banks, with "
        "a bar for "
        "each word that one serves. Wavefronts: %u, ideally %u.</p>\n",
        lw_count_wavefronts(request->addresses, request->active, request->bytes, request->is_load),
        ideal);
}

void draw_request(FILE *file, const lw_finding *finding) {
    (finding->space == LW_SPACE_SHARED ? draw_banks : draw_sectors)(file, &finding->tally->example);
}
