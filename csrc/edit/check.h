/* What the entry points refuse. Private to the library. */
#ifndef LEAFKEY_EDIT_CHECK_H
#define LEAFKEY_EDIT_CHECK_H

#include "edit.h"

lk_status lk_check_sequence(lk_sequence sequence);
lk_status lk_check_sequences(lk_sequences sequences, lk_weights weights);

#endif
