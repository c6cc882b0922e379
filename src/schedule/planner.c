#include "schedule/planner.h"

#include "runtime/buckets.h"
#include "runtime/buffer.h"
#include "runtime/hash.h"
#include "schedule/links.h"

#include <stdlib.h>

#define NONE UINT32_MAX
/* A datum remembers this many of its tasks, which spares a transposition. One may be a stray. */
#define WITNESSES 4U
/* These bound the work on a large cluster or a long task. */
#define SAMPLED_TASKS 32U
#define SAMPLED_DATA 24U
/* A task is a stray if it lies this many times as far from half of its data as those are spread. */
#define STRAY_DISTANCE 4U
/* The planner waits for memory, so it asks for what it needs this many touches ahead. */
#define LOOK_AHEAD 32U
/* Inverses, modulo 2^32. */
#define SCATTER 0x9e3779b1U
#define UNSCATTER 0x0e8b2f51U

typedef struct planner {
    const lw_tasks *tasks;
    uint32_t count;
    bool is_parallel;
    uint32_t *witnesses;    /* of each datum, encoded; 0 for none */
    uint32_t *of_data;      /* a cluster, and later a position */
    uint32_t *of_tasks;     /* a datum, then a cluster, then a position */
    uint32_t *starts;       /* of buckets in `order` */
    uint32_t *order;        /* the caller's */
    uint32_t cluster_count; /* the last has the tasks without data */
} planner;

static void prefetch_ahead(const lw_tasks *tasks, uint64_t at, const uint32_t *table,
                           size_t words) {
    if (at + LOOK_AHEAD < tasks->starts[tasks->count]) {
        lw_prefetch(table + tasks->data[at + LOOK_AHEAD] * words);
    }
}

/* The greatest code wins a slot, so the outcome is a fair sample, whichever thread comes first. */
static uint32_t note_touches(const planner *job, uint32_t task) {
    const lw_tasks *tasks = job->tasks;
    uint64_t least = UINT64_MAX;
    uint32_t seed = NONE;
    for (uint64_t at = tasks->starts[task]; at < tasks->starts[task + 1]; at++) {
        prefetch_ahead(tasks, at, job->witnesses, WITNESSES);
        uint32_t datum = tasks->data[at];
        uint64_t hash = lw_hash(datum, 0);
        uint32_t code = (task ^ (uint32_t)hash) * SCATTER;
        lw_fetch_max_relaxed_device(
            job->witnesses + (size_t)datum * WITNESSES + (code >> 16) % WITNESSES, code);
        seed = hash <= least ? datum : seed;
        least = hash <= least ? hash : least;
    }
    return seed;
}

/* What `of_tasks` has for each of the datum's witnesses. */
static uint32_t ask_witnesses(const planner *job, uint32_t datum, uint32_t most,
                              uint32_t *answers) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < WITNESSES && count < most; slot++) {
        uint32_t code = job->witnesses[(size_t)datum * WITNESSES + slot];
        if (code != 0) {
            answers[count++] = job->of_tasks[code * UNSCATTER ^ (uint32_t)lw_hash(datum, 0)];
        }
    }
    return count;
}

/* Tasks whose data have the same least hash share at least that datum, and likely more. */
static void form_clusters(planner *job) {
#pragma omp parallel for schedule(dynamic, 1024) if (job->is_parallel)
    for (uint32_t task = 0; task < job->count; task++) {
        job->of_tasks[task] = note_touches(job, task);
    }
    memset(job->of_data, 0xff, job->tasks->data_count * sizeof *job->of_data);
    for (uint32_t task = 0; task < job->count; task++) {
        uint32_t seed = job->of_tasks[task];
        if (seed != NONE && job->of_data[seed] == NONE) {
            job->of_data[seed] = job->cluster_count++;
        }
        job->of_tasks[task] = seed != NONE ? job->of_data[seed] : NONE;
    }
    for (uint32_t task = 0; task < job->count; task++) {
        job->of_tasks[task] =
            job->of_tasks[task] != NONE ? job->of_tasks[task] : job->cluster_count;
    }
    lw_sort_into_buckets(job->of_tasks, job->count, ++job->cluster_count, job->starts, job->order);
#pragma omp parallel for if (job->is_parallel)
    for (uint64_t datum = 0; datum < job->tasks->data_count; datum++) {
        if (job->of_data[datum] == NONE) {
            ask_witnesses(job, (uint32_t)datum, 1, &job->of_data[datum]);
        }
    }
}

/* What `of_data` has for a sample of the task's data. */
static uint32_t ask_data(const planner *job, uint32_t task, uint32_t *answers) {
    uint64_t touches = lw_touches_of(job->tasks, task);
    uint32_t count = touches < SAMPLED_DATA ? (uint32_t)touches : SAMPLED_DATA;
    const uint32_t *data = job->tasks->data + job->tasks->starts[task];
    for (uint32_t index = 0; index < count; index++) {
        answers[index] =
            job->of_data[data[touches > count ? index * touches / SAMPLED_DATA : index]];
    }
    return count;
}

static void link_cluster(const planner *job, uint32_t number, lw_tally_table *table,
                         lw_cluster *cluster) {
    cluster->tasks = job->starts[number + 1] - job->starts[number];
    for (uint32_t at = job->starts[number + 1], end = at + cluster->tasks;
         at < end && at < job->count; at++) {
        lw_prefetch(job->tasks->data + job->tasks->starts[job->order[at]]);
    }
    for (uint32_t index = 0; index < cluster->tasks && index < SAMPLED_TASKS; index++) {
        uint32_t homes[SAMPLED_DATA];
        for (uint32_t at = ask_data(job, job->order[job->starts[number] + index], homes);
             at-- > 0;) {
            if (homes[at] != number && homes[at] != NONE) {
                lw_tally_link(table, (lw_link){homes[at], 1});
            }
        }
    }
    lw_keep_links(table, cluster);
}

static bool place_clusters(planner *job) {
    lw_cluster *clusters = lw_new_array(job->cluster_count, sizeof *clusters);
    uint32_t *sequence = lw_new_array(job->cluster_count, sizeof *sequence);
    bool is_placed = clusters != NULL && sequence != NULL;
    if (is_placed) {
#pragma omp parallel if (job->is_parallel)
        {
            lw_tally_table table = {0};
#pragma omp for schedule(dynamic, 256)
            for (uint32_t number = 0; number < job->cluster_count; number++) {
                link_cluster(job, number, &table, &clusters[number]);
            }
        }
        is_placed = lw_order_clusters(clusters, job->cluster_count, sequence);
    }
    for (uint32_t index = 0, position = 0; is_placed && index < job->cluster_count; index++) {
        uint32_t number = sequence[index];
        for (uint32_t at = job->starts[number]; at < job->starts[number + 1]; at++) {
            job->of_tasks[job->order[at]] = position++;
        }
    }
    free(clusters);
    free(sequence);
    return is_placed;
}

static void sort_few(uint32_t *values, uint32_t count) {
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        uint32_t value = values[sorted];
        uint32_t place = sorted;
        for (; place > 0 && values[place - 1] > value; place--) {
            values[place] = values[place - 1];
        }
        values[place] = value;
    }
}

/* A task that was clustered by an untypical datum moves to where most of its data lie. */
static uint32_t better_position(const planner *job, uint32_t task) {
    for (uint64_t at = job->tasks->starts[task]; at < job->tasks->starts[task + 1]; at++) {
        prefetch_ahead(job->tasks, at, job->of_data, 1);
    }
    uint32_t places[SAMPLED_DATA];
    uint32_t count = ask_data(job, task, places);
    uint32_t own = job->of_tasks[task];
    uint32_t span = count / 2;
    uint32_t best = 0;
    if (span == 0) {
        return own;
    }
    sort_few(places, count);
    for (uint32_t first = 1; first + span < count; first++) {
        best = places[first + span] - places[first] < places[best + span] - places[best] ? first
                                                                                         : best;
    }
    uint32_t middle = places[best + span / 2];
    uint64_t distance = own < middle ? middle - own : own - middle;
    return distance > (uint64_t)STRAY_DISTANCE * (places[best + span] - places[best]) ? middle
                                                                                      : own;
}

static void move_strays(const planner *job) {
#pragma omp parallel for if (job->is_parallel)
    for (uint64_t datum = 0; datum < job->tasks->data_count; datum++) {
        uint32_t places[WITNESSES] = {0};
        uint32_t count = ask_witnesses(job, (uint32_t)datum, WITNESSES, places);
        sort_few(places, count);
        job->of_data[datum] = places[count / 2];
    }
#pragma omp parallel for schedule(dynamic, 1024) if (job->is_parallel)
    for (uint32_t task = 0; task < job->count; task++) {
        job->of_tasks[task] = better_position(job, task);
    }
    lw_sort_into_buckets(job->of_tasks, job->count, job->count, job->starts, job->order);
}

lw_status lw_plan_quickly(const lw_tasks *tasks, uint32_t *order, lw_error *error) {
    planner job = {.tasks = tasks,
                   .count = (uint32_t)tasks->count,
                   .is_parallel = tasks->count >= LW_PARALLEL_TASKS,
                   .witnesses = lw_new_array(tasks->data_count, WITNESSES * sizeof(uint32_t)),
                   .of_data = lw_new_array(tasks->data_count, sizeof(uint32_t)),
                   .of_tasks = lw_new_array(tasks->count, sizeof(uint32_t)),
                   .starts = lw_new_array(tasks->count + 2, sizeof(uint32_t)),
                   .order = order};
    bool is_planned =
        job.witnesses != NULL && job.of_data != NULL && job.of_tasks != NULL && job.starts != NULL;
    if (is_planned) {
        form_clusters(&job);
        is_planned = place_clusters(&job);
    }
    if (is_planned) {
        move_strays(&job);
    }
    free(job.witnesses);
    free(job.of_data);
    free(job.of_tasks);
    free(job.starts);
    return is_planned ? LW_OK : LW_FAIL_PLANNING(error);
}
