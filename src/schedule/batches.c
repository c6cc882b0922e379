#include "schedule/batches.h"

#include "runtime/buffer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Tasks change places within so many, which a multiprocessor runs at about the same time. */
#define WINDOW_TASKS 128U
/* A task is huge if it costs this many mean ones, and half of what each team gets in all. */
#define HUGE_MEANS 16
/* A batch of cheap tasks ends at this many times the mean length, in case the costs are wrong. */
#define LONGEST_BATCH 4U

typedef struct costed {
    uint32_t task;
    float cost;
} costed;

typedef struct stock {
    const costed *next, *end;
} stock;

/* Costs within a factor of about 1.4 are alike, so that near-equal tasks keep their order. */
static uint32_t class_of(float cost) {
    uint32_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    return bits >> 22;
}

/* The teams of a warp wait for its slowest, so like goes with like. */
static void sort_window(costed *tasks, uint32_t count) {
    for (uint32_t sorted = 1; sorted < count; sorted++) {
        costed moved = tasks[sorted];
        uint32_t place = sorted;
        for (; place > 0 && class_of(tasks[place - 1].cost) < class_of(moved.cost); place--) {
            tasks[place] = tasks[place - 1];
        }
        tasks[place] = moved;
    }
}

static int by_falling_cost(const void *one, const void *other) {
    const costed *left = one;
    const costed *right = other;
    return left->cost != right->cost ? (left->cost < right->cost) - (left->cost > right->cost)
                                     : (left->task > right->task) - (left->task < right->task);
}

/* Moves the huge tasks to the end, the largest first, and returns how many others there are. */
static uint32_t set_huge_apart(costed *tasks, uint32_t count, double least) {
    uint32_t usual = 0;
    for (uint32_t at = 0; at < count; at++) {
        if (tasks[at].cost <= least) {
            costed huge = tasks[usual];
            tasks[usual++] = tasks[at];
            tasks[at] = huge;
        }
    }
    qsort(tasks + usual, count - usual, sizeof *tasks, by_falling_cost);
    return usual;
}

static double total_cost(stock tasks) {
    double total = 0;
    for (; tasks.next < tasks.end; tasks.next++) {
        total += tasks.next->cost;
    }
    return total;
}

/* Whole turns of the teams, for as long as that brings the batch nearer to `target`. */
static uint32_t length_of_batch(stock tasks, lw_cutting cutting, double target) {
    uint64_t left = (uint64_t)(tasks.end - tasks.next);
    uint64_t most = (uint64_t)cutting.batch_tasks * (cutting.uses_costs ? LONGEST_BATCH : 1);
    uint64_t length = 0;
    most = most < left ? most : left;
    for (double cost = 0; length < most;) {
        uint64_t end = length + cutting.teams < most ? length + cutting.teams : most;
        double turn = total_cost((stock){tasks.next + length, tasks.next + end});
        if (cutting.uses_costs && length > 0 && cost + turn / 2 > target) {
            break;
        }
        cost += turn;
        length = end;
    }
    return (uint32_t)length;
}

static void add_batch(lw_batches *batches, const costed *tasks, uint32_t length) {
    uint32_t first = batches->starts[batches->count];
    for (uint32_t index = 0; index < length; index++) {
        batches->order[first + index] = tasks[index].task;
    }
    batches->starts[++batches->count] = first + length;
}

/* Huge tasks start first. They head the first runs in turn, and so go to different multiprocessors. */
static void deal(stock usual, stock huge, lw_cutting cutting, lw_batches *batches) {
    uint64_t huge_count = (uint64_t)(huge.end - huge.next);
    uint64_t together = huge_count / cutting.workers + 1;
    uint64_t runs = huge_count / together / cutting.run_batches + 1;
    double target =
        total_cost(usual) / fmax(1, (double)(usual.end - usual.next)) * cutting.batch_tasks;
    runs = runs > cutting.queues ? runs : cutting.queues;
    batches->count = batches->starts[0] = 0;
    for (uint64_t run = 0; run < runs || usual.next < usual.end; run++) {
        for (uint64_t place = 0; place < cutting.run_batches; place++) {
            uint64_t first = (place * runs + run) * together;
            if (run < runs && first < huge_count) {
                add_batch(
                    batches, huge.next + first,
                    (uint32_t)(first + together < huge_count ? together : huge_count - first));
            } else if (usual.next < usual.end) {
                uint32_t length = length_of_batch(usual, cutting, target);
                add_batch(batches, usual.next, length);
                usual.next += length;
            } else {
                break;
            }
        }
    }
}

bool lw_cut_batches(const lw_tasks *tasks, lw_cutting cutting, lw_batches *batches) {
    uint32_t count = (uint32_t)tasks->count;
    costed *all = lw_new_array(count, sizeof *all);
    if (all == NULL) {
        return false;
    }
#pragma omp parallel for if (count >= LW_PARALLEL_TASKS)
    for (uint32_t at = 0; at < count; at++) {
        all[at] = (costed){batches->order[at], lw_cost_of(tasks, batches->order[at])};
    }
    double total = total_cost((stock){all, all + count});
    double huge =
        fmax(HUGE_MEANS * total / fmax(1, count), total / cutting.workers / cutting.teams / 2);
    uint32_t usual = cutting.uses_costs ? set_huge_apart(all, count, huge) : count;
#pragma omp parallel for if (count >= LW_PARALLEL_TASKS)
    for (uint32_t first = 0; first < (cutting.teams > 1 ? usual : 0); first += WINDOW_TASKS) {
        sort_window(all + first, usual - first < WINDOW_TASKS ? usual - first : WINDOW_TASKS);
    }
    deal((stock){all, all + usual}, (stock){all + usual, all + count}, cutting, batches);
    free(all);
    return true;
}

double lw_predict_imbalance(const lw_tasks *tasks, const lw_batches *batches, lw_cutting cutting,
                            bool in_turn) {
    double loads[LW_MAX_QUEUES] = {0};
    double total = 0;
    double most = 0;
    for (uint32_t first = 0; first < batches->count; first += cutting.run_batches) {
        uint32_t queue = first / cutting.run_batches % cutting.queues;
        for (uint32_t other = 0; !in_turn && other < cutting.queues; other++) {
            queue = loads[other] < loads[queue] ? other : queue;
        }
        uint32_t end = first + cutting.run_batches;
        end = batches->starts[end < batches->count ? end : batches->count];
        double cost = 0;
        for (uint32_t at = batches->starts[first]; at < end; at++) {
            cost += lw_cost_of(tasks, batches->order[at]);
        }
        total += cost;
        loads[queue] += cost;
        most = fmax(most, loads[queue]);
    }
    return total > 0 ? most * cutting.queues / total : 1;
}
