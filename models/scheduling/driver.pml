/* One launch of BATCHES batches, dealt GROUP at a time to QUEUES queues, or fixed if GROUP is 0. */
#include "harness/harness.pml"
c_decl {
\#include "scheduling/driver.h"
}

#define MAX_WORKERS 8 /* as in scheduling.h */

byte batches, group, queues, workers, worker, unused_queue, last_choice, first_crew;
byte queue_of[MAX_WORKERS];

init {
    pick_bound(batches, "BATCHES");
    pick_bound(group, "GROUP");
    pick_bound(queues, "QUEUES");

    /* Any worker on any queue, but for the queues' names: it joins others, or takes the next. */
    c_code { now.workers = scheduling_workers(); };
    do
    :: worker < workers && group > 0 ->
        last_choice = (unused_queue < queues -> unused_queue : queues - 1);
        pick(queue_of[worker], 0, last_choice);
        unused_queue = (queue_of[worker] == unused_queue -> unused_queue + 1 : unused_queue);
        worker++
    :: else -> break
    od;

    c_code { now.last_choice = scheduling_numberings() - 1; };
    pick(first_crew, 0, last_choice);
    explore(scheduling_start(now.batches, now.group, now.queues, now.queue_of, now.first_crew))
}
