#include "huffman.h"

// A run that no block has room for, which makes `skip_ac` take a single step.
enum { TOO_MANY = 64 };

static void make_runs(code_table *table) {
  for (unsigned index = 0; index < 1 << LOOKAHEAD; index++) {
    unsigned bits = 0, passed = 0;
    while (bits < LOOKAHEAD && passed < END_OF_BLOCK) {
      unsigned rest = index << bits & ((1 << LOOKAHEAD) - 1);
      unsigned length = table->first[rest].length, symbol = table->first[rest].symbol;
      unsigned more = coefficients_passed(symbol);
      // Only the code need be in sight, and not its value.
      if (length == 0 || bits + length > LOOKAHEAD || (passed + more) % END_OF_BLOCK >= TOO_MANY) break;
      bits += length + (symbol & 15);
      passed += more;
    }
    table->run[index].bits = bits;
    table->run[index].coefficients = bits ? passed : TOO_MANY;
  }
}

bool picksel_make_code_table(code_table *table, const JHUFF_TBL *source, bool is_for_dc) {
  if (!source) return false;
  memset(table->first, 0, sizeof table->first);
  table->symbols = source->huffval;
  int32_t code = 0, place = 0;
  for (unsigned length = 1; length <= 16; length++, code *= 2) {
    int32_t count = source->bits[length];
    if (place + count > 256 || code + count >= 1 << length) return false;
    table->offset[length] = place - code;
    table->limit[length] = code + count;
    for (; count > 0; count--, code++, place++) {
      if (is_for_dc && source->huffval[place] > 15) return false;
      if (length > LOOKAHEAD) continue;
      for (int index = code << (LOOKAHEAD - length); index < (code + 1) << (LOOKAHEAD - length); index++) {
        table->first[index].length = length;
        table->first[index].symbol = source->huffval[place];
      }
    }
  }
  if (!is_for_dc) make_runs(table);
  return true;
}
