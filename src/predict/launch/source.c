#include "predict/launch/source.h"

#include "predict/launch/names.h"
#include "runtime/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A variable that holds the wanted instance's address, and so has its mangled name in the PTX. */
#define WANTED "lanewise_wanted_kernel"
#define MAX_LOG_BYTES ((size_t)16 << 20)

typedef struct wrapper {
    const char *path;
    const char *instance; /* or NULL */
} wrapper;

static lw_status write_wrapper(FILE *file, const void *context, lw_error *error) {
    const wrapper *own = context;
    (void)error;
    fprintf(file, "#include \"%s\"\n", own->path);
    if (own->instance != NULL) {
        fprintf(file, "#line 1 \"--kernel\"\n__device__ void *" WANTED " = (void *)%s;\n",
                own->instance);
    }
    return LW_OK;
}

static bool names_target(const char *flag) {
    static const char *const FLAGS[] = {"-arch", "--gpu-architecture", "-gencode",
                                        "--generate-code"};
    bool is_one = false;
    for (size_t index = 0; index < sizeof FLAGS / sizeof *FLAGS; index++) {
        is_one |= strncmp(flag, FLAGS[index], strlen(FLAGS[index])) == 0;
    }
    return is_one;
}

/* nvcc hands its file's name to a shell. Through the wrapper, the user's never gets there. */
static lw_status run_nvcc(const lw_source_file *source, wrapper own, int *exit_status,
                          lw_error *error) {
    lw_path in = lw_scratch_file(&source->scratch, "kernel.cu");
    lw_path out = lw_scratch_file(&source->scratch, "kernel.ptx");
    LW_TRY(lw_write_file(in.text, write_wrapper, &own, error));
    const char *fixed[] = {"nvcc", "-ptx", "-lineinfo", in.text, "-o", out.text};
    lw_buffer arguments = {0};
    lw_buffer_append(&arguments, fixed, sizeof fixed);
    const char *ending[] = {"-arch=sm_90", NULL};
    for (const char *const *flag = source->flags; *flag != NULL; flag++) {
        lw_buffer_append(&arguments, flag, sizeof *flag);
        ending[0] = names_target(*flag) ? NULL : ending[0];
    }
    lw_status status =
        lw_buffer_append(&arguments, ending, sizeof ending)
            ? lw_run_program(arguments.data, lw_scratch_file(&source->scratch, "log").text,
                             exit_status, error)
            : (lw_status)LW_FAIL_FILE_MEMORY(error, source->path);
    lw_buffer_free(&arguments);
    return status;
}

static lw_status compile(lw_source_file *source, wrapper own, lw_buffer *details, lw_error *error) {
    int exit_status = 0;
    LW_TRY(lw_scratch_open(&source->scratch, error));
    LW_TRY(run_nvcc(source, own, &exit_status, error));
    if (exit_status == LW_PROGRAM_MISSING) {
        return LW_FAIL(error, LW_ERROR_INPUT,
                       "%s: there is no nvcc on the PATH; without one, give a .ptx file",
                       lw_path_tail(source->path));
    }
    if (exit_status != 0) {
        LW_TRY(lw_read_whole(lw_scratch_file(&source->scratch, "log").text, MAX_LOG_BYTES, details,
                             error));
        return LW_FAIL(error, LW_ERROR_INPUT, "%s: nvcc failed:", lw_path_tail(source->path));
    }
    (void)snprintf(source->ptx_name, sizeof source->ptx_name, "%s (as PTX)", source->path);
    LW_TRY(lw_ptx_read(lw_scratch_file(&source->scratch, "kernel.ptx").text, source->ptx_name,
                       &source->module, error));
    for (uint32_t index = 0; index < LW_COUNT(source->module.files, lw_ptx_file); index++) {
        char **path = &LW_ITEMS(source->module.files, lw_ptx_file)[index].path;
        if (*path != NULL && strcmp(*path, own.path) == 0) {
            free(*path);
            *path = strdup(source->path);
        }
    }
    return LW_OK;
}

static lw_status find_instance(lw_source_file *source, lw_buffer *details, lw_error *error) {
    const lw_ptx_module *module = &source->module;
    lw_name name = {{0}};
    for (uint32_t index = 0; index < LW_COUNT(module->symbols, lw_ptx_symbol); index++) {
        const lw_ptx_symbol *symbol = &LW_ITEMS(module->symbols, lw_ptx_symbol)[index];
        if (lw_span_is(symbol->name, WANTED) && symbol->initial_name.size > 0) {
            (void)snprintf(name.text, sizeof name.text, "%.*s", (int)symbol->initial_name.size,
                           symbol->initial_name.data);
        }
    }
    return lw_find_kernel(module, name.text[0] != '\0' ? name.text : source->kernel_name,
                          &source->kernel, details, error);
}

static bool is_instance(const char *name) {
    static const char ALLOWED[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:<>, *&()+-";
    return name != NULL && strchr(name, '<') != NULL && name[strspn(name, ALLOWED)] == '\0';
}

static lw_status load_cuda(lw_source_file *source, lw_buffer *details, lw_error *error) {
    char path[PATH_MAX];
    if (realpath(source->path, path) == NULL) {
        return LW_FAIL(error, LW_ERROR_IO, "%s: cannot open: %s", lw_path_tail(source->path),
                       strerror(errno));
    }
    if (strpbrk(path, "\"\n\r") != NULL) {
        return LW_FAIL(error, LW_ERROR_INPUT,
                       "%s: C++ cannot include a path with a quote or a line break",
                       lw_path_tail(source->path));
    }
    lw_buffer complaint = {0};
    lw_status status = LW_ERROR_INPUT;
    if (is_instance(source->kernel_name)) {
        status = compile(source, (wrapper){path, source->kernel_name}, &complaint, error);
    }
    /* If the file compiles without the instance, the name was at fault. */
    if (status != LW_OK) {
        lw_ptx_free(&source->module);
        status = compile(source, (wrapper){path, NULL}, details, error);
    }
    if (status == LW_OK && (status = find_instance(source, details, error)) != LW_OK &&
        complaint.size > 0) {
        lw_buffer_print(details, "nvcc could not instantiate it:\n%.*s", (int)complaint.size,
                        (const char *)complaint.data);
    }
    lw_buffer_free(&complaint);
    return status;
}

lw_status lw_source_load(lw_source_file *source, lw_buffer *details, lw_error *error) {
    const char *ending = strrchr(source->path, '.');
    if (ending != NULL && (strcasecmp(ending, ".cu") == 0 || strcasecmp(ending, ".cuh") == 0)) {
        return load_cuda(source, details, error);
    }
    if (*source->flags != NULL) {
        return LW_FAIL(error, LW_ERROR_ARGUMENT,
                       "'%s' would be for nvcc, which only a .cu file goes through",
                       *source->flags);
    }
    LW_TRY(lw_ptx_read(source->path, source->path, &source->module, error));
    return lw_find_kernel(&source->module, source->kernel_name, &source->kernel, details, error);
}

void lw_source_free(lw_source_file *source) {
    lw_ptx_free(&source->module);
    lw_scratch_remove(&source->scratch);
}
