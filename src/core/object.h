/* Object layout, in 32-bit words: tag, sizes, the slots, padding to 8 bytes, the payload.

   A small object packs its sizes: bytes in bits 0-12 and slots in bits 13-23. A large one sets
   bit 31 instead, and keeps them in a granule just before it, the first of its first region:
   slots, a spare word, and the bytes' low and high words. So a slot's address never depends on
   the header. Bits 24-30 and the spare word are zero; they are room for a count of weak slots. */
#ifndef LW_CORE_OBJECT_H
#define LW_CORE_OBJECT_H

#include <lanewise/core/size_class.h>

#define LW_HEADER_WORDS 2U
#define LW_SIZES_SLOT 0x2000U
#define LW_SIZES_WEAK 0x1000000U
#define LW_SIZES_LARGE 0x80000000U

LW_CORE uint32_t *lw_object_words(lw_heap_view heap, uint32_t granule) {
    return heap.arena + (uint64_t)granule * LW_GRANULE_WORDS;
}

LW_CORE lw_ref *lw_object_slot(lw_heap_view heap, uint32_t granule, uint32_t slot) {
    return lw_object_words(heap, granule) + LW_HEADER_WORDS + slot;
}

LW_CORE uint64_t lw_payload_word(uint32_t slots) {
    return LW_HEADER_WORDS + ((uint64_t)slots + 1) / 2 * 2;
}

/* Granules for header, slots and payload. Dividing first keeps any byte count from overflowing. */
LW_CORE uint64_t lw_shape_granules(lw_shape shape) {
    uint64_t rest = lw_payload_word(shape.slots) * 4 + shape.bytes % LW_GRANULE_BYTES;
    return shape.bytes / LW_GRANULE_BYTES + (rest + LW_GRANULE_BYTES - 1) / LW_GRANULE_BYTES;
}

/* Regions for a large object of `granules`, with the granule before it. */
LW_CORE uint64_t lw_large_regions(uint64_t granules) {
    return granules / LW_REGION_GRANULES + 1;
}

LW_CORE uint32_t lw_small_sizes(lw_shape shape) {
    return shape.slots * LW_SIZES_SLOT + (uint32_t)shape.bytes;
}

/* The slots of the object at `granule`, whose second word is `sizes`. */
LW_CORE uint32_t lw_object_slots(lw_heap_view heap, uint32_t granule, uint32_t sizes) {
    if (sizes >= LW_SIZES_LARGE && granule % LW_REGION_GRANULES == 1) {
        return lw_object_words(heap, granule - 1)[0];
    }
    return sizes % LW_SIZES_WEAK / LW_SIZES_SLOT;
}

LW_CORE lw_shape lw_object_shape(lw_heap_view heap, uint32_t granule) {
    const uint32_t *words = lw_object_words(heap, granule);
    uint32_t sizes = words[1];
    lw_shape shape = {words[0], lw_object_slots(heap, granule, sizes), sizes % LW_SIZES_SLOT};
    if (sizes >= LW_SIZES_LARGE && granule % LW_REGION_GRANULES == 1) {
        const uint32_t *before = lw_object_words(heap, granule - 1);
        shape.bytes = (uint64_t)before[3] * 0x100000000U + before[2];
    }
    return shape;
}

/* Writes granule `index` of a new object: its header, or zeros. */
LW_CORE void lw_object_format(lw_heap_view heap, uint32_t granule, uint32_t index, uint32_t tag,
                              uint32_t sizes) {
    lw_granule content = {{index == 0 ? tag : 0, index == 0 ? sizes : 0, 0, 0}};
    lw_store_granule(lw_object_words(heap, granule + index), content);
}

/* Writes the granule before the large object at `granule`. */
LW_CORE void lw_object_format_large(lw_heap_view heap, uint32_t granule, lw_shape shape) {
    lw_granule content = {{shape.slots, 0, (uint32_t)(shape.bytes % 0x100000000U),
                           (uint32_t)(shape.bytes / 0x100000000U)}};
    lw_store_granule(lw_object_words(heap, granule - 1), content);
}

#endif
