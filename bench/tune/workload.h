/* A nest's arrays on the GPU, and what the serial C makes of them. */
#ifndef BENCH_TUNE_WORKLOAD_H
#define BENCH_TUNE_WORKLOAD_H

#include "common/measure.h"
#include "tune/registry.h"

#include <memory>
#include <vector>

struct serial_run {
    std::vector<std::vector<char>> before, after;
};

/* Needs no GPU, so that it can run while another nest is timed. */
serial_run run_serially(const tune_nest &nest);

class workload {
  public:
    workload(const tune_nest &nest, const serial_run &serial);
    /* Times all of the nest's runs with their conversions, and then checks every array. */
    timing measure(const tune_launcher &launcher, const char *what, size_t most_runs);

  private:
    struct array {
        size_t bytes;
        bool changes;
        std::unique_ptr<device_array<char>> before, now, after;
    };
    void restore();
    bool is_right();

    const tune_nest &nest;
    std::vector<array> arrays;
    std::vector<void *> addresses;
    std::vector<double> scales; /* of each column: the root mean square of its results */
    device_array<unsigned> faults{1};
};

#endif
