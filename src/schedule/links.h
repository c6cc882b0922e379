/* Clusters of tasks, each with its strongest links to others. */
#ifndef LW_SCHEDULE_LINKS_H
#define LW_SCHEDULE_LINKS_H

#include <stdbool.h>
#include <stdint.h>

/* A mesh's cluster has about this many neighbours. Weaker links are mostly chance. */
#define LW_LINKS 15U
#define LW_TALLY_SLOTS 1024U

typedef struct lw_link {
    uint32_t cluster;
    float weight;
} lw_link;

typedef struct lw_cluster {
    uint32_t tasks;
    uint32_t link_count;
    lw_link links[LW_LINKS];
} lw_cluster;

/* Adds up weights by cluster. Zero is the empty tally. Once half full, it takes no new clusters. */
typedef struct lw_tally_table {
    lw_link slots[LW_TALLY_SLOTS];
    uint16_t used[LW_TALLY_SLOTS / 2];
    uint32_t used_count;
} lw_tally_table;

/* `link.weight` is positive. */
void lw_tally_link(lw_tally_table *table, lw_link link);
/* Gives the cluster the heaviest links, and empties the table. */
void lw_keep_links(lw_tally_table *table, lw_cluster *cluster);

/* Merges linked clusters level by level, and lists the first ones so that every merged one is a run.
   It overwrites `clusters`. False if memory runs out. */
bool lw_order_clusters(lw_cluster *clusters, uint32_t count, uint32_t *order);

#endif
