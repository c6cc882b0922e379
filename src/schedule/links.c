#include "schedule/links.h"

void lw_tally_link(lw_tally_table *table, lw_link link) {
    uint32_t slot = (link.cluster * 0x9e3779b1U >> 16) % LW_TALLY_SLOTS;
    while (table->slots[slot].weight > 0 && table->slots[slot].cluster != link.cluster) {
        slot = (slot + 1) % LW_TALLY_SLOTS;
    }
    if (table->slots[slot].weight > 0) {
        table->slots[slot].weight += link.weight;
    } else if (table->used_count < LW_TALLY_SLOTS / 2) {
        table->slots[slot] = link;
        table->used[table->used_count++] = (uint16_t)slot;
    }
}

void lw_keep_links(lw_tally_table *table, lw_cluster *cluster) {
    cluster->link_count = 0;
    for (uint32_t index = 0; index < table->used_count; index++) {
        lw_link link = table->slots[table->used[index]];
        table->slots[table->used[index]].weight = 0;
        uint32_t place = cluster->link_count;
        cluster->link_count += place < LW_LINKS;
        for (; place > 0 && cluster->links[place - 1].weight < link.weight; place--) {
            if (place < LW_LINKS) {
                cluster->links[place] = cluster->links[place - 1];
            }
        }
        if (place < LW_LINKS) {
            cluster->links[place] = link;
        }
    }
    table->used_count = 0;
}
