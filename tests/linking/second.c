#include "half.h"

void fill_second_half(const lw_heap *heap, lw_ref table) {
    fill_half(heap, table, HALF);
}
