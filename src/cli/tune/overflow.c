#include "cli/tune/overflow.h"

#include "cli/terminal.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* Linux keeps this much free below the stack. */
#define GUARD_BYTES ((uintptr_t)1 << 20)

static uintptr_t stack_top, stack_bytes;
static struct sigaction usual;

static void on_fault(int number, siginfo_t *fault, void *context) {
    static const char MESSAGE[] = "lanewise: the C file is nested too deep to parse\n";
    (void)context;
    if (stack_top - (uintptr_t)fault->si_addr < stack_bytes) {
        (void)!write(STDERR_FILENO, MESSAGE, sizeof MESSAGE - 1);
        _exit(EXIT_BAD_INPUT);
    }
    /* Any other fault happens again, and is not hidden. */
    sigaction(number, &usual, NULL);
}

void refuse_stack_overflow(void) {
    static char spare[1 << 16];
    struct rlimit limit;
    if (getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
        return;
    }
    stack_top = (uintptr_t)__builtin_frame_address(0);
    stack_bytes = limit.rlim_cur + GUARD_BYTES;
    /* Or else it parses on a thread of its own, with a handler that needs the stack. */
    setenv("LIBCLANG_NOTHREADS", "1", 1);
    setenv("LIBCLANG_DISABLE_CRASH_RECOVERY", "1", 1);
    stack_t other;
    if (sigaltstack(NULL, &other) == 0 && (other.ss_flags & SS_DISABLE) != 0) {
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    }
    sigaction(SIGSEGV,
              &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK},
              &usual);
}
