/* Faults that conftest.py links into the command with --wrap.
   The variable FAULT names one, or gives the number of the allocation that fails. */
#include <lanewise/heap.h>
#include <lanewise/schedule.h>

#include <stdlib.h>
#include <string.h>

#define WRAP(type, name, parameters)                                                               \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type faulty_##name parameters __asm__("__wrap_" #name);                                        \
    type faulty_##name parameters

static const char *fault(void) {
    const char *name = getenv("FAULT");
    return name != NULL ? name : "";
}

static bool allocation_fails(void) {
    static long count;
    return ++count == strtol(fault(), NULL, 10);
}

WRAP(void *, malloc, (size_t size)) {
    return allocation_fails() ? NULL : real_malloc(size);
}

WRAP(void *, calloc, (size_t count, size_t size)) {
    return allocation_fails() ? NULL : real_calloc(count, size);
}

WRAP(void *, realloc, (void *old, size_t size)) {
    return allocation_fails() ? NULL : real_realloc(old, size);
}

WRAP(lw_status, lw_collect, (lw_heap * heap, lw_stream stream, lw_error *error)) {
    return strcmp(fault(), "no collection") == 0 ? LW_OK : real_lw_collect(heap, stream, error);
}

WRAP(lw_status, lw_heap_pin,
     (lw_heap * heap, const lw_ref *refs, size_t count, lw_roots_id *id, lw_stream stream,
      lw_error *error)) {
    lw_ref other = LW_NULL;
    if (strcmp(fault(), "wrong root") == 0) {
        other = refs[0] + 2; /* the next cell */
        refs = &other;
    }
    if (strcmp(fault(), "weak slot lost") == 0) {
        lw_heap_view view = lw_heap_get_view(heap);
        lw_slot_set(view, lw_slot_get(view, refs[0], 0), 0, LW_NULL);
    }
    return real_lw_heap_pin(heap, refs, count, id, stream, error);
}

WRAP(lw_status, lw_heap_add_weak_roots,
     (lw_heap * heap, lw_root_range range, lw_roots_id *id, lw_stream stream, lw_error *error)) {
    if (strcmp(fault(), "weak root lost") == 0) {
        *(lw_ref *)range.base = LW_NULL;
    }
    return real_lw_heap_add_weak_roots(heap, range, id, stream, error);
}

WRAP(lw_status, lw_heap_get_stats,
     (lw_heap * heap, lw_heap_stats *stats, lw_stream stream, lw_error *error)) {
    lw_status status = real_lw_heap_get_stats(heap, stats, stream, error);
    stats->freed_objects += strcmp(fault(), "miscount") == 0;
    return status;
}

WRAP(lw_status, lw_heap_verify, (lw_heap * heap, lw_stream stream, lw_error *error)) {
    if (strcmp(fault(), "broken invariant") == 0) {
        *error = (lw_error){LW_ERROR_INVARIANT, "a planted fault"};
        return error->status;
    }
    return real_lw_heap_verify(heap, stream, error);
}

static lw_task_function *chosen_function;

static void all_but_the_first(lw_task task, void *context) {
    if (task.id != 0) {
        chosen_function(task, context);
    }
}

WRAP(lw_status, lw_schedule_run,
     (const lw_schedule *schedule, lw_task_function *function, void *context, lw_error *error)) {
    chosen_function = function;
    function = strcmp(fault(), "task lost") == 0 ? all_but_the_first : function;
    return real_lw_schedule_run(schedule, function, context, error);
}
