/* Lane code is compiled with -fsanitize=thread, which puts a call before each load and store.
   This file takes the place of the sanitizer's library, and logs them. */
#include "harness/plain.h"

#include "harness/coroutine.h"
#include "harness/memory.h"
#include "harness/trace.h"

#include <string.h>

/* Enough to write all of the model's memory a few times over, by words. */
#define MAX_ACCESSES ((size_t)1 << 20)

/* The linker's bounds of the program, whose constants and variables lanes may read. */
extern const char program_start[] __asm__("__executable_start");
extern const char program_end[] __asm__("_end");

static plain_access entries[MAX_ACCESSES];
static size_t entry_count;
static size_t access_count;

const plain_access *plain_drain(size_t *count) {
    *count = entry_count;
    entry_count = access_count = 0;
    return entries;
}

LANE_INLINE bool within(const void *start, size_t bytes, const void *base, size_t size) {
    return bytes <= size && (uintptr_t)start - (uintptr_t)base <= size - bytes;
}

/* The search never resumes a lane that stopped here. */
static void stop(lane_action why, const void *start, const void *caller) {
    coroutine_request = (lane_request){.action = why, .address = (void *)start, .caller = caller};
    coroutine_yield();
}

LANE_INLINE void log_access(const void *start, size_t bytes, bool writes, const void *caller) {
    if (!coroutine_running || within(start, bytes, coroutine_stack, COROUTINE_STACK_BYTES)) {
        return;
    }
    if (++access_count > MAX_ACCESSES) {
        stop(LANE_RUNAWAY, start, caller);
    } else if (within(start, bytes, memory_area, MEMORY_BYTES)) {
        plain_access *last = &entries[entry_count > 0 ? entry_count - 1 : 0];
        /* A replay keeps them apart, for the sake of their line numbers. */
        if (!trace_enabled && entry_count > 0 && last->writes == writes &&
            last->start + last->bytes == start) {
            last->bytes += bytes;
        } else {
            entries[entry_count++] = (plain_access){start, bytes, caller, writes};
        }
    } else if (writes || !within(start, bytes, program_start,
                                 (uintptr_t)program_end - (uintptr_t)program_start)) {
        stop(LANE_STRAY, start, caller);
    }
}

#define HOOK(name, parameters, bytes, writes)                                                      \
    void hook_##name parameters __asm__("__tsan_" #name);                                          \
    void hook_##name parameters {                                                                  \
        log_access(start, bytes, writes, __builtin_return_address(0));                             \
    }
#define HOOKS(bytes)                                                                               \
    HOOK(read##bytes, (const void *start), bytes, false)                                           \
    HOOK(write##bytes, (const void *start), bytes, true)

HOOKS(1)
HOOKS(2)
HOOKS(4)
HOOKS(8)
HOOKS(16)
HOOK(read_range, (const void *start, size_t size), size, false)
HOOK(write_range, (const void *start, size_t size), size, true)

void hook_init(void) __asm__("__tsan_init");
void hook_init(void) {}

/* The C library is not instrumented, so lane code is compiled to call these instead. */
void *plain_memmove(void *target, const void *source, size_t bytes) {
    log_access(source, bytes, false, __builtin_return_address(0));
    log_access(target, bytes, true, __builtin_return_address(0));
    return memmove(target, source, bytes);
}

void *plain_memset(void *target, int value, size_t bytes) {
    log_access(target, bytes, true, __builtin_return_address(0));
    return memset(target, value, bytes);
}
