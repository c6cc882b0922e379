/* Merging clusters, small ones first. The size that may still merge doubles with each level, so that
   the order has compact runs of every length: an L1's worth within an L2's worth. */
#include "runtime/buckets.h"
#include "runtime/buffer.h"
#include "schedule/links.h"
#include "schedule/tasks.h"

#include <stdlib.h>

#define NONE UINT32_MAX
/* About a first cluster's tasks. */
#define FIRST_LIMIT 16U

/* The first clusters within a merged one, as a list. */
typedef struct chain {
    uint32_t first, last;
} chain;

typedef struct level {
    lw_cluster *clusters;
    chain *chains;
    uint32_t count;
} level;

typedef struct merger {
    level now, next;
    uint32_t *after;   /* each first cluster's successor in its chain */
    uint32_t *parents; /* in the next level */
    uint32_t *starts, *members;
} merger;

/* The neighbour with the most weight for each task that it, or what it has joined, holds. */
static uint32_t best_neighbour(const merger *job, const lw_cluster *cluster) {
    uint32_t best = NONE;
    float most = 0;
    for (uint32_t index = 0; index < cluster->link_count; index++) {
        lw_link link = cluster->links[index];
        uint32_t parent = job->parents[link.cluster];
        uint32_t tasks = parent != NONE ? job->next.clusters[parent].tasks
                                        : job->now.clusters[link.cluster].tasks;
        float merit = link.weight / (float)(tasks + cluster->tasks);
        best = merit > most ? link.cluster : best;
        most = merit > most ? merit : most;
    }
    return best;
}

static void found_parent(merger *job, uint32_t cluster) {
    uint32_t parent = job->parents[cluster] = job->next.count++;
    job->next.clusters[parent].tasks = job->now.clusters[cluster].tasks;
    job->next.chains[parent] = job->now.chains[cluster];
}

static void join(merger *job, uint32_t cluster, uint32_t neighbour) {
    if (job->parents[neighbour] == NONE) {
        found_parent(job, neighbour);
    }
    uint32_t parent = job->parents[cluster] = job->parents[neighbour];
    job->next.clusters[parent].tasks += job->now.clusters[cluster].tasks;
    job->after[job->next.chains[parent].last] = job->now.chains[cluster].first;
    job->next.chains[parent].last = job->now.chains[cluster].last;
}

static void choose_parents(merger *job, uint64_t limit) {
    memset(job->parents, 0xff, job->now.count * sizeof *job->parents);
    job->next.count = 0;
    for (uint32_t number = 0; number < job->now.count; number++) {
        const lw_cluster *cluster = &job->now.clusters[number];
        if (job->parents[number] == NONE && cluster->tasks <= limit && cluster->link_count > 0) {
            join(job, number, best_neighbour(job, cluster));
        }
    }
    for (uint32_t number = 0; number < job->now.count; number++) {
        if (job->parents[number] == NONE) {
            found_parent(job, number);
        }
    }
}

static void link_parent(const merger *job, uint32_t parent, lw_tally_table *table) {
    for (uint32_t at = job->starts[parent]; at < job->starts[parent + 1]; at++) {
        const lw_cluster *member = &job->now.clusters[job->members[at]];
        for (uint32_t index = 0; index < member->link_count; index++) {
            lw_link link = {job->parents[member->links[index].cluster],
                            member->links[index].weight};
            if (link.cluster != parent) {
                lw_tally_link(table, link);
            }
        }
    }
    lw_keep_links(table, &job->next.clusters[parent]);
}

static void merge_level(merger *job, uint64_t limit) {
    choose_parents(job, limit);
    lw_sort_into_buckets(job->parents, job->now.count, job->next.count, job->starts, job->members);
#pragma omp parallel if (job->now.count >= LW_PARALLEL_TASKS)
    {
        lw_tally_table table = {0};
#pragma omp for schedule(dynamic, 256)
        for (uint32_t parent = 0; parent < job->next.count; parent++) {
            link_parent(job, parent, &table);
        }
    }
    level merged = job->next;
    job->next = job->now;
    job->now = merged;
}

static void merge_all(merger *job, uint32_t *order) {
    uint64_t tasks = 0;
    for (uint32_t number = 0; number < job->now.count; number++) {
        job->now.chains[number] = (chain){number, number};
        job->after[number] = NONE;
        tasks += job->now.clusters[number].tasks;
    }
    for (uint64_t limit = FIRST_LIMIT; limit < FIRST_LIMIT * tasks; limit *= 2) {
        merge_level(job, limit);
    }
    for (uint32_t number = 0; number < job->now.count; number++) {
        for (uint32_t at = job->now.chains[number].first; at != NONE; at = job->after[at]) {
            *order++ = at;
        }
    }
}

bool lw_order_clusters(lw_cluster *clusters, uint32_t count, uint32_t *order) {
    size_t room = (size_t)count + 1;
    lw_cluster *spare = lw_new_array(count, sizeof *spare);
    chain *chains = lw_new_array(2 * room, sizeof *chains);
    uint32_t *words = lw_new_array(4 * room, sizeof *words);
    bool has_room = spare != NULL && chains != NULL && words != NULL;
    if (has_room) {
        merger job = {.now = {clusters, chains, count},
                      .next = {spare, chains + room, 0},
                      .after = words,
                      .parents = words + room,
                      .starts = words + 2 * room,
                      .members = words + 3 * room};
        merge_all(&job, order);
    }
    free(spare);
    free(chains);
    free(words);
    return has_room;
}
