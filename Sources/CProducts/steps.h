// What all kernels share. It is plain C, which the compiler vectorizes anew inside each.
//
// Processors multiply twice as many 16-bit integers a cycle as floats. Weights keep 11 bits, with a scale for each row,
// and inputs keep 14, with a scale for each block of 256 columns. The sum over a block then just fits in 32 bits.
#include "CProducts.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define INLINED static inline __attribute__((always_inline))

// A panel is the weights of 32 outputs, and a tile 6 rows of inputs.
enum { PANEL = 32, TILE = 6, BLOCK = 256, LARGEST_WEIGHT = 1023, LARGEST_INPUT = 8191 };
// Adding this, which is 1.5 times 2^23, leaves the nearest whole number in a float's lowest bits.
static const float ROUNDER = 12582912;

// One block of one tile. All of a product's lie in the order in which they are read.
typedef struct {
  float scales[16];
  int32_t pairs[TILE][BLOCK / 2];
} input_tile;

typedef int16_t __attribute__((may_alias)) half_pair;
typedef int32_t four_pairs __attribute__((vector_size(16), aligned(4), may_alias));

INLINED long lesser(long left, long right) { return left < right ? left : right; }
INLINED long parts(long count, long size) { return (count + size - 1) / size; }
// Rows are packed 8 columns at a time, and zeros make up the last.
INLINED long padded(long columns) { return parts(columns, 8) * 8; }
// Its scales, and then for each pair of columns that pair of each row.
INLINED size_t panel_size(long columns) { return PANEL * (sizeof(float) + sizeof(int16_t) * padded(columns)); }

INLINED uint32_t bits_of(float number) { return (union { float number; uint32_t bits; }){number}.bits; }
INLINED float float_of(uint32_t bits) { return (union { uint32_t bits; float number; }){bits}.number; }

// What one integer stands for if the largest of these is to be `limit`. It is NaN if any is not a finite number.
INLINED float scale_for(const float *numbers, long count, float limit) {
  // The bits of floats without their signs are in the floats' order, with NaN above all.
  int32_t most = 0;
  for (long index = 0; index < count; index++) {
    int32_t bits = bits_of(numbers[index]) & INT32_MAX;
    most = bits > most ? bits : most;
  }
  float largest = float_of(most);
  return largest < 1e-30f ? 1 : largest / limit + (largest - largest);
}

INLINED void round_row(const float *restrict numbers, long count, float scale, half_pair *restrict integers) {
  float factor = 1 / scale;
  for (long index = 0; index < count; index++) integers[index] = (int16_t)bits_of(numbers[index] * factor + ROUNDER);
  for (long index = count; index < padded(count); index++) integers[index] = 0;
}

// Writes four pairs of each of four rows as columns.
INLINED void transpose(int32_t rows[4][BLOCK / 2], long pair, int32_t *columns) {
  for (int half = 0; half < 2; half++) {
    four_pairs twos[2];
    for (int two = 0; two < 2; two++) {
      four_pairs upper = *(four_pairs *)&rows[2 * two][pair], lower = *(four_pairs *)&rows[2 * two + 1][pair];
      twos[two] = half ? __builtin_shufflevector(upper, lower, 2, 6, 3, 7)
                       : __builtin_shufflevector(upper, lower, 0, 4, 1, 5);
    }
    *(four_pairs *)(columns + 2 * half * PANEL) = __builtin_shufflevector(twos[0], twos[1], 0, 1, 4, 5);
    *(four_pairs *)(columns + (2 * half + 1) * PANEL) = __builtin_shufflevector(twos[0], twos[1], 2, 3, 6, 7);
  }
}

INLINED void pack_panel(picksel_matrix weights, long first, void *panel) {
  float *scales = panel;
  int32_t *pairs = (int32_t *)(scales + PANEL), rounded[4][BLOCK / 2];
  for (int quartet = 0; quartet < PANEL; quartet += 4) {
    const float *rows[4];
    for (int row = 0; row < 4; row++) {
      // The last row stands in for those past the end, whose outputs are dropped.
      rows[row] = weights.numbers + lesser(first + quartet + row, weights.rows - 1) * weights.stride;
      scales[quartet + row] = scale_for(rows[row], weights.columns, LARGEST_WEIGHT);
    }
    for (long start = 0; start < weights.columns; start += BLOCK) {
      long count = lesser(BLOCK, weights.columns - start);
      for (int row = 0; row < 4; row++) round_row(rows[row] + start, count, scales[quartet + row], (half_pair *)rounded[row]);
      for (long pair = 0; pair < padded(count) / 2; pair += 4) {
        transpose(rounded, pair, pairs + (start / 2 + pair) * PANEL + quartet);
      }
    }
  }
}

INLINED void pack_inputs(picksel_matrix inputs, input_tile *tile) {
  for (long start = 0; start < inputs.columns; start += BLOCK) {
    long count = lesser(BLOCK, inputs.columns - start);
    for (long first = 0; first < inputs.rows; first += TILE, tile++) {
      for (int row = 0; row < TILE; row++) {
        const float *numbers = inputs.numbers + lesser(first + row, inputs.rows - 1) * inputs.stride + start;
        tile->scales[row] = scale_for(numbers, count, LARGEST_INPUT);
        round_row(numbers, count, tile->scales[row], (half_pair *)tile->pairs[row]);
      }
    }
  }
}

INLINED bool multiply(picksel_matrix inputs, picksel_matrix weights, const void *packed, picksel_matrix output,
                      void (*multiply_panel)(const input_tile *, long, long, const float *, long, float *)) {
  long tiles = parts(inputs.rows, TILE), columns = inputs.columns;
  size_t sums_size = tiles * TILE * PANEL * sizeof(float);
  size_t tiles_size = tiles * parts(columns, BLOCK) * sizeof(input_tile);
  char *room = aligned_alloc(64, tiles_size + sums_size + panel_size(columns));
  if (!room) return false;
  float *sums = (float *)(room + tiles_size);
  void *own_panel = room + tiles_size + sums_size;
  pack_inputs(inputs, (input_tile *)room);
  for (long first = 0; first < weights.rows; first += PANEL) {
    if (!packed) pack_panel(weights, first, own_panel);
    const float *panel = packed ? (const void *)((const char *)packed + first / PANEL * panel_size(columns)) : own_panel;
    long count = lesser(PANEL, weights.rows - first);
    multiply_panel((input_tile *)room, tiles, columns, panel, count, sums);
    for (long row = 0; row < inputs.rows; row++) {
      float *restrict to = output.numbers + row * output.stride + first;
      const float *restrict from = sums + row * PANEL;
      if (count == PANEL) {
        for (int index = 0; index < PANEL; index++) to[index] = from[index] * panel[index];
      } else {
        for (int index = 0; index < count; index++) to[index] = from[index] * panel[index];
      }
    }
  }
  free(room);
  return true;
}

// To a few parts in a million. The C library's takes one number at a time.
INLINED float exponential(float x) {
  // The limits keep later products clear of denormal numbers, which are slow.
  float low = x < -50 ? -50 : x, power = (low > 50 ? 50 : low) * 1.442695f;
  float shifted = power + ROUNDER, rest = power - (shifted - ROUNDER);
  float series = 1 + rest * (0.6931472f + rest * (0.2402265f + rest * (0.0555041f + rest * (0.0096181f + rest * 0.0013334f))));
  return series * float_of((bits_of(shifted) + 127) << 23);
}

INLINED void activate(picksel_matrix matrix) {
  for (long row = 0; row < matrix.rows; row++) {
    float *numbers = matrix.numbers + row * matrix.stride;
    for (long column = 0; column < matrix.columns; column++) {
      float x = numbers[column];
      numbers[column] = x / (1 + exponential(-1.5957691f * x * (1 + 0.044715f * x * x)));
    }
  }
}

INLINED void softmax(picksel_matrix matrix, float factor) {
  long count = matrix.columns;
  for (long row = 0; row < matrix.rows; row++) {
    float *numbers = matrix.numbers + row * matrix.stride;
    // The compiler may not reorder floats itself. So the largest is found among integers of the same order, and the sum
    // in 16 lanes, which are the same on every processor.
    int32_t most = INT32_MIN;
    for (long column = 0; column < count; column++) {
      int32_t bits = bits_of(numbers[column]), ordered = bits < 0 ? bits ^ INT32_MAX : bits;
      most = ordered > most ? ordered : most;
    }
    float largest = float_of(most < 0 ? most ^ INT32_MAX : most), lanes[16] = {0}, sum = 0;
    for (long column = 0; column < count; column++) numbers[column] = exponential((numbers[column] - largest) * factor);
    for (long start = 0; start + 16 <= count; start += 16) {
      for (int lane = 0; lane < 16; lane++) lanes[lane] += numbers[start + lane];
    }
    for (int lane = 0; lane < 16; lane++) sum += lanes[lane];
    for (long column = count / 16 * 16; column < count; column++) sum += numbers[column];
    float share = 1 / sum;
    for (long column = 0; column < count; column++) numbers[column] *= share;
  }
}
