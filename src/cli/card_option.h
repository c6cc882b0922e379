/* The value of --card. */
#ifndef LW_CLI_CARD_OPTION_H
#define LW_CLI_CARD_OPTION_H

#include "cost/card.h"

/* `name` is a part of a built-in card's name, a file, or NULL for the reference card. What a file
   leaves out is the reference card's. */
lw_status choose_card(const char *name, lw_card *card, lw_error *error);

#endif
