/* The heaps that are collected. */
#ifndef BENCH_HEAP_CASES_H
#define BENCH_HEAP_CASES_H

#include "heap/transfer.h"

#include <memory>
#include <string>
#include <vector>

struct heap_case {
    std::string name;
    lw_graph graph = {};
    std::unique_ptr<bool[]> live;
    uint64_t live_count = 0;
    /* A collection empties whole regions, so each run needs the heap built afresh. */
    bool mostly_garbage = false;
    /* For the one list: a root near its end, from which variants are extrapolated. */
    lw_ref bounded_root = LW_NULL;
    uint64_t bounded_count = 0;

    /* Generated cases have `objects` objects; the others are read from examples/heaps/. */
    heap_case(const std::string &name, uint32_t objects);
    heap_case(const heap_case &) = delete;
    ~heap_case();
};

#endif
