"""Launchers refuse what the kernels are not for, and run their stages apart. The function adds to
its array, so that a launch too many or too few shows."""

import pytest
from tuner import Case

CASE = Case(
    "scale",
    """
    void f(int n, float a[n][n], const float b[n][n]) {
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[i][j] += 2 * b[i][j];
    }""",
    {"n": 36},
    "--map j,i --points 4 --rows 1 --vector 4",
)
# A case that fails returns the line of its call, in the file that was compiled.
EXPECT = """
    #define EXPECT(call, status) if ((call) != (status)) return __LINE__
    enum { BYTES = 36 * 36 * sizeof(float) };
"""
CUDA = """
    float *a = (float *)arrays[0], *b = (float *)arrays[1], *spare = NULL;
    cudaStream_t stream = (cudaStream_t)queue;
    EXPECT(cudaMalloc((void **)&spare, 3 * BYTES), cudaSuccess);
    #define STAGES(n, a, b, stages) $_launch_stages(n, a, b, spare, stages, stream)
    %s
    EXPECT(cudaStreamSynchronize(stream), cudaSuccess);
    return cudaFree(spare);
"""
OPENCL = """
    const opencl_queue *own = queue;
    cl_mem a = arrays[0], b = arrays[1];
    struct $_plan *plan = NULL;
    EXPECT($_create(own->context, own->device, &plan), CL_SUCCESS);
    #define STAGES(n, a, b, stages) $_launch_stages(n, a, b, plan, stages, own->commands)
    %s
    $_destroy(plan);
    return 0;
"""
CUDA_REFUSALS = """
    EXPECT($_launch(35, a, b, stream), cudaErrorInvalidValue);
    EXPECT($_launch(36, a, NULL, stream), cudaErrorInvalidValue);
    EXPECT($_launch(36, a, a, stream), cudaErrorInvalidValue);
    EXPECT($_launch(36, spare, spare + 36 * 36 - 4, stream), cudaErrorInvalidValue);
    EXPECT($_launch(36, spare + 36 * 36 - 4, spare, stream), cudaErrorInvalidValue);
    EXPECT($_launch(36, spare + 1, b, stream), cudaErrorMisalignedAddress);
    EXPECT(STAGES(36, spare, spare + 36 * 36, 0), cudaSuccess);
    EXPECT($_launch(36, a, b, stream), cudaSuccess);
"""
OPENCL_REFUSALS = """
    static _Alignas(16) char host[2 * BYTES];
    #define OVER(start) clCreateBuffer(own->context, CL_MEM_USE_HOST_PTR, BYTES, start, NULL)
    #define PART(start, bytes) clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, \\
                                                 &(cl_buffer_region){start, bytes}, NULL)
    cl_mem whole = clCreateBuffer(own->context, CL_MEM_READ_WRITE, 4 * BYTES, NULL, NULL);
    EXPECT(STAGES(35, a, b, 7), CL_INVALID_VALUE);
    EXPECT(STAGES(36, a, NULL, 7), CL_INVALID_MEM_OBJECT);
    EXPECT(STAGES(36, a, a, 7), CL_MEM_COPY_OVERLAP);
    EXPECT(STAGES(36, PART(0, BYTES), PART(4096, BYTES), 7), CL_MEM_COPY_OVERLAP);
    EXPECT(STAGES(36, PART(4096, BYTES), whole, 7), CL_MEM_COPY_OVERLAP);
    EXPECT(STAGES(36, OVER(host), OVER(host + BYTES - 16), 7), CL_MEM_COPY_OVERLAP);
    EXPECT(STAGES(36, OVER(host + 4), b, 7), CL_MISALIGNED_SUB_BUFFER_OFFSET);
    EXPECT(STAGES(36, a, PART(0, BYTES - 4), 7), CL_INVALID_BUFFER_SIZE);
    EXPECT(STAGES(36, PART(0, BYTES), PART(8192, BYTES), 0), CL_SUCCESS);
    EXPECT($_launch(36, a, b, plan, own->commands), CL_SUCCESS);
"""
WORKSPACE_REFUSALS = """
    EXPECT($_workspace_bytes() >= BYTES && $_workspace_bytes() <= 3 * BYTES, true);
    EXPECT($_launch_stages(36, a, b, NULL, 7, stream), cudaErrorInvalidValue);
    EXPECT($_launch_stages(36, a, b, a, 7, stream), cudaErrorInvalidValue);
"""
# The first two runs are lost, since nothing converts them back before the next conversion in.
STAGES = "".join(f"EXPECT(STAGES(36, a, b, {stages}), 0);\n" for stages in (3, 2, 1, 2, 4))


@pytest.mark.on_device
def test_a_launcher_refuses_bad_arguments_and_runs_only_the_stages_asked_for(check, language):
    frame, calls = {
        "cuda": (CUDA, [CUDA_REFUSALS, WORKSPACE_REFUSALS + STAGES]),
        "opencl": (OPENCL, [OPENCL_REFUSALS, STAGES]),
    }[language]

    def call_text(case):
        return (EXPECT + frame % calls[case.number] + "#undef STAGES\n").replace("$", case.prefix)

    cases = [CASE.forced("--layout given"), CASE.forced("--layout a=transposed")]
    assert len(check(cases, call_text=call_text)) == 2
