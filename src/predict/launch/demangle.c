#include "predict/launch/demangle.h"

#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

/* The demangler's stack grows with a name's length. */
#define LONGEST_DEMANGLED 1024U
/* Each back-reference can double the work. Real names take microseconds. */
#define MOST_CPU_SECONDS 1
#define EXIT_BAD_INPUT 2

/* The C++ ABI's. NOLINTNEXTLINE(bugprone-reserved-identifier) */
char *__cxa_demangle(const char *name, char *buffer, size_t *length, int *status);

static void refuse(int number) {
    (void)number;
    static const char message[] = "lanewise: a C++ name takes over a second to demangle\n";
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_BAD_INPUT);
}

char *lw_demangle(const char *name) {
    if (strncmp(name, "_Z", 2) != 0 || strlen(name) > LONGEST_DEMANGLED) {
        return NULL;
    }
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = refuse}, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = MOST_CPU_SECONDS}, NULL);
    char *demangled = __cxa_demangle(name, NULL, NULL, NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){0}, NULL);
    return demangled;
}
