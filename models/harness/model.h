/* What a model's set-up and observers may ask of the harness. None of it is for lanes. */
#ifndef MODELS_HARNESS_MODEL_H
#define MODELS_HARNESS_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MODEL_MAX_LANES 4U

typedef enum model_memory {
    MODEL_SHARED,   /* lanes read and write it, and must not race on it */
    MODEL_CONSTANT, /* lanes only read it */
    MODEL_GHOST,    /* part of the state, but only observers touch it */
} model_memory;

/* Users' models fill this by position, so another field would break their build. */
typedef struct model_program {
    void (*lane)(uint32_t number);
    void (*after_step)(void); /* or null */
    void (*at_end)(void);     /* once every lane has returned; or null */
} model_program;

/* A bound, such as LANES, is a set of numbers up to 255, written like "0-2,5". */
uint32_t model_bound_count(const char *name);
uint32_t model_bound_at(const char *name, uint32_t index);
/* The value of a bound that must have just one. */
uint32_t model_bound(const char *name);
/* The same for a bound that a search may leave out. */
uint32_t model_bound_or_zero(const char *name);
uint32_t model_lanes(void);

/* Zeroed memory for `count` elements. Counterexamples call it `name`. */
void *model_allocate(model_memory kind, const char *name, size_t count, size_t element_bytes);

/* Gives part of an allocation a name of its own. */
void model_label(const void *start, const char *name, size_t count, size_t element_bytes);

/* Promises that lanes touch these words only through the port; a plain access violates
   no_data_race. The harness then need not remember who touched them, which saves states. */
void model_port_only(const void *start, size_t bytes);

/* Ends the set-up, and runs each of LANES lanes to its first request. */
void model_start(model_program started);

/* The same for lanes that may poll for ever. It is no deadlock if each has returned or paused for
   good, and `at_end` runs then too. */
void model_start_serving(model_program started);

/* Checks a property. The message says what went wrong. */
void model_require(const char *property, bool holds, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The lane that an observer is running for. */
uint32_t model_observed_lane(void);

/* Leaves out the current step, and all that would follow it, unless `holds`. For observers. */
void model_assume(bool holds);

/* Counts a visit to a case that the search is meant to cover, if `visited`. */
void model_cover(const char *name, bool visited);

/* A line in the counterexample, in the model's own terms. */
void model_note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Ends the search without a verdict, because the model asks for more than the harness has. */
_Noreturn void model_give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
