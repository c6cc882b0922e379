#include "tune/nest/names.h"

#include <ctype.h>
#include <string.h>

static const char RESERVED[] =
    /* C++ */
    " alignas alignof and and_eq asm bitand bitor bool catch class co_await co_return co_yield"
    " compl concept const_cast consteval constexpr constinit decltype delete dynamic_cast explicit"
    " export false friend mutable namespace new noexcept not not_eq nullptr operator or or_eq"
    " private protected public reinterpret_cast requires static_assert static_cast template this"
    " thread_local throw true try typeid typename typeof using virtual xor xor_eq"
    /* Macros of C's headers and compilers */
    " EOF FILE HUGE HUGE_VAL INFINITY MAXFLOAT NAN NULL assert errno linux stderr stdin stdout unix"
    /* OpenCL C */
    " barrier complex constant generic global imaginary kernel local pipe quad read_only read_write"
    " uniform vec_step write_only get_group_id get_local_id"
    /* CUDA */
    " blockDim blockIdx dim3 gridDim threadIdx warpSize"
    /* What emitted code calls */
    " abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp2"
    " expm1 fabs floor fma fmax fmin fmod hypot log log10 log1p log2 max min pow rint round sin"
    " sinh sqrt tan tanh trunc"
    /* What it declares */
    " apart at block cell data item lane pass piece plan queue row spans stages status stream"
    " thread whole workspace ";
/* Also with a vector's width. */
static const char TYPES[] = " char double float half int long longlong short uchar uint ulong"
                            " ulonglong ushort ";
static const char *const RESERVED_STARTS[] = {"_", "cl_", "CL_", "CLK_", "cuda", "make_", "M_"};
/* Of the headers' types and limits. */
static const char *const RESERVED_ENDS[] = {"_t", "_MAX", "_MIN", "_EPSILON"};

bool lw_is_listed(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at != NULL && length > 0; at = strstr(at + 1, word)) {
        if (at[-1] == ' ' && at[length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool is_free(lw_work *work, lw_texts taken, const char *name) {
    LW_EACH(other, taken) {
        if (strcmp(*other, name) == 0) {
            return false;
        }
    }
    int length = (int)strlen(name);
    for (uint32_t index = 0; index < LW_LENGTH(RESERVED_ENDS); index++) {
        int start = length - (int)strlen(RESERVED_ENDS[index]);
        /* A_t is a usual name for a transpose, and no header has one so short. */
        if (start > 2 && strcmp(name + start, RESERVED_ENDS[index]) == 0) {
            return false;
        }
    }
    bool is_single =
        name[length - 1] == 'f' && lw_is_listed(RESERVED, lw_text(work, "%.*s", length - 1, name));
    while (isdigit((unsigned char)name[length - 1])) {
        length--;
    }
    return !is_single && !lw_is_listed(RESERVED, name) &&
           !lw_is_listed(TYPES, lw_text(work, "%.*s", length, name));
}

const char *lw_free_name(lw_work *work, lw_texts taken, const char *wanted) {
    bool needs_start = !isalpha((unsigned char)*wanted);
    for (uint32_t index = 0; index < LW_LENGTH(RESERVED_STARTS); index++) {
        needs_start |= strncmp(wanted, RESERVED_STARTS[index], strlen(RESERVED_STARTS[index])) == 0;
    }
    char *stem = (char *)lw_text(work, "%s%.60s", needs_start ? "v" : "", wanted);
    for (char *at = stem; *at != '\0'; at++) {
        if (!isalnum((unsigned char)*at)) {
            *at = '_';
        }
    }
    const char *name = stem;
    for (uint32_t number = 2; !is_free(work, taken, name); number++) {
        name = lw_text(work, "%s_%u", stem, number);
    }
    return name;
}

const char *lw_take_name(lw_work *work, lw_texts *taken, const char *wanted) {
    const char *name = lw_free_name(work, *taken, wanted);
    LW_PUSH(work, *taken, name);
    return name;
}
