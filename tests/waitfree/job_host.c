/* A job on host threads. Those of a grid run freely. Those of a block run one at a time, and change
   only between steps, which makes an assignment indivisible and a seed replay. */
static void before_step(void);
#define LW_BEFORE_STEP() before_step()

#include "support/fixture.h"
#include "work.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

/* A free thread yields at one step in this many, so that few cores still mix the calls. */
#define YIELD_ODDS 64U

typedef struct crew crew;

typedef struct worker {
    crew *team;
    lw_process self;
    entry *entries;
    pthread_t thread;
    sem_t turn;
    uint64_t random;
    uint32_t steps;
    uint32_t stop_at;
    bool has_calls;
    bool gone;
} worker;

struct crew {
    job plan;
    uint32_t object;
    worker *workers;
    atomic_uint clock;
    atomic_uint with_calls;
    uint32_t steps_in_turn;
};

static _Thread_local worker *current;

/* Turns are mostly short, and now and then many calls long, which stalls all the others. */
static void pass_turn(worker *from) {
    crew *team = from->team;
    uint32_t count = team->plan.processes;
    uint32_t first = test_random(&from->random, count);
    team->steps_in_turn = test_random(&from->random, 2U << test_random(&from->random, 8));
    for (uint32_t offset = 0; offset < count; offset++) {
        worker *next = &team->workers[(first + offset) % count];
        if (!next->gone) {
            sem_post(&next->turn);
            return;
        }
    }
}

static void end_calls(worker *own) {
    own->team->with_calls -= own->has_calls;
    own->has_calls = false;
}

static _Noreturn void leave(worker *own) {
    end_calls(own);
    own->gone = true;
    if (own->team->plan.form != IN_GRID) {
        pass_turn(own);
    }
    pthread_exit(NULL);
}

static void before_step(void) {
    if (++current->steps == current->stop_at) {
        leave(current);
    }
    if (current->team->plan.form == IN_GRID) {
        if (test_random(&current->random, YIELD_ODDS) == 0) {
            sched_yield();
        }
    } else if (current->team->steps_in_turn-- == 0) {
        pass_turn(current);
        sem_wait(&current->turn);
    }
}

static void make_calls(worker *own) {
    job plan = own->team->plan;
    uint64_t latest = plan.first_round;
    for (uint32_t call = 0; own->self.number >= plan.idle && call < plan.calls; call++) {
        bool last = is_last_call(plan, own->self.number, call);
        entry made = {.began = ++own->team->clock};
        own->entries[call] = made;
        own->steps = 0;
        own->stop_at = last ? last_step(plan, own->team->object, own->self.number) : 0;
        make_call(own->self, plan, call, &latest, made.result);
        if (last) {
            leave(own);
        }
        made.ended = ++own->team->clock;
        made.steps = own->steps;
        own->entries[call] = made;
    }
    end_calls(own);
}

static void *run_worker(void *subject) {
    worker *own = current = subject;
    job plan = own->team->plan;
    sem_wait(&own->turn);
    make_calls(own);
    bool serves = plan.form == BLOCK_RESILIENT && own->self.number < RESILIENT_DECIDERS;
    while (serves && own->team->with_calls > 0) {
        serve(own->self, plan);
    }
    leave(own);
}

/* Each table is apart, so that AddressSanitizer sees an index that is out of place. */
static lw_process block_object(job plan, lw_process any) {
    size_t word = sizeof(uint32_t);
    any.coalesced = plan.form != BLOCK_BY_COMPARE_SWAP;
    any.deciders = plan.form == BLOCK_RESILIENT ? RESILIENT_DECIDERS : plan.processes;
    size_t record = LW_RECORD_WORDS((size_t)any.processes, any.state_words, any.result_words);
    any.ledger = test_host_alloc((any.coalesced ? any.deciders : 1) * sizeof *any.ledger);
    any.registers = test_host_alloc(LW_REGISTER_WORDS((size_t)any.deciders) * word);
    any.claim = test_host_alloc(word);
    any.announcements =
        test_host_alloc(LW_ANNOUNCEMENT_WORDS((size_t)any.processes, any.argument_words) * word);
    any.records = test_host_alloc(LW_BUFFERS((size_t)any.deciders) * record * word);
    any.ledger[0] = plan.first_round * LW_DECISION_UNIT;
    /* Without patience, many deciders meet in each round. */
    any.patience = plan.seed % 2 == 0 ? 0 : any.patience;
    return any;
}

static void run_object(job plan, uint32_t object, lw_process any, entry *entries) {
    crew team = {plan, object,         test_host_alloc(plan.processes * sizeof(worker)),
                 0,    plan.processes, 0};
    for (uint32_t number = 0; number < plan.processes; number++) {
        worker *made = &team.workers[number];
        *made = (worker){.team = &team, .self = any, .has_calls = true};
        made->self.number = number;
        made->entries = entries + (size_t)number * plan.calls;
        made->random = mixed(plan.seed + object, number) | UINT64_C(1) << 32;
        sem_init(&made->turn, 0, 0);
        assert_int_equal(pthread_create(&made->thread, NULL, run_worker, made), 0);
    }
    for (uint32_t number = 0; number < (plan.form == IN_GRID ? plan.processes : 1); number++) {
        sem_post(&team.workers[number].turn);
    }
    for (uint32_t number = 0; number < plan.processes; number++) {
        pthread_join(team.workers[number].thread, NULL);
    }
    free(team.workers);
}

void run_on_host(job plan, const void *view, entry *entries) {
    lw_process any = lw_waitfree_join(*(const lw_waitfree_view *)view, 0);
    if (plan.form == IN_GRID) {
        run_object(plan, 0, any, entries);
        return;
    }
    for (uint32_t object = 0; object < plan.objects; object++) {
        lw_process own = block_object(plan, any);
        run_object(plan, object, own, entries + (size_t)object * plan.processes * plan.calls);
        free(own.ledger);
        free(own.registers);
        free(own.claim);
        free(own.announcements);
        free(own.records);
    }
}
