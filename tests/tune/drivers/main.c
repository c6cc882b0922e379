/* Usage: PROGRAM SUFFIX CASE...
   Runs each case on the arrays in CASE.0.in, CASE.1.in..., and writes them to CASE.0.SUFFIX and so
   on. Prints each case's number and status once it is over. */
#include "driver.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static FILE *open_array(const char *number, int array, const char *suffix, const char *mode) {
    char name[128];
    (void)snprintf(name, sizeof name, "%s.%d.%s", number, array, suffix);
    return fopen(name, mode);
}

static void read_arrays(const char *number, host_arrays *arrays) {
    for (FILE *file; (file = open_array(number, arrays->count, "in", "rb")) != NULL;) {
        struct stat facts;
        if (fstat(fileno(file), &facts) != 0) {
            err(1, "measuring an array of case %s", number);
        }
        size_t bytes = arrays->bytes[arrays->count] = (size_t)facts.st_size;
        void *data = arrays->data[arrays->count++] = malloc(bytes);
        if (data == NULL || fread(data, 1, bytes, file) != bytes || fclose(file) != 0) {
            err(1, "reading an array of case %s", number);
        }
    }
}

static void write_arrays(const char *number, const char *suffix, const host_arrays *arrays) {
    for (int index = 0; index < arrays->count; index++) {
        FILE *file = open_array(number, index, suffix, "wb");
        if (file == NULL || fwrite(arrays->data[index], arrays->bytes[index], 1, file) != 1 ||
            fclose(file) != 0) {
            err(1, "writing an array of case %s", number);
        }
        free(arrays->data[index]);
    }
}

int main(int argc, char **argv) {
    for (int place = 2; place < argc; place++) {
        host_arrays arrays = {0};
        read_arrays(argv[place], &arrays);
        int status = run_on_target(CASES[strtol(argv[place], NULL, 10)], &arrays);
        write_arrays(argv[place], argv[1], &arrays);
        printf("case %s: %d\n", argv[place], status);
        (void)fflush(stdout);
    }
    return 0;
}
