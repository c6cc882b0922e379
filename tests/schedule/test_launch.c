/* Every task runs once, whatever the policy, the costs, the placement and the room for spawning. */
#include "schedule/forest.h"
#include "support/fixture.h"
#include "support/streams.h"

#include <stdlib.h>

#define POLICIES 5U
#define MOST_NODES 400000U

typedef struct trial {
    lw_schedule *schedule;
    forest all;
    forest_node *nodes; /* the host's copy */
    uint32_t count;
} trial;

static void forest_on_host(lw_task task, void *all) {
    forest_task(task, all);
}

static lw_status launch(trial *run, uint32_t lanes, lw_stream stream, lw_error *error) {
#ifdef LW_HAVE_CUDA
    if (test_device() == LW_DEVICE_GPU) {
        return forest_launch_on_gpu(run->schedule, lanes, run->all, stream, error);
    }
#endif
    (void)lanes, (void)stream;
    return lw_schedule_run(run->schedule, forest_on_host, &run->all, error);
}

/* A node in `one_in` has children, and now and then a great many. */
static void grow(trial *run, uint64_t *seed, uint32_t one_in) {
    for (uint32_t depth = 1, first = 0; one_in > 0 && depth < FOREST_DEPTH; depth++) {
        for (uint32_t end = run->count; first < end; first++) {
            uint32_t most = test_random(seed, 200) == 0 ? test_amount(700, 70) : 4;
            uint32_t children = test_random(seed, one_in) == 0 ? test_random(seed, most + 1) : 0;
            run->nodes[first].first_child = run->count;
            run->nodes[first].children = run->count + children <= MOST_NODES ? children : 0;
            run->count += run->nodes[first].children;
        }
    }
}

static trial prepare(const lw_tasks *tasks, lw_schedule_options options, uint64_t *seed,
                     uint32_t one_in) {
    trial run = {.all.roots = (uint32_t)tasks->count,
                 .nodes = test_host_alloc(MOST_NODES * sizeof(forest_node)),
                 .count = (uint32_t)tasks->count};
    options.device = test_device();
    assert_ok(lw_schedule_create(tasks, &options, &run.schedule, NULL, &error));
    for (uint32_t position = 0; position < tasks->count; position++) {
        forest_node *root = &run.nodes[lw_schedule_order(run.schedule)[position]];
        root->position = position;
        root->delay = test_random(seed, 100) == 0 ? test_random(seed, test_amount(500, 5)) : 0;
    }
    grow(&run, seed, one_in);
    run.all.nodes = test_device_alloc(run.count * sizeof(forest_node) + 1);
    test_copy(run.all.nodes, run.nodes, run.count * sizeof(forest_node));
    return run;
}

/* Returns how many visits were by spawned tasks. */
static uint64_t finish(trial *run, uint32_t launches) {
    uint64_t spawned = 0;
    test_copy(run->nodes, run->all.nodes, run->count * sizeof(forest_node));
    for (uint32_t number = 0; number < run->count; number++) {
        assert_int_equal(run->nodes[number].visits, launches);
        assert_int_equal(run->nodes[number].faults, 0);
        spawned += run->nodes[number].spawned_visits;
    }
    lw_schedule_destroy(run->schedule);
    test_device_free(run->all.nodes);
    free(run->nodes);
    return spawned;
}

static void launch_often(trial *run, uint32_t launches) {
    for (run->all.launch = 1; run->all.launch <= launches; run->all.launch++) {
        assert_ok(launch(run, lw_schedule_get_info(run->schedule)->lanes, NULL, &error));
    }
}

static uint32_t zero_or_up_to(uint64_t *seed, uint32_t most) {
    return test_random(seed, 2) * (1 + test_random(seed, 1 + test_random(seed, most)));
}

static void any_schedule_runs_each_task_once_in_each_launch(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    for (uint32_t round = 0; round < test_amount(150, 20); round++) {
        uint32_t count = test_random(&seed, 1U << test_random(&seed, test_amount(15, 11)));
        uint64_t *starts = test_host_alloc((count + 1) * sizeof *starts);
        uint32_t *data = test_host_alloc((uint64_t)count * 4 * sizeof *data + 1);
        float *costs = test_host_alloc(count * sizeof *costs + 1);
        for (uint32_t task = 0; task < count; task++) {
            starts[task + 1] = starts[task] + test_random(&seed, 5);
            for (uint64_t at = starts[task]; at < starts[task + 1]; at++) {
                data[at] = test_random(&seed, count);
            }
            costs[task] = test_random(&seed, 50) == 0 ? 1e30F : (float)test_random(&seed, 9);
        }
        lw_tasks tasks = {count, round % 3 > 0 ? starts : NULL,  data,
                          count, zero_or_up_to(&seed, 1U << 20), round % 2 > 0 ? costs : NULL};
        lw_schedule_options options = {.policy = round % POLICIES,
                                       .lanes = (uint32_t[]){0, 1, 8}[test_random(&seed, 3)],
                                       .max_spawned = zero_or_up_to(&seed, 3 * count + 1),
                                       .batch_tasks = zero_or_up_to(&seed, 40),
                                       .group_batches = zero_or_up_to(&seed, 300),
                                       .queues = zero_or_up_to(&seed, 200),
                                       .blocks = zero_or_up_to(&seed, test_amount(3000, 40))};
        trial run = prepare(&tasks, options, &seed, 3);
        launch_often(&run, 2);
        assert_true(finish(&run, 2) <= 2 * (uint64_t)options.max_spawned);
        free(starts);
        free(data);
        free(costs);
    }
}

static void with_room_every_child_is_spawned_and_without_it_none_is_lost(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    for (lw_policy policy = 0; policy < POLICIES; policy++) {
        for (uint32_t room = 100; room <= MOST_NODES; room *= MOST_NODES / 100) {
            lw_schedule_options options = {policy, .lanes = 8, .max_spawned = room};
            trial run = prepare(&(lw_tasks){.count = 300}, options, &seed, 2);
            uint64_t children = run.count - 300;
            assert_true(children > 100);
            launch_often(&run, 3);
            uint64_t spawned = finish(&run, 3);
            assert_in_range(spawned, room > 100 ? 3 * children : 3,
                            room > 100 ? 3 * children : 300);
        }
    }
}

static void measured_loads_add_up_to_the_tasks(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    for (lw_policy policy = 0; policy < POLICIES; policy++) {
        lw_schedule_options options = {policy, .max_spawned = MOST_NODES, .queues = 7};
        trial run = prepare(&(lw_tasks){.count = test_amount(60000, 600)}, options, &seed, 9);
        lw_schedule_load loads[7];
        lw_schedule_load total = {0, 0};
        launch_often(&run, 1);
        assert_ok(lw_schedule_start_measuring(run.schedule, NULL, &error));
        launch_often(&run, 2);
        assert_ok(lw_schedule_stop_measuring(run.schedule, loads, NULL, &error));
        for (uint32_t queue = 0; queue < 7; queue++) {
            total.tasks += loads[queue].tasks;
            total.busy_ms += loads[queue].busy_ms;
        }
        assert_int_equal(total.tasks, 2 * run.count);
        assert_true(total.busy_ms > 0 && total.busy_ms < 1e10);
        finish(&run, 3);
    }
}

static void a_graph_replays_a_launch(void **state) {
    (void)state;
    const stream_driver *streams = driver();
    if (streams->graphs == NULL) {
        skip();
        return;
    }
    uint64_t seed = test_seed();
    trial run = prepare(&(lw_tasks){.count = test_amount(90000, 900)},
                        (lw_schedule_options){.max_spawned = 500}, &seed, 20);
    lw_stream stream = NULL;
    void *graph = NULL;
    assert_true(streams->stream_create(&stream) && streams->graphs->begin(stream, NULL));
    assert_ok(launch(&run, 32, stream, &error));
    assert_true(streams->graphs->end(stream, NULL, &graph));
    for (int replay = 0; replay < 4; replay++) {
        assert_true(streams->graphs->launch(graph, stream));
    }
    assert_true(streams->wait_for_all() && streams->graphs->destroy(graph) &&
                streams->stream_destroy(stream));
    finish(&run, 4);
}

static void a_launch_that_does_not_suit_the_schedule_is_refused(void **state) {
    (void)state;
    uint64_t seed = test_seed();
    trial run = prepare(&(lw_tasks){.count = 10}, (lw_schedule_options){0}, &seed, 0);
    if (test_device() == LW_DEVICE_GPU) {
        assert_status(launch(&run, 8, NULL, &error), LW_ERROR_ARGUMENT, "teams of 8 lanes");
        assert_status(lw_schedule_run(run.schedule, forest_on_host, NULL, &error),
                      LW_ERROR_ARGUMENT, "use lw_schedule_launch");
    } else {
        assert_status(lw_schedule_prepare(run.schedule, 32, NULL, NULL, NULL, &error),
                      LW_ERROR_ARGUMENT, "use lw_schedule_run");
    }
    assert_status(lw_schedule_run(run.schedule, NULL, NULL, &error), LW_ERROR_ARGUMENT, "function");
    finish(&run, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_schedule_runs_each_task_once_in_each_launch),
        cmocka_unit_test(with_room_every_child_is_spawned_and_without_it_none_is_lost),
        cmocka_unit_test(measured_loads_add_up_to_the_tasks),
        cmocka_unit_test(a_graph_replays_a_launch),
        cmocka_unit_test(a_launch_that_does_not_suit_the_schedule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
