#include "harness/coroutine.h"

#include "harness/intern.h"
#include "harness/model.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#define NOT_INLINED __attribute__((noinline))

/* Unlike the C library's, the compiler's setjmp leaves the live registers on the stack and keeps
   only a frame, a stack pointer and an address. It makes no system call either. */
typedef struct jump_buffer {
    void *word[5];
} jump_buffer;

typedef struct image {
    lane_request request;
    jump_buffer resume_at;
    unsigned char stack[COROUTINE_STACK_BYTES]; /* as much as is live */
} image;

lane_request coroutine_request;
unsigned char *coroutine_stack;
bool coroutine_running;

static jump_buffer scheduler;
static jump_buffer resume_at;
static size_t live_bytes;
static uint64_t last_answer;
static void (*lane_body)(uint32_t);

static NOT_INLINED void leave_lane(void) {
    unsigned char *frame = __builtin_frame_address(0);
    live_bytes = (size_t)(coroutine_stack + COROUTINE_STACK_BYTES - frame);
    __builtin_longjmp(scheduler.word, 1);
}

static NOT_INLINED void enter_lane(void) {
    __builtin_longjmp(resume_at.word, 1);
}

NOT_INLINED uint64_t coroutine_yield(void) {
    if (__builtin_setjmp(resume_at.word) == 0) {
        leave_lane();
    }
    return last_answer;
}

NOT_INLINED void coroutine_resume(uint64_t answer) {
    last_answer = answer;
    coroutine_running = true;
    if (__builtin_setjmp(scheduler.word) == 0) {
        enter_lane();
    }
    coroutine_running = false;
}

static void lane_entry(void) {
    uint32_t number = (uint32_t)coroutine_yield();
    lane_body(number);
    lane_stop();
}

/* The page below it is closed, so that an overflow crashes the search and cannot corrupt it. */
static unsigned char *map_stack(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *start = mmap(NULL, page + COROUTINE_STACK_BYTES, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED || mprotect(start, page, PROT_NONE) != 0) {
        model_give_up("out of memory for the lanes' stack");
    }
    return start + page;
}

static NOT_INLINED void run_to_first_yield(void) {
    static ucontext_t context;
    coroutine_stack = map_stack();
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = coroutine_stack, .ss_size = COROUTINE_STACK_BYTES};
    makecontext(&context, lane_entry, 0);
    if (__builtin_setjmp(scheduler.word) == 0) {
        setcontext(&context);
    }
}

static size_t pack(image *packed) {
    packed->request = coroutine_request;
    packed->resume_at = resume_at;
    memcpy(packed->stack, coroutine_stack + COROUTINE_STACK_BYTES - live_bytes, live_bytes);
    return offsetof(image, stack) + live_bytes;
}

static void unpack(const image *packed, size_t size) {
    live_bytes = size - offsetof(image, stack);
    resume_at = packed->resume_at;
    memset(coroutine_stack, 0, COROUTINE_STACK_BYTES - live_bytes);
    memcpy(coroutine_stack + COROUTINE_STACK_BYTES - live_bytes, packed->stack, live_bytes);
}

void coroutine_create(void (*body)(uint32_t)) {
    static image fresh;
    static size_t fresh_size;
    if (fresh_size == 0) {
        run_to_first_yield();
        fresh_size = pack(&fresh);
    }
    lane_body = body;
    unpack(&fresh, fresh_size);
}

uint32_t coroutine_save(void) {
    static image packed;
    /* What a finished lane last held no longer matters. */
    if (coroutine_request.action == LANE_FINISH) {
        return intern(&coroutine_request, sizeof coroutine_request);
    }
    return intern(&packed, pack(&packed));
}

void coroutine_load(uint32_t number) {
    unpack(intern_bytes(number), intern_size(number));
}

const lane_request *coroutine_saved_request(uint32_t number) {
    return intern_bytes(number);
}
