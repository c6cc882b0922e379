/* Where each reference finds its element: in its array, or in a tile of shared memory. */
#include "tune/lower/lowering.h"

static bool is_tiled_loop(const lw_code *code, const lw_use *use) {
    const lw_loop *loop = use->top->loop;
    return loop != NULL && code->choice.tile > 0 &&
           lw_interval_size(loop->range) > code->choice.tile &&
           (lw_ref_slots(use->ref) >> loop->slot & 1) != 0;
}

/* The box that a block reads through one reference. */
static lw_tile box_of(const lw_code *code, const lw_use *use) {
    const lw_kernel *kernel = code->kernel;
    lw_tile tile = {use->ref->column, .loop = is_tiled_loop(code, use) ? use->top : NULL};
    lw_interval within[LW_SLOTS] = {{0}};
    lw_scope_box(use->scope, within);
    uint32_t end = lw_inner_slot(kernel) + (tile.loop != NULL);
    for (uint32_t slot = kernel->host_depth; slot < end; slot++) {
        int64_t span = slot < lw_inner_slot(kernel)
                           ? lw_cut_span(&code->cuts[slot - kernel->host_depth])
                           : code->choice.tile;
        within[slot] = (lw_interval){0, span - 1};
    }
    for (uint32_t dimension = 0; dimension < tile.column->array->rank; dimension++) {
        const lw_affine *subscript = &use->ref->subscripts[dimension];
        lw_interval range = lw_affine_range(subscript, within);
        tile.base[dimension].constant = range.low;
        tile.sizes[dimension] = lw_interval_size(range);
        for (uint32_t slot = 0; slot < end; slot++) {
            tile.base[dimension].of[slot < kernel->host_depth ? slot : LW_FIRST_SLOT(slot)] =
                subscript->of[slot];
        }
    }
    return tile;
}

static lw_tile *join_tile(lw_lowering *job, const lw_use *use) {
    lw_tile box = box_of(job->code, use);
    uint32_t rank = box.column->array->rank;
    LW_EACH(known, job->code->tiles) {
        lw_tile *tile = *known;
        bool is_same = tile->column == box.column && tile->loop == box.loop;
        for (uint32_t dimension = 0; dimension < rank; dimension++) {
            is_same &= lw_affine_parallel(&tile->base[dimension], &box.base[dimension]);
        }
        for (uint32_t dimension = 0; is_same && dimension < rank; dimension++) {
            int64_t *low = &tile->base[dimension].constant;
            int64_t end = lw_greatest(*low + tile->sizes[dimension],
                                      box.base[dimension].constant + box.sizes[dimension]);
            *low = lw_least(*low, box.base[dimension].constant);
            tile->sizes[dimension] = end - *low;
        }
        if (is_same) {
            return tile;
        }
    }
    lw_tile *tile = LW_NEW(job->work, lw_tile, 1);
    *tile = box;
    LW_PUSH(job->work, job->code->tiles, tile);
    return tile;
}

/* The tile grows to whole vectors, if every row of it can start at one. */
static void widen(lw_lowering *job, lw_tile *tile, const lw_storage *storage) {
    const lw_column *column = tile->column;
    uint32_t rank = column->array->rank;
    uint32_t last = storage->order[rank - 1];
    int64_t bytes = lw_type_bytes(column->type);
    int64_t width = lw_least(job->code->choice.vector, LW_VECTOR_BYTES / bytes);
    int64_t row = rank > 1 ? storage->strides[storage->order[rank - 2]] : storage->elements;
    int64_t before = 0;
    while (before < width && !lw_is_aligned(job, &tile->base[last], -before, width)) {
        before++;
    }
    tile->load_width = 1;
    if (before < width && tile->sizes[last] >= width &&
        lw_element_bytes(storage, column) == bytes && storage->shift == 0 && row % width == 0 &&
        storage->elements % width == 0) {
        tile->load_width = (uint32_t)width;
        tile->base[last].constant -= before;
        tile->sizes[last] = lw_round_up(tile->sizes[last] + before, width);
    }
}

/* A thread's own points come last, so that it can read them as a vector. */
static void arrange(const lw_code *code, lw_tile *tile, const lw_storage *storage) {
    uint32_t rank = tile->column->array->rank;
    uint32_t last = storage->order[rank - 1];
    uint32_t along_x =
        code->choice.across[0] < LW_LANES ? LW_FIRST_SLOT(code->item_slot) : LW_LANE_SLOT;
    int merit = 0;
    for (uint32_t place = 0; place < rank; place++) {
        const int64_t *of = tile->base[storage->order[place]].of;
        int own = of[along_x] != 0                                                  ? 2
                  : code->choice.rows > 1 && of[LW_FIRST_SLOT(code->row_slot)] != 0 ? 1
                                                                                    : 0;
        last = own >= merit ? storage->order[place] : last;
        merit = own > merit ? own : merit;
    }
    for (uint32_t place = 0, next = 0; place < rank; place++) {
        if (storage->order[place] != last) {
            tile->order[next++] = storage->order[place];
        }
    }
    tile->order[rank - 1] = last;
    double cells = 1;
    for (uint32_t dimension = 0; dimension < rank; dimension++) {
        cells *= (double)tile->sizes[dimension];
    }
    tile->pitch =
        tile->sizes[last] + (cells > (double)tile->sizes[last] ? code->choice.tile_pad : 0);
    tile->pieces = cells > LW_MOST_SHARED_BYTES ? 0 : (int64_t)cells / tile->load_width;
    tile->elements = 1;
    for (uint32_t place = rank; tile->pieces > 0 && place-- > 0;) {
        tile->strides[tile->order[place]] = tile->elements;
        tile->elements *= place + 1 == rank ? tile->pitch : tile->sizes[tile->order[place]];
    }
}

static void keep_inside(lw_lowering *job, lw_tile *tile, const lw_affine *value, int64_t end) {
    lw_interval range = lw_affine_range(value, job->code->box);
    if (range.low < 0) {
        LW_PUSH(job->work, tile->inside, *value);
    }
    if (range.high >= end) {
        LW_PUSH(job->work, tile->inside, lw_affine_plus(lw_affine_scaled(value, -1), end - 1));
    }
}

static void plan_filling(lw_lowering *job, lw_tile *tile, const lw_storage *storage) {
    const lw_array *array = tile->column->array;
    uint32_t last = storage->order[array->rank - 1];
    lw_affine subscripts[LW_MOST_RANK];
    int64_t corner = storage->shift;
    for (uint32_t dimension = 0; dimension < array->rank; dimension++) {
        uint32_t slot = LW_CELL_SLOT(dimension);
        bool varies = tile->sizes[dimension] > 1;
        subscripts[dimension] = tile->base[dimension];
        subscripts[dimension].of[slot] = varies;
        tile->to.of[slot] = varies * tile->strides[dimension] * lw_type_bytes(tile->column->type);
        job->code->box[slot] = (lw_interval){0, tile->sizes[dimension] - 1};
        keep_inside(job, tile, &subscripts[dimension], array->extents[dimension]);
        corner += (array->extents[dimension] - 1) * storage->strides[dimension];
    }
    if (corner >= storage->elements) {
        lw_affine index = lw_storage_index(storage, array->rank, subscripts);
        LW_PUSH(job->work, tile->inside,
                lw_affine_plus(lw_affine_scaled(&index, -1), storage->elements - 1));
    }
    tile->from = lw_storage_address(storage, tile->column, subscripts);
    tile->store_width = tile->order[array->rank - 1] == last && tile->pitch % tile->load_width == 0
                            ? tile->load_width
                            : 1;
}

static void finish_tile(lw_lowering *job, lw_tile *tile) {
    lw_code *code = job->code;
    lw_storage storage = lw_storage_of(code->layouts, tile->column->array);
    if (tile->loop != NULL) {
        lw_interval range = tile->loop->loop->range;
        uint32_t slot = LW_FIRST_SLOT(tile->loop->loop->slot);
        code->box[slot] = (lw_interval){
            range.low, range.low + lw_round_down(range.high - range.low, code->choice.tile)};
        job->starts[slot] = range.low;
        job->steps[slot] = code->choice.tile;
    }
    widen(job, tile, &storage);
    arrange(code, tile, &storage);
    plan_filling(job, tile, &storage);
    code->has_vectors |= tile->load_width > 1;
    code->shared_bytes +=
        tile->pieces == 0
            ? LW_MOST_SHARED_BYTES + 1
            : lw_round_up(tile->elements * lw_type_bytes(tile->column->type), LW_VECTOR_BYTES);
}

static lw_affine address_of(const lw_code *code, const lw_ref *ref) {
    const lw_tile *tile = code->locations[ref->number].tile;
    if (tile == NULL) {
        lw_storage storage = lw_storage_of(code->layouts, ref->column->array);
        return lw_storage_address(&storage, ref->column, ref->subscripts);
    }
    lw_affine address = {0};
    for (uint32_t dimension = 0; dimension < ref->column->array->rank; dimension++) {
        lw_affine within = lw_affine_add(ref->subscripts[dimension], -1, &tile->base[dimension]);
        address = lw_affine_add(address,
                                (tile->sizes[dimension] > 1) * tile->strides[dimension] *
                                    lw_type_bytes(ref->column->type),
                                &within);
    }
    return address;
}

static bool are_related(const lw_code *code, const lw_ref *one, const lw_ref *other) {
    const lw_location *first = &code->locations[one->number];
    const lw_location *second = &code->locations[other->number];
    const lw_array *array = one->column->array;
    return array == other->column->array && first->tile == second->tile &&
           (one->column == other->column || !code->layouts->of[array->number].is_split) &&
           lw_affine_parallel(&first->address, &second->address) && lw_ref_is_affine(one) &&
           lw_ref_is_affine(other);
}

void lw_locate_refs(lw_lowering *job) {
    lw_code *code = job->code;
    lw_uses uses = code->kernel->uses;
    code->locations = LW_NEW(job->work, lw_location, uses.count);
    LW_EACH(use, uses) {
        lw_location *location = &code->locations[use->ref->number];
        if (!lw_is_private(code->kernel, use->ref->column)) {
            location->memory = code->choice.memories[use->ref->column->array->number];
            location->tile = location->memory == LW_MEMORY_SHARED ? join_tile(job, use) : NULL;
        }
    }
    LW_EACH(tile, code->tiles) {
        finish_tile(job, *tile);
    }
    LW_LIST(const lw_ref *) founders = {0};
    LW_EACH(use, uses) {
        lw_location *location = &code->locations[use->ref->number];
        location->address = address_of(code, use->ref);
        while (location->family < founders.count &&
               !are_related(code, founders.items[location->family], use->ref)) {
            location->family++;
        }
        if (location->family == founders.count) {
            LW_PUSH(job->work, founders, use->ref);
        }
    }
}
