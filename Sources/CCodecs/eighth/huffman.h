// A JPEG scan's Huffman codes, read in ways that spend as little as possible on what a thumbnail does not show.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>

enum {
  LOOKAHEAD = 12,
  // Added to a count of coefficients when the end of the block follows them.
  END_OF_BLOCK = 128,
};

typedef struct {
  // For each value of the next bits: the length of its first code, or 0 if that is longer or there is none, and its symbol.
  struct { uint8_t length, symbol; } first[1 << LOOKAHEAD];
  // The same for all the codes that it holds: their bits, values included, and the coefficients that they pass.
  struct { uint8_t bits, coefficients; } run[1 << LOOKAHEAD];
  // For each length: the first code that is too high for it, and what turns a code into its place among the symbols.
  int32_t limit[17], offset[17];
  const uint8_t *symbols;
} code_table;

// False for a table that libjpeg refuses.
bool picksel_make_code_table(code_table *table, const JHUFF_TBL *source, bool is_for_dc);

// Its bytes have no stuffing. It reads ahead without looking for their end, so its owner must see to the room.
typedef struct {
  const uint8_t *next;
  uint64_t bits;
  unsigned count;
} bit_reader;

// The most that one block can move a reader on, with what that reads ahead: 64 codes of 16 bits, with values of 15.
enum { BLOCK_BYTES = 64 * 31 / 8 + 16 };

#define INLINE static inline __attribute__((always_inline))

// There are then at least 56 bits.
INLINE void refill(bit_reader *reader) {
  uint64_t word;
  memcpy(&word, reader->next, sizeof word);
#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
  word = __builtin_bswap64(word);
#endif
  reader->bits |= word >> reader->count;
  reader->next += (63 - reader->count) >> 3;
  reader->count |= 56;
}

INLINE void drop(bit_reader *reader, unsigned count) {
  reader->bits <<= count;
  reader->count -= count;
}

// Negative if the bits are no code.
INLINE int read_symbol(bit_reader *reader, const code_table *table) {
  refill(reader);
  unsigned index = reader->bits >> (64 - LOOKAHEAD);
  if (__builtin_expect(table->first[index].length, 1)) {
    drop(reader, table->first[index].length);
    return table->first[index].symbol;
  }
  for (unsigned length = LOOKAHEAD + 1; length <= 16; length++) {
    int32_t code = reader->bits >> (64 - length);
    if (code >= table->limit[length]) continue;
    drop(reader, length);
    return table->symbols[code + table->offset[length]];
  }
  return -1;
}

// The signed value of `size` bits, at most 15, that follows a symbol.
INLINE int32_t read_value(bit_reader *reader, unsigned size) {
  int32_t value = reader->bits >> 1 >> (63 - size), negative = ~((int64_t)reader->bits >> 63);
  drop(reader, size);
  return value - (negative & ((1 << size) - 1));
}

INLINE unsigned coefficients_passed(unsigned symbol) {
  return symbol & 15 || symbol == 0xF0 ? (symbol >> 4) + 1 : END_OF_BLOCK;
}

// Passes over all of a block but its DC term. False if it holds something that is no code.
INLINE bool skip_ac(bit_reader *reader, const code_table *table) {
  unsigned place = 1;
  for (;;) {
    unsigned bits, passed;
    for (;;) {
      // A run has at most LOOKAHEAD + 15 bits, so two fit in one refill.
      refill(reader);
      unsigned index = reader->bits >> (64 - LOOKAHEAD);
      bits = table->run[index].bits, passed = table->run[index].coefficients;
      if (place + passed >= 64) break;
      drop(reader, bits), place += passed;
      index = reader->bits >> (64 - LOOKAHEAD);
      bits = table->run[index].bits, passed = table->run[index].coefficients;
      if (place + passed >= 64) break;
      drop(reader, bits), place += passed;
    }
    // A full block has no code for its end, so a run may have gone on into the next. Then it takes single steps.
    if (__builtin_expect((place + passed >= END_OF_BLOCK && place + passed < END_OF_BLOCK + 64) || place + passed == 64, 1)) {
      drop(reader, bits);
      return true;
    }
    int symbol = read_symbol(reader, table);
    if (symbol < 0) return false;
    drop(reader, symbol & 15);
    place += coefficients_passed(symbol);
    if (place >= 64) return true;
  }
}
