// AVX2 multiplies twice as many 16-bit integers a cycle as floats. Weights keep 11 bits, with a scale for each row, and
// inputs keep 14, with a scale for each block of 256 columns. The sum over a block then just fits in 32 bits.
#include "CProducts.h"
#include "CSystem.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// A panel is the weights of 16 outputs, and a tile 6 rows of inputs. Their sums fill 12 of the 16 registers.
enum { PANEL = 16, TILE = 6, BLOCK = 256, LARGEST_WEIGHT = 1023, LARGEST_INPUT = 8191 };

static long lesser(long left, long right) { return left < right ? left : right; }
static long parts(long count, long size) { return (count + size - 1) / size; }
// Rows are packed 16 columns at a time, and zeros make up the last.
static long padded(long columns) { return parts(columns, 16) * 16; }
// Its scales, and then for each pair of columns that pair of each row.
static size_t panel_size(long columns) { return PANEL * (sizeof(float) + sizeof(int16_t) * padded(columns)); }

size_t picksel_packed_size(long rows, long columns) { return parts(rows, PANEL) * panel_size(columns); }

#ifdef __x86_64__
#include <immintrin.h>
#define AVX2 __attribute__((target("avx2,fma")))

bool picksel_has_kernel(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && !picksel_is_hidden("avx2");
}

// What one integer stands for if the largest of these is to be `limit`. It is NaN if any is not a finite number.
AVX2 static float scale_for(const float *numbers, long count, float limit) {
  // The bits of floats without their signs are in the floats' order, with NaN above all.
  int32_t most = 0;
  for (long index = 0; index < count; index++) {
    int32_t bits;
    memcpy(&bits, numbers + index, 4);
    most = (bits & INT32_MAX) > most ? bits & INT32_MAX : most;
  }
  float largest;
  memcpy(&largest, &most, 4);
  return largest < 1e-30f ? 1 : largest / limit + (largest - largest);
}

// Up to 16 numbers as integers, and zeros after them.
AVX2 static inline __m256i rounded(const float *numbers, long count, float factor) {
  float few[16];
  if (count < 16) {
    memset(few, 0, sizeof few);
    numbers = memcpy(few, numbers, count * sizeof(float));
  }
  __m256i low = _mm256_cvtps_epi32(_mm256_loadu_ps(numbers) * factor);
  __m256i high = _mm256_cvtps_epi32(_mm256_loadu_ps(numbers + 8) * factor);
  return _mm256_permute4x64_epi64(_mm256_packs_epi32(low, high), 0xD8);
}

// Of eight rows of eight pairs.
AVX2 static inline void transpose(__m256i rows[8]) {
  __m256i twos[8], fours[8];
  for (int row = 0; row < 8; row += 2) {
    twos[row] = _mm256_unpacklo_epi32(rows[row], rows[row + 1]);
    twos[row + 1] = _mm256_unpackhi_epi32(rows[row], rows[row + 1]);
  }
  for (int index = 0; index < 4; index++) {
    int from = index / 2 * 4 + index % 2;
    fours[2 * index] = _mm256_unpacklo_epi64(twos[from], twos[from + 2]);
    fours[2 * index + 1] = _mm256_unpackhi_epi64(twos[from], twos[from + 2]);
  }
  for (int row = 0; row < 4; row++) {
    rows[row] = _mm256_permute2x128_si256(fours[row], fours[row + 4], 0x20);
    rows[row + 4] = _mm256_permute2x128_si256(fours[row], fours[row + 4], 0x31);
  }
}

AVX2 static void pack_panel(picksel_matrix weights, long first, void *panel) {
  float *scales = panel, factors[8];
  __m256i_u *pairs = (__m256i_u *)(scales + PANEL);
  for (int half = 0; half < 2; half++) {
    const float *rows[8];
    for (int row = 0; row < 8; row++) {
      // The last row stands in for those past the end, whose outputs are dropped.
      rows[row] = weights.numbers + lesser(first + 8 * half + row, weights.rows - 1) * weights.stride;
      factors[row] = 1 / (scales[8 * half + row] = scale_for(rows[row], weights.columns, LARGEST_WEIGHT));
    }
    for (long column = 0; column < weights.columns; column += 16) {
      __m256i square[8];
      _Pragma("unroll") for (int row = 0; row < 8; row++) {
        square[row] = rounded(rows[row] + column, weights.columns - column, factors[row]);
      }
      transpose(square);
      for (int pair = 0; pair < 8; pair++) pairs[column + 2 * pair + half] = square[pair];
    }
  }
}

void picksel_pack_weights(picksel_matrix weights, void *packed) {
  for (long first = 0; first < weights.rows; first += PANEL) {
    pack_panel(weights, first, (char *)packed + first / PANEL * panel_size(weights.columns));
  }
}

// One block of one tile. All of a product's lie in the order in which they are read.
typedef struct {
  float scales[16];
  int32_t pairs[TILE][BLOCK / 2];
} input_tile;

AVX2 static void pack_inputs(picksel_matrix inputs, input_tile *tile) {
  for (long start = 0; start < inputs.columns; start += BLOCK) {
    long count = lesser(BLOCK, inputs.columns - start);
    for (long first = 0; first < inputs.rows; first += TILE, tile++) {
      for (int row = 0; row < TILE; row++) {
        const float *numbers = inputs.numbers + lesser(first + row, inputs.rows - 1) * inputs.stride + start;
        float factor = 1 / (tile->scales[row] = scale_for(numbers, count, LARGEST_INPUT));
        for (long column = 0; column < count; column += 16) {
          *(__m256i_u *)&tile->pairs[row][column / 2] = rounded(numbers + column, count - column, factor);
        }
      }
    }
  }
}

// Adds one block's products to a tile's outputs.
AVX2 static inline void add_block(const input_tile *tile, const __m256i_u *weights, long pairs, __m256_u *outputs) {
  __v8su sums[TILE][2] = {0};
  _Pragma("unroll 2") for (long pair = 0; pair < pairs; pair++) {
    __builtin_prefetch((const char *)(tile + 1) + pair * TILE * sizeof(int32_t));
    __m256i left = weights[2 * pair], right = weights[2 * pair + 1];
    _Pragma("unroll") for (int row = 0; row < TILE; row++) {
      __m256i input = _mm256_set1_epi32(tile->pairs[row][pair]);
      __m256i first = _mm256_madd_epi16(input, left), second = _mm256_madd_epi16(input, right);
      // These pin the order: both products, then both sums. Left alone, the compiler runs out of registers.
      __asm__ volatile("" : "+x"(first), "+x"(second));
      sums[row][0] += (__v8su)first;
      sums[row][1] += (__v8su)second;
      __asm__ volatile("" : "+x"(sums[row][0]), "+x"(sums[row][1]));
    }
  }
  _Pragma("unroll") for (int index = 0; index < 2 * TILE; index++) {
    outputs[index] += _mm256_cvtepi32_ps((__m256i)sums[index / 2][index % 2]) * tile->scales[index / 2];
  }
}

AVX2 static void multiply_panel(const input_tile *tile, long tiles, long columns, const void *panel, __m256_u *sums) {
  const __m256i_u *weights = (const __m256i_u *)((const float *)panel + PANEL);
  memset(sums, 0, tiles * TILE * PANEL * sizeof(float));
  for (long start = 0; start < columns; start += BLOCK) {
    long pairs = padded(lesser(BLOCK, columns - start)) / 2;
    for (long index = 0; index < tiles; index++, tile++) {
      // The next block's weights come from memory, a few lines for each tile of this one.
      for (int line = 0; line < 4; line++) __builtin_prefetch(weights + start + 2 * (pairs + 4 * index + line), 0, 2);
      add_block(tile, weights + start, pairs, sums + 2 * TILE * index);
    }
  }
}

AVX2 bool picksel_kernel_product(picksel_matrix inputs, picksel_matrix weights, const void *packed,
                                 picksel_matrix output) {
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
    multiply_panel((input_tile *)room, tiles, columns, panel, (__m256_u *)sums);
    long count = lesser(PANEL, weights.rows - first);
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

#else

bool picksel_has_kernel(void) { return false; }
void picksel_pack_weights(picksel_matrix weights, void *packed) { abort(); }
bool picksel_kernel_product(picksel_matrix inputs, picksel_matrix weights, const void *packed, picksel_matrix output) {
  abort();
}

#endif
