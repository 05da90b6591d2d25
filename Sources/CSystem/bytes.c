#include <string.h>

#include "CSystem.h"

typedef uint8_t lanes __attribute__((vector_size(16)));

size_t picksel_count_byte(const void *bytes, size_t length, uint8_t wanted) {
  const uint8_t *start = bytes;
  size_t total = 0, index = 0;
  while (index + sizeof(lanes) <= length) {
    lanes sums = {0}, some;
    // A lane can count to 255, and a true comparison is -1.
    for (int step = 0; step < 255 && index + sizeof some <= length; step++, index += sizeof some) {
      memcpy(&some, start + index, sizeof some);
      sums -= (lanes)(some == wanted);
    }
    for (size_t lane = 0; lane < sizeof sums; lane++) total += sums[lane];
  }
  for (; index < length; index++) total += start[index] == wanted;
  return total;
}

void picksel_keep_lesser(void *bytes, const void *others, size_t length) {
  uint8_t *first = bytes;
  const uint8_t *second = others;
  size_t index = 0;
  for (lanes one, two; index + sizeof one <= length; index += sizeof one) {
    memcpy(&one, first + index, sizeof one);
    memcpy(&two, second + index, sizeof two);
    one ^= (one ^ two) & (lanes)(two < one);
    memcpy(first + index, &one, sizeof one);
  }
  for (; index < length; index++) first[index] = second[index] < first[index] ? second[index] : first[index];
}

bool picksel_end_lines(void *bytes, size_t length) {
  uint8_t *text = bytes;
  lanes odd = {0}, some, next;
  size_t index = 0;
  for (; index + sizeof some < length; index += sizeof some) {
    memcpy(&some, text + index, sizeof some);
    memcpy(&next, text + index + 1, sizeof next);
    odd |= (lanes)((next == '\n') & ((some == ' ') | (some == '\t') | (some == '\r')));
    some &= (lanes)(some != '\n');
    memcpy(text + index, &some, sizeof some);
  }
  bool is_odd = false;
  for (size_t lane = 0; lane < sizeof odd; lane++) is_odd |= odd[lane];
  for (; index < length; index++) {
    uint8_t byte = text[index];
    is_odd |= index + 1 < length && text[index + 1] == '\n' && (byte == ' ' || byte == '\t' || byte == '\r');
    if (byte == '\n') text[index] = 0;
  }
  return is_odd;
}

// Scaling a picture spends most of its time here. Every aarch64 has NEON, which the compiler uses by itself.
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
static void add_weighted(uint32_t *restrict sums, const uint8_t *restrict bytes, size_t length, uint16_t weight) {
  for (size_t index = 0; index < length; index++) sums[index] += (uint32_t)bytes[index] * weight;
}

void picksel_add_weighted(uint32_t *sums, const uint8_t *bytes, size_t length, uint16_t weight) {
  add_weighted(sums, bytes, length, weight);
}
