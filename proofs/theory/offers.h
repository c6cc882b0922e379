/* What an offer and a cursor say. */
#ifndef LW_PROOFS_THEORY_OFFERS_H
#define LW_PROOFS_THEORY_OFFERS_H

#include "heap.h"

/* The numbers are spelled out, so that a change to the constants of cursor.h fails a proof. */
/*@ logic integer offer_region(integer offer) = offer % 0x200000;

    logic integer offer_vacancies(integer offer) = offer / 0x200000;

    logic integer cursor_offer(integer cursor) = cursor % 0x100000000;

    logic integer cursor_asked(integer cursor) = cursor / 0x100000000;

    logic integer cursor_left(integer cursor) =
        \max(0, offer_vacancies(cursor_offer(cursor)) - cursor_asked(cursor)); */

#endif
