/* The peer. Its buffers and its preprocessing are not timed. */
#include "schedule/cases.h"
#include "schedule/graphs.h"

#include <cusparse.h>

#include <algorithm>
#include <cmath>
#include <vector>

static void require(cusparseStatus_t status) {
    require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}

template <typename Item> struct uploaded : device_array<Item> {
    uploaded(const Item *items, size_t count) : device_array<Item>(count) {
        require(cudaMemcpy(*this, items, count * sizeof(Item), cudaMemcpyHostToDevice));
    }
};

struct product {
    const lw_problem &problem;
    const lw_answer &expected;
    cusparseHandle_t handle;
    cusparseDnMatDescr_t in, out;
    float *out_values;
};

/* An algorithm that refuses the matrix takes forever. */
static timing time_algorithm(const product &job, cusparseSpMatDescr_t sparse,
                             cusparseSpMMAlg_t algorithm) {
    const float one = 1, zero = 0;
    auto call = [&](auto function, auto last) {
        return function(job.handle, CUSPARSE_OPERATION_NON_TRANSPOSE,
                        CUSPARSE_OPERATION_NON_TRANSPOSE, &one, sparse, job.in, &zero, job.out,
                        CUDA_R_32F, algorithm, last);
    };
    size_t bytes = 0;
    if (call(cusparseSpMM_bufferSize, &bytes) == CUSPARSE_STATUS_NOT_SUPPORTED) {
        return {INFINITY, INFINITY, INFINITY};
    }
    device_array<char> buffer(bytes + 1);
    std::vector<float> values((size_t)job.problem.matrix->rows * job.problem.width);
    require(cudaMemset(job.out_values, 0, values.size() * sizeof(float)));
    require(call(cusparseSpMM_preprocess, (char *)buffer));
    timing time = measure_on_gpu([] {}, [&] { require(call(cusparseSpMM, (char *)buffer)); });
    require(cudaMemcpy(values.data(), job.out_values, values.size() * sizeof(float),
                       cudaMemcpyDeviceToHost));
    /* It may add a long row in one sequence of floats, and so gets more room than the solvers. */
    bool is_close = true;
    for (size_t at = 0; at < values.size(); at++) {
        is_close &= std::fabs(values[at] - job.expected.values[at]) <= 1e-3 * values[at];
    }
    require(is_close, "cuSPARSE differs from the serial product");
    return time;
}

timing time_cusparse(const lw_problem &problem, const lw_answer &expected) {
    const lw_sparse &matrix = *problem.matrix;
    const int64_t rows = matrix.rows, width = problem.width, entries = lw_sparse_entries(&matrix);
    std::vector<uint32_t> starts(matrix.starts, matrix.starts + rows + 1);
    uploaded<uint32_t> offsets(starts.data(), starts.size()), columns(matrix.indices, entries);
    uploaded<float> values(problem.values, entries), in(problem.operand, rows * width);
    device_array<float> out(rows * width);
    device_array<int> row_numbers(entries);
    product job = {problem, expected, nullptr, nullptr, nullptr, out};
    require(cusparseCreate(&job.handle));
    require(cusparseCreateDnMat(&job.in, rows, width, width, in, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    require(cusparseCreateDnMat(&job.out, rows, width, width, out, CUDA_R_32F, CUSPARSE_ORDER_ROW));
    require(cusparseXcsr2coo(job.handle, (const int *)(uint32_t *)offsets, (int)entries, (int)rows,
                             row_numbers, CUSPARSE_INDEX_BASE_ZERO));
    timing best = {INFINITY, INFINITY, INFINITY};
    for (cusparseSpMMAlg_t algorithm : {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2,
                                        CUSPARSE_SPMM_CSR_ALG3, CUSPARSE_SPMM_COO_ALG4}) {
        cusparseSpMatDescr_t sparse = nullptr;
        require(algorithm == CUSPARSE_SPMM_COO_ALG4
                    ? cusparseCreateCoo(&sparse, rows, rows, entries, row_numbers, columns, values,
                                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F)
                    : cusparseCreateCsr(&sparse, rows, rows, entries, offsets, columns, values,
                                        CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                        CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
        timing own = time_algorithm(job, sparse, algorithm);
        best = own.median_ms < best.median_ms ? own : best;
        require(cusparseDestroySpMat(sparse));
    }
    require(cusparseDestroyDnMat(job.in));
    require(cusparseDestroyDnMat(job.out));
    require(cusparseDestroy(job.handle));
    return best;
}

/* This policy, with whole warps, leaves the order of the planner unsorted by cost. */
static std::vector<uint32_t> planned_names(const lw_problem &problem) {
    const lw_sparse &matrix = *problem.matrix;
    lw_tasks tasks = {matrix.rows, matrix.starts, matrix.indices, matrix.columns, 0, nullptr};
    lw_schedule_options options = {};
    options.policy = LW_POLICY_LOCALITY;
    options.lanes = 32;
    lw_schedule *schedule = nullptr;
    REQUIRE_OK(lw_schedule_create(&tasks, &options, &schedule, nullptr, &error));
    std::vector<uint32_t> names(matrix.rows);
    for (uint32_t position = 0; position < matrix.rows; position++) {
        names[lw_schedule_order(schedule)[position]] = position;
    }
    lw_schedule_destroy(schedule);
    return names;
}

timing time_cusparse_reordered(const lw_problem &problem, const lw_answer &expected) {
    const lw_sparse &matrix = *problem.matrix;
    const size_t width = problem.width;
    std::vector<uint32_t> names = planned_names(problem);
    lw_sparse renamed = {};
    REQUIRE_OK(rename_vertices(&matrix, names.data(), &renamed, &error));
    std::vector<float> values(lw_sparse_entries(&matrix)), in(matrix.rows * width), out(in.size());
#pragma omp parallel for schedule(dynamic, 1024)
    for (uint32_t row = 0; row < matrix.rows; row++) {
        const uint32_t *first = renamed.indices + renamed.starts[names[row]];
        const uint32_t *end = renamed.indices + renamed.starts[names[row] + 1];
        for (uint64_t at = matrix.starts[row]; at < matrix.starts[row + 1]; at++) {
            values[std::lower_bound(first, end, names[matrix.indices[at]]) - renamed.indices] =
                problem.values[at];
        }
        std::copy_n(problem.operand + row * width, width, &in[names[row] * width]);
        std::copy_n(expected.values + row * width, width, &out[names[row] * width]);
    }
    timing time = time_cusparse(
        {LW_APP_SPMM, &renamed, problem.width, 1, {}, values.data(), in.data()}, {out.data(), 0});
    lw_sparse_free(&renamed);
    return time;
}
