/* Bitmaps of 32-bit words. */
#ifndef LW_CORE_BITS_H
#define LW_CORE_BITS_H

#include <lanewise/core/port.h>

/* The mask of bit `index` of a bitmap, within word `index / 32`. */
/*@ assigns \nothing;
    ensures shifted: \result == 1 << (index % 32);
    ensures one_bit: \forall integer position; 0 <= position < 32 ==>
        (bit(\result, position) <==> position == index % 32); */
LW_CORE uint32_t lw_bit_mask(uint32_t index) {
    return 1U << (index % 32);
}

/*@ requires in_bounds: \valid_read(bitmap + index / 32);
    assigns \nothing;
    ensures exact: \result != 0 <==> has_bit(bitmap, index); */
LW_CORE bool lw_bit_test(const uint32_t *bitmap, uint32_t index) {
    return (bitmap[index / 32] & lw_bit_mask(index)) != 0;
}

/* The position of the set bit of `word` that has `rank` set bits below it. */
/*@ requires enough_bits: rank < bits_below(word, 32);
    assigns \nothing;
    ensures in_bounds: \result < 32;
    ensures selects: bit(word, \result) && bits_below(word, \result) == rank; */
LW_CORE uint32_t lw_word_select(uint32_t word, uint32_t rank) {
    uint32_t position = 0;
    LW_UNROLL
    /*@ loop invariant halving:
            width == 16 || width == 8 || width == 4 || width == 2 || width == 1 || width == 0;
        loop invariant skipped: bits_below(word, position) + rank == \at(rank, Pre);
        loop invariant ahead: \let end = position + \max(1, 2 * width);
            end <= 32 && \at(rank, Pre) < bits_below(word, end);
        loop assigns width, position, rank;
        loop variant width; */
    for (uint32_t width = 16; width > 0; width /= 2) {
        uint32_t below = lw_popcount((word >> position) & ((1U << width) - 1));
        /*@ assert below == bits_below(bit_field(word, position, width), 32); */
        if (rank >= below) {
            rank -= below;
            position += width;
        }
    }
    return position;
}

/* As lw_word_select, over `granules` granules of bitmap, which hold over `rank` set bits. */
/*@ requires in_bounds:
        0 < granules <= 0x2000000 && \valid_read(bitmap + (0 .. 4 * granules - 1));
    requires enough_bits: rank < bits_in_words(bitmap, 4 * granules);
    assigns \nothing;
    ensures in_bounds: \result < 128 * granules;
    ensures selects: has_rank(bitmap, \result, rank); */
LW_CORE uint32_t lw_bitmap_select(const uint32_t *bitmap, uint32_t granules, uint32_t rank) {
    uint32_t word = 0;
    /*@ loop invariant word % 4 == 0 && word < 4 * granules;
        loop invariant skipped: bits_in_words(bitmap, word) + rank == \at(rank, Pre);
        loop assigns word, rank;
        loop variant 4 * granules - word; */
    for (; word + 4 < granules * 4; word += 4) {
        lw_granule four = lw_load_granule(bitmap + word);
        uint32_t count = lw_popcount(four.word[0]) + lw_popcount(four.word[1]) +
                         lw_popcount(four.word[2]) + lw_popcount(four.word[3]);
        /*@ assert count == bits_in_granule(bitmap, word); */
        if (rank < count) {
            break;
        }
        rank -= count;
    }
    /*@ loop invariant word < 4 * granules;
        loop invariant skipped: bits_in_words(bitmap, word) + rank == \at(rank, Pre);
        loop invariant ahead: \at(rank, Pre) < bits_in_words(bitmap, word / 4 * 4 + 4);
        loop assigns word, rank;
        loop variant 4 * granules - word; */
    for (; word % 4 < 3 && rank >= lw_popcount(bitmap[word]); word++) {
        rank -= lw_popcount(bitmap[word]);
    }
    return word * 32 + lw_word_select(bitmap[word], rank);
}

#endif
