/* Splits a function into kernels, after Allen and Kennedy. Units that depend on each other in a cycle
   stay together. A loop along which all their dependences have distance 0 is an axis; without one,
   the host runs their outermost loop. Kernels whose points only need their own are fused again. */
#include "tune/kernels/kernel.h"
#include "tune/nest/names.h"

#include <string.h>

/* A parallel loop this short, as over colours, is better written out than given threads. */
#define MOST_TURNS_OF_NO_AXIS 4

typedef struct partition {
    lw_work *work;
    const lw_analysis *analysis;
    bool keeps_order;
    lw_program program;
} partition;

/* A kernel that may still grow; or else the units inside a loop of the host. */
typedef struct cluster {
    lw_members members;
    lw_kernel kernel;
    bool is_host_loop;
} cluster;
typedef LW_LIST(cluster) clusters;

#define EACH_MEMBER(number, job, members)                                                          \
    for (uint32_t number = 0; (number) < (job)->analysis->units.count; (number)++)                 \
        if ((members)->has[number])

static const lw_unit *unit_at(const partition *job, uint32_t number) {
    return &job->analysis->units.items[number];
}

static const lw_unit *first_unit(const partition *job, const lw_members *members) {
    return unit_at(job,
                   (uint32_t)((const bool *)memchr(members, true, sizeof *members) - members->has));
}

/* The host's loops already order the dependences that they carry. */
static bool links(const lw_dependence *dependence, const lw_members *from, const lw_members *to,
                  uint32_t depth) {
    return from->has[dependence->from] && to->has[dependence->to] && dependence->level >= depth;
}

/* Row a has the units that must follow unit a. */
static lw_members *order_of(const partition *job, const lw_members *members, uint32_t depth) {
    lw_members *after = LW_NEW(job->work, lw_members, job->analysis->units.count);
    LW_EACH(dependence, job->analysis->dependences) {
        if (links(dependence, members, members, depth)) {
            after[dependence->from].has[dependence->to] = true;
            /* A scalar in a register does not outlive its kernel. */
            after[dependence->to].has[dependence->from] |=
                dependence->source->ref->column->array->scope_depth > depth;
        }
    }
    EACH_MEMBER(middle, job, members) {
        after[middle].has[middle] = true;
        EACH_MEMBER(first, job, members) {
            for (uint32_t last = 0; after[first].has[middle] && last < LW_MOST_STATEMENTS; last++) {
                after[first].has[last] |= after[middle].has[last];
            }
        }
    }
    return after;
}

/* Takes out of `left` the first cycle that waits for no other. */
static bool take_cycle(const partition *job, const lw_members *after, lw_members *left,
                       lw_members *cycle) {
    EACH_MEMBER(first, job, left) {
        bool is_ready = true;
        *cycle = (lw_members){0};
        EACH_MEMBER(other, job, left) {
            cycle->has[other] = after[other].has[first];
            is_ready &= !after[other].has[first] || after[first].has[other];
        }
        if (is_ready) {
            EACH_MEMBER(taken, job, cycle) {
                left->has[taken] = false;
            }
            return true;
        }
    }
    return false;
}

static bool encloses(const partition *job, const lw_loop *loop, const lw_members *members,
                     bool all) {
    EACH_MEMBER(number, job, members) {
        if ((unit_at(job, number)->loops[loop->slot] == loop) != all) {
            return !all;
        }
    }
    return all;
}

static void find_axes(const partition *job, cluster *found) {
    lw_kernel *kernel = &found->kernel;
    const lw_unit *unit = first_unit(job, &found->members);
    LW_LIST(const lw_loop *) parallel = {0};
    int64_t longest = 0;
    for (uint32_t slot = kernel->host_depth; slot < unit->depth; slot++) {
        bool is_parallel = encloses(job, unit->loops[slot], &found->members, true);
        LW_EACH(dependence, job->analysis->dependences) {
            is_parallel &=
                !links(dependence, &found->members, &found->members, kernel->host_depth) ||
                (dependence->aligned[slot] >> slot & 1) != 0;
        }
        if (is_parallel) {
            LW_PUSH(job->work, parallel, unit->loops[slot]);
            longest = lw_greatest(longest, lw_interval_size(unit->loops[slot]->range));
        }
    }
    LW_EACH(loop, parallel) {
        if (lw_interval_size((*loop)->range) > MOST_TURNS_OF_NO_AXIS || longest <= 32) {
            lw_axis *axis = &kernel->axes[kernel->axis_count++];
            axis->range = (*loop)->range;
            LW_PUSH(job->work, axis->loops, *loop);
        }
    }
}

static lw_kernel *build(const partition *job, const cluster *from) {
    lw_kernel *kernel = memcpy(LW_NEW(job->work, lw_kernel, 1), &from->kernel, sizeof *kernel);
    const lw_unit *unit = first_unit(job, &from->members);
    kernel->line = kernel->axis_count > 0             ? kernel->axes[0].loops.items[0]->line
                   : unit->depth > kernel->host_depth ? unit->loops[kernel->host_depth]->line
                                                      : unit->node->line;
    lw_extract_body(job->work, job->analysis, &from->members, kernel);
    lw_promote_elements(job->work, kernel);
    if (kernel->axis_count > 0) {
        lw_unroll_short_loops(job->work, kernel);
    }
    lw_list_uses(job->work, kernel);
    lw_judge_spreading(job->work, job->analysis, &from->members, job->keeps_order, kernel);
    return kernel;
}

/* The depth of the loop that stands for `axis` around a unit. */
static uint32_t depth_of(const partition *job, const lw_axis *axis, uint32_t unit) {
    const lw_loop *const *loop = axis->loops.items;
    while (unit_at(job, unit)->loops[(*loop)->slot] != *loop) {
        loop++;
    }
    return (*loop)->slot;
}

/* Each loop of the axis that is around a unit of the other cluster is the same axis there. */
static bool agrees(const partition *job, const cluster *one, const cluster *other, uint32_t axis) {
    bool is_agreed = true;
    LW_EACH(loop, one->kernel.axes[axis].loops) {
        bool is_axis = false;
        LW_EACH(same, other->kernel.axes[axis].loops) {
            is_axis |= *same == *loop;
        }
        is_agreed &= is_axis || !encloses(job, *loop, &other->members, false);
    }
    return is_agreed;
}

static bool are_linked(const partition *job, const cluster *early, const cluster *late) {
    bool is_linked = false;
    LW_EACH(dependence, job->analysis->dependences) {
        is_linked |= links(dependence, &early->members, &late->members, late->kernel.host_depth);
    }
    return is_linked;
}

/* Unrelated nests stay apart, so that each gets its own mapping. */
static bool should_fuse(const partition *job, const cluster *early, const cluster *late) {
    const lw_kernel *kernel = &late->kernel;
    const lw_unit *unit = first_unit(job, &late->members);
    bool fuses = !early->is_host_loop && early->kernel.axis_count == kernel->axis_count &&
                 (are_linked(job, early, late) || unit->depth == kernel->host_depth ||
                  encloses(job, unit->loops[unit->depth - 1], &early->members, false));
    for (uint32_t axis = 0; fuses && axis < kernel->axis_count; axis++) {
        const lw_axis *own = &early->kernel.axes[axis];
        fuses = memcmp(&own->range, &kernel->axes[axis].range, sizeof own->range) == 0 &&
                agrees(job, early, late, axis) && agrees(job, late, early, axis);
        LW_EACH(dependence, job->analysis->dependences) {
            if (links(dependence, &early->members, &late->members, kernel->host_depth)) {
                fuses &= (dependence->aligned[depth_of(job, own, dependence->from)] >>
                              depth_of(job, &kernel->axes[axis], dependence->to) &
                          1) != 0;
            }
        }
    }
    return fuses;
}

static cluster fused(const partition *job, const cluster *early, const cluster *late) {
    cluster both = *early;
    EACH_MEMBER(number, job, &late->members) {
        both.members.has[number] = true;
    }
    for (uint32_t axis = 0; axis < both.kernel.axis_count; axis++) {
        both.kernel.axes[axis].loops.count = 0;
        for (const cluster *part = early; part != NULL; part = part == early ? late : NULL) {
            LW_EACH(loop, part->kernel.axes[axis].loops) {
                LW_PUSH(job->work, both.kernel.axes[axis].loops, *loop);
            }
        }
    }
    return both;
}

static bool is_serial(const lw_kernel *kernel) {
    bool has_loop = false;
    LW_EACH(use, kernel->uses) {
        lw_interval box[LW_SLOTS];
        has_loop |= lw_scope_box(use->scope, box) > 0;
    }
    return kernel->axis_count == 0 && has_loop && !kernel->can_spread;
}

static void add_cluster(const partition *job, clusters *all, const cluster *late) {
    for (uint32_t index = all->count; !late->is_host_loop && index-- > 0;) {
        cluster *early = &all->items[index];
        if (should_fuse(job, early, late)) {
            cluster both = fused(job, early, late);
            if (both.kernel.axis_count > 0 || !is_serial(build(job, &both))) {
                *early = both;
                return;
            }
        }
        if (are_linked(job, early, late)) {
            break;
        }
    }
    LW_PUSH(job->work, *all, *late);
}

static _Noreturn void refuse_serial(const partition *job, const lw_members *members,
                                    uint32_t depth) {
    const lw_dependence *innermost = NULL;
    LW_EACH(dependence, job->analysis->dependences) {
        if (links(dependence, members, members, depth) && dependence->level != LW_NOT_CARRIED &&
            (innermost == NULL || dependence->level > innermost->level)) {
            innermost = dependence;
        }
    }
    if (innermost == NULL) {
        lw_refuse(
            job->work, first_unit(job, members)->node->line,
            "no loop is parallel here: a branch on written data, or a scalar, ties them together");
    }
    lw_refuse(job->work, innermost->sink->ref->line, "%s, and no loop of the nest is parallel",
              lw_dependence_text(job->work, job->analysis, innermost));
}

static bool plan(partition *job, lw_members left, const lw_kernel *host, lw_stages *stages);

/* Returns whether anything in the loop is parallel. */
static bool plan_host_loop(partition *job, const cluster *inside, lw_stages *stages) {
    lw_kernel host = inside->kernel;
    lw_loop *loop = LW_NEW(job->work, lw_loop, 1);
    *loop = *first_unit(job, &inside->members)->loops[host.host_depth];
    lw_texts taken = {0};
    LW_EACH(name, job->analysis->function->names) {
        LW_PUSH(job->work, taken, *name);
    }
    for (uint32_t depth = 0; depth < host.host_depth; depth++) {
        LW_PUSH(job->work, taken, host.host_loops[depth]->name);
    }
    loop->name = lw_free_name(job->work, taken, loop->name);
    host.host_loops[host.host_depth++] = loop;
    /* A loop whose ends move runs about half of its range. */
    host.launches *= (double)lw_interval_size(loop->range) /
                     (lw_bounds_slots(loop->bounds) == 1U << loop->slot ? 1 : 2);
    lw_stage stage = {.loop = loop, .body = LW_NEW(job->work, lw_stages, 1)};
    LW_PUSH(job->work, *stages, stage);
    return plan(job, inside->members, &host, stage.body);
}

static bool plan(partition *job, lw_members left, const lw_kernel *host, lw_stages *stages) {
    uint32_t depth = host->host_depth;
    const lw_members *after = order_of(job, &left, depth);
    clusters all = {0};
    for (cluster next = {.kernel = *host}; take_cycle(job, after, &left, &next.members);
         next = (cluster){.kernel = *host}) {
        const lw_unit *unit = first_unit(job, &next.members);
        find_axes(job, &next);
        next.is_host_loop = next.kernel.axis_count == 0 && unit->depth > depth &&
                            encloses(job, unit->loops[depth], &next.members, true) &&
                            !build(job, &next)->can_spread;
        add_cluster(job, &all, &next);
    }
    bool is_parallel = false;
    LW_EACH(part, all) {
        lw_kernel *kernel = part->is_host_loop ? NULL : build(job, part);
        if (kernel != NULL) {
            LW_PUSH(job->work, *stages, {.kernel = job->program.kernels.count});
            LW_PUSH(job->work, job->program.kernels, kernel);
            is_parallel |= kernel->axis_count > 0 || kernel->can_spread;
        }
        if (kernel != NULL ? is_serial(kernel) : !plan_host_loop(job, part, stages)) {
            refuse_serial(job, &part->members, depth);
        }
        is_parallel |= kernel == NULL;
    }
    return is_parallel;
}

lw_program lw_partition(lw_work *work, const lw_analysis *analysis, bool keeps_order) {
    partition job = {work, analysis, keeps_order, {.analysis = analysis}};
    lw_members all = {0};
    memset(all.has, true, analysis->units.count);
    if (!plan(&job, all, &(lw_kernel){analysis->function, .launches = 1}, &job.program.stages)) {
        lw_refuse(work, analysis->function->line, "'%s' has no loop that runs with these sizes",
                  analysis->function->spelling);
    }
    return job.program;
}
