/* Files for tests, in a temporary folder that is the working directory while they run. */
#ifndef TESTS_SCRATCH_H
#define TESTS_SCRATCH_H

#include "runtime/buffer.h"

/* A cmocka group's set-up and teardown. */
int scratch_enter(void **state);
int scratch_leave(void **state);

void scratch_write(const char *name, const void *data, size_t size);
/* Appends one gzip member. */
void scratch_append_gzip(const char *name, const void *data, size_t size);
lw_buffer scratch_read(const char *name);

/* Entries of the folder, hidden ones included. */
size_t scratch_count(void);

#endif
