#include "tune/workload.h"

#include <cmath>
#include <cstring>
#include <string>

/* Of a result's own size plus the typical one. Reordered sums stay far within these. */
static constexpr double SINGLE_TOLERANCE = 2e-4;
static constexpr double DOUBLE_TOLERANCE = 1e-11;
/* Integers are below this, so that they can serve as subscripts and do not overflow. */
static constexpr unsigned INTEGER_END = 100;

__host__ __device__ static double real_at(const char *array, tune_column column, size_t index) {
    const char *at = array + index * column.stride + column.offset;
    return column.bytes == 4 ? *(const float *)at : *(const double *)at;
}

static void fill(std::vector<char> &array, const tune_column &column) {
    for (size_t index = 0; index < column.count; index++) {
        size_t place = index * column.stride + column.offset;
        unsigned bits = scramble((unsigned)place + scramble((unsigned)column.array + 1));
        double real = bits / 0x1p31 - 1;
        float single = (float)real;
        uint64_t whole = bits % INTEGER_END;
        const void *value = column.kind != 'f'  ? (void *)&whole
                            : column.bytes == 4 ? (void *)&single
                                                : &real;
        memcpy(&array[place], value, column.bytes);
    }
}

serial_run run_serially(const tune_nest &nest) {
    serial_run run;
    for (const tune_column *column = nest.columns; column->count > 0; column++) {
        run.before.resize((size_t)column->array + 1);
        run.before.back().resize(column->count * column->stride, 'u');
        fill(run.before.back(), *column);
    }
    run.after = run.before;
    std::vector<void *> addresses;
    for (std::vector<char> &array : run.after) {
        addresses.push_back(array.data());
    }
    for (int number = 0; number < nest.runs; number++) {
        nest.reference(addresses.data());
    }
    return run;
}

static std::unique_ptr<device_array<char>> uploaded(const std::vector<char> &bytes) {
    auto array = std::make_unique<device_array<char>>(bytes.size());
    require(cudaMemcpy(*array, bytes.data(), bytes.size(), cudaMemcpyHostToDevice));
    return array;
}

workload::workload(const tune_nest &nest, const serial_run &serial) : nest(nest) {
    for (size_t index = 0; index < serial.before.size(); index++) {
        const std::vector<char> &before = serial.before[index];
        arrays.push_back({before.size(), before != serial.after[index], uploaded(before),
                          uploaded(before), uploaded(serial.after[index])});
        addresses.push_back(*arrays.back().now);
    }
    for (const tune_column *column = nest.columns; column->count > 0; column++) {
        double squares = 0;
        for (size_t index = 0; column->kind == 'f' && index < column->count; index++) {
            double value = real_at(serial.after[(size_t)column->array].data(), *column, index);
            squares += value * value;
        }
        require(std::isfinite(squares), "the serial C gives results that are not finite");
        scales.push_back(std::sqrt(squares / (double)column->count));
    }
}

void workload::restore() {
    for (array &each : arrays) {
        if (each.changes) {
            require(cudaMemcpyAsync(*each.now, *each.before, each.bytes, cudaMemcpyDeviceToDevice));
        }
    }
}

static __global__ void compare_kernel(const char *found, const char *expected, tune_column column,
                                      double scale, unsigned *faults) {
    size_t index = blockIdx.x * (size_t)blockDim.x + threadIdx.x;
    bool is_close = true;
    if (index < column.count && column.kind == 'f') {
        double wanted = real_at(expected, column, index);
        is_close =
            fabs(real_at(found, column, index) - wanted) <=
            (column.bytes == 4 ? SINGLE_TOLERANCE : DOUBLE_TOLERANCE) * (fabs(wanted) + scale);
    }
    for (size_t byte = 0; index < column.count && column.kind != 'f' && byte < column.bytes;
         byte++) {
        size_t place = index * column.stride + column.offset + byte;
        is_close &= found[place] == expected[place];
    }
    if (!is_close) {
        atomicOr(faults, 1);
    }
}

bool workload::is_right() {
    for (const tune_column *column = nest.columns; column->count > 0; column++) {
        const array &own = arrays[(size_t)column->array];
        compare_kernel<<<(unsigned)(column->count / 256 + 1), 256>>>(
            *own.now, *own.after, *column, scales[(size_t)(column - nest.columns)], faults);
    }
    unsigned found = 0;
    require(cudaMemcpy(&found, faults, sizeof found, cudaMemcpyDeviceToHost));
    return found == 0;
}

timing workload::measure(const tune_launcher &launcher, const char *what, size_t most_runs) {
    device_array<char> workspace(launcher.workspace_bytes() + 1);
    timing time =
        measure_on_gpu([&] { restore(); },
                       [&] {
                           for (int run = 0; run < nest.runs; run++) {
                               int stages = 2 + (run == 0 ? 1 : 0) + (run + 1 == nest.runs ? 4 : 0);
                               require(launcher.launch(addresses.data(), workspace, stages));
                           }
                       },
                       most_runs);
    require(is_right(),
            (std::string(nest.name) + " differs from the serial C: " + launcher.name + " " + what)
                .c_str());
    return time;
}
