#include "cli/commands.h"
#include "cli/kernel_job.h"
#include "cli/terminal.h"
#include "runtime/output.h"

static const char HELP[] =
    "Usage: lanewise predict FILE.cu|FILE.ptx --kernel NAME --grid X[,Y,Z] --block X[,Y,Z]\n"
    "                        [--arg VALUE]... [OPTION]...\n"
    "Counts a launch's requests, sectors and shared-memory wavefronts without a GPU, says\n"
    "which lines waste them and how to mend those, and estimates its traffic and time.\n"
    "\n"
    "Options:\n"
    "      --html OUT.html     also write a page that draws each line's lanes\n"
    "      --fail-above RATIO  exit with 1 if a line costs more than RATIO times its "
    "ideal\n" LAUNCH_HELP "\n"
    "Exit status: 0 done, 1 a line is above the threshold, 2 bad usage or input.\n"
    "\n"
    "Example:\n"
    "  lanewise predict bench/predict/kernels/tiles.cu --kernel 'tiled::transpose<float,32>' \\\n"
    "      --grid 128,128 --block 32,8 --arg ptr --arg ptr --arg 4096\n";

static lw_status run(int argc, char **argv, kernel_job *job) {
    const kernel_request *request = &job->request;
    LW_TRY(parse_kernel_request(argc, argv, &job->request, &job->error));
    if (request->help) {
        fputs(HELP, stdout);
        return LW_OK;
    }
    LW_TRY(load_kernel_job(job));
    LW_TRY(predict_kernel_job(job));
    if (request->html_path != NULL) {
        LW_TRY(lw_write_file(request->html_path, write_prediction_page, job, &job->error));
    }
    if (request->json) {
        return print_json(prediction_to_json(job), &job->error);
    }
    print_prediction_text(job);
    return LW_OK;
}

int predict_command(int argc, char **argv) {
    kernel_job job = {0};
    lw_status status = run(argc, argv, &job);
    bool fails = false;
    for (uint32_t index = 0; index < LW_COUNT(job.prediction.lines, lw_finding); index++) {
        fails |= is_failing(&job.request, &LW_ITEMS(job.prediction.lines, lw_finding)[index]);
    }
    return end_kernel_job(&job, status, fails ? EXIT_CHECK_FAILED : EXIT_DONE);
}
