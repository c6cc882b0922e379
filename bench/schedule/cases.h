/* The scheduler's benchmark; docs/schedule-performance.md gives the method. */
#ifndef BENCH_SCHEDULE_CASES_H
#define BENCH_SCHEDULE_CASES_H

#include "apps/solver.h"
#include "common/results.h"

constexpr lw_policy POLICIES[] = {LW_POLICY_ROUND_ROBIN, LW_POLICY_LOCALITY, LW_POLICY_BALANCE,
                                  LW_POLICY_GROUPED, LW_POLICY_LANEWISE};

/* The fastest of cuSPARSE's algorithms, each of which is checked. */
timing time_cusparse(const lw_problem &problem, const lw_answer &expected);
/* The same, after renaming rows and columns by their places in a plan's order. */
timing time_cusparse_reordered(const lw_problem &problem, const lw_answer &expected);

void bench_skewed(results &report);

#endif
