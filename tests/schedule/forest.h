/* A task function for both back ends: it walks a forest, whose roots are the planned tasks. */
#ifndef TESTS_SCHEDULE_FOREST_H
#define TESTS_SCHEDULE_FOREST_H

#include <lanewise/schedule.h>

#define FOREST_DEPTH 6U

typedef struct forest_node {
    uint32_t first_child, children;
    uint32_t delay;    /* turns of a loop that the plan knows nothing of */
    uint32_t position; /* in the schedule's order, for a root */
    uint32_t letter;   /* the launch's number, which the parent writes with a plain store */
    uint32_t visits, spawned_visits, faults;
} forest_node;

typedef struct forest {
    forest_node *nodes;
    uint32_t roots;
    uint32_t launch;
} forest;

/* Returns whether the children are still the caller's to visit. */
LW_PORTABLE bool forest_visit(lw_task task, const forest *all, uint32_t number) {
    forest_node *node = all->nodes + number;
    bool is_wrong = number >= all->roots && node->letter != all->launch;
    is_wrong |= lw_task_count(task, task.lane + 1) != task.lanes * (task.lanes + 1) / 2;
    is_wrong |= lw_task_sum(task, 0.5F) != 0.5F * (float)task.lanes;
    is_wrong |= lw_task_share(task, task.lane, task.lanes / 2) != task.lanes / 2;
    for (uint32_t turn = 0; turn < node->delay; turn++) {
        is_wrong |= lw_load_relaxed_device(&node->delay) == 0;
    }
    lw_fetch_add_relaxed_device(&node->faults, is_wrong);
    lw_fetch_add_relaxed_device(&node->visits, task.lane == 0);
    for (uint32_t child = task.lane; child < node->children; child += task.lanes) {
        all->nodes[node->first_child + child].letter = all->launch;
    }
    return !lw_spawn(task, number, node->children);
}

LW_PORTABLE void forest_task(lw_task task, const forest *all) {
    const forest_node *named = all->nodes + task.id;
    bool is_spawned = task.position == LW_TASK_SPAWNED;
    uint32_t next[FOREST_DEPTH + 1] = {is_spawned ? named->first_child + task.part : task.id};
    uint32_t ends[FOREST_DEPTH + 1] = {next[0] + 1};
    forest_node *own = all->nodes + next[0];
    lw_fetch_add_relaxed_device(&own->spawned_visits, is_spawned && task.lane == 0);
    lw_fetch_add_relaxed_device(&own->faults,
                                !is_spawned && (task.position != own->position || task.part != 0));
    for (int depth = 0; depth >= 0;) {
        uint32_t number = next[depth]++;
        if (number == ends[depth]) {
            depth--;
        } else if (forest_visit(task, all, number)) {
            next[++depth] = all->nodes[number].first_child;
            ends[depth] = next[depth] + all->nodes[number].children;
        }
    }
}

#ifdef __cplusplus
extern "C" {
#endif

/* `lanes` is 1, 8 or 32. */
lw_status forest_launch_on_gpu(const lw_schedule *schedule, uint32_t lanes, forest all,
                               lw_stream stream, lw_error *error);

#ifdef __cplusplus
}
#endif
#endif
