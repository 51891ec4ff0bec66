/* Moves in binary, little-endian:
 *
 *   "NPCM", u8 version (1), u8 has facings, u16 zero, u32 count,
 *   then for each actor: u8 length of the id, the id, three f32 (six with facings)
 */
#pragma once

#include "api/json/decode_update.h"

/* Whether the bytes start as binary moves do, which no JSON does. */
bool binary_moves_recognise(const char *bytes, size_t length);

bool decode_binary_moves(struct decoder *decoder, const char *bytes, size_t length,
                         struct submission *submission);
