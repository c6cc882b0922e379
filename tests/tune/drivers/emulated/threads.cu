/* A block's threads as fibres. Each runs alone until it has to wait, and blocks and threads take
   their turns in a shuffled order, so that a race or a missing barrier changes the results. */
#include "cuda_runtime.h"

#include <err.h>
#include <ucontext.h>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr unsigned MOST_THREADS = 1024, WARP = 32, STACK_BYTES = 1 << 18;
/* A prime, so that its multiples visit each remainder once. */
constexpr unsigned long SCATTER = 2654435761;

enum thread_state {
    READY,
    AT_BARRIER,
    AT_SHUFFLE,
    DONE,
};

struct fibre {
    void *registers[5];
    thread_state state;
    char offered[8];
    char *stack;
};

fibre fibres[MOST_THREADS], scheduler, *current;
void (*running)(void *);
void *running_context;

/* swapcontext makes a system call each time, so contexts only start the fibres. */
__attribute__((noinline)) void jump(fibre *to) {
    __builtin_longjmp(to->registers, 1);
}

__attribute__((noinline)) void switch_fibres(fibre *from, fibre *to, ucontext_t *start = nullptr) {
    if (__builtin_setjmp(from->registers) == 0) {
        if (start != nullptr) {
            setcontext(start);
        }
        jump(to);
    }
}

void wait_as(thread_state state) {
    current->state = state;
    switch_fibres(current, &scheduler);
}

void serve() {
    for (;;) {
        running(running_context);
        wait_as(DONE);
    }
}

dim3 coordinates(unsigned long number, dim3 shape) {
    return dim3(number % shape.x, number / shape.x % shape.y, number / shape.x / shape.y);
}

void resume(unsigned thread) {
    current = &fibres[thread];
    threadIdx = coordinates(thread, blockDim);
    if (current->stack != nullptr) {
        return switch_fibres(&scheduler, current);
    }
    ucontext_t start;
    getcontext(&start);
    start.uc_stack.ss_sp = current->stack = (char *)malloc(STACK_BYTES);
    start.uc_stack.ss_size = STACK_BYTES;
    makecontext(&start, serve, 0);
    switch_fibres(&scheduler, current, &start);
}

bool are_all(unsigned first, unsigned count, thread_state state) {
    while (count > 0 && fibres[first + count - 1].state == state) {
        count--;
    }
    return count == 0;
}

bool release(unsigned first, unsigned count, thread_state state) {
    bool is_met = are_all(first, count, state);
    for (unsigned thread = first; is_met && thread < first + count; thread++) {
        fibres[thread].state = READY;
    }
    return is_met;
}

void run_block(unsigned threads, unsigned long salt) {
    for (unsigned thread = 0; thread < threads; thread++) {
        fibres[thread].state = READY;
    }
    while (!are_all(0, threads, DONE)) {
        for (unsigned turn = 0; turn < threads; turn++) {
            unsigned thread = ((salt % 2 ? turn : threads - turn) + salt) * SCATTER % threads;
            if (fibres[thread].state == READY) {
                resume(thread);
            }
        }
        bool goes_on = are_all(0, threads, DONE) || release(0, threads, AT_BARRIER);
        for (unsigned first = 0; first + WARP <= threads; first += WARP) {
            goes_on |= release(first, WARP, AT_SHUFFLE);
        }
        if (!goes_on) {
            errx(1, "some threads miss a barrier or a shuffle that others wait at");
        }
        salt++;
    }
}

} // namespace

void __syncthreads() {
    wait_as(AT_BARRIER);
}

void shuffle_bytes(void *value, size_t bytes, int gap) {
    memcpy(current->offered, value, bytes);
    wait_as(AT_SHUFFLE);
    memcpy(value, fibres[(current - fibres) ^ gap].offered, bytes);
    wait_as(AT_SHUFFLE);
}

void run_grid(dim3 grid, dim3 block, void (*kernel)(void *), void *context) {
    unsigned long blocks = 1UL * grid.x * grid.y * grid.z;
    unsigned threads = block.x * block.y * block.z;
    if (blocks == 0 || grid.y > 65535 || grid.z > 65535 || threads - 1 >= MOST_THREADS ||
        block.z > 64) {
        errx(1, "no card launches this shape");
    }
    gridDim = grid;
    blockDim = block;
    running = kernel;
    running_context = context;
    for (unsigned long turn = blocks; turn-- > 0;) {
        blockIdx = coordinates(turn * SCATTER % blocks, grid);
        run_block(threads, turn);
    }
}
