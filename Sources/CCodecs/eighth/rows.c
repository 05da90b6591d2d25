// From samples to pixels.
#include "picture.h"

static const uint8_t *spread_row(const plane *plane, int y, int width, uint8_t *restrict spread) {
  const uint8_t *restrict row = plane->samples + y / plane->spread_down * plane->stride;
  if (plane->spread_across == 1) return row;
  if (plane->spread_across == 2) {
    for (int x = 0; x < (width + 1) / 2; x++) spread[2 * x] = spread[2 * x + 1] = row[x];
  } else {
    for (int x = 0; x < width; x++) spread[x] = row[x / plane->spread_across];
  }
  return spread;
}

INLINE uint8_t lit(int16_t light, int16_t tint) {
  int16_t sum = light + tint;
  return sum < 0 ? 0 : sum > 255 ? 255 : sum;
}

bool picksel_read_eighth_row(picksel_rows *rows, int y, uint32_t *pixels) {
  const picture *picture = (const void *)rows;
  int width = rows->width;
  const uint8_t *row[3];
  for (int index = 0; index < picture->plane_count; index++) {
    row[index] = spread_row(&picture->planes[index], y, width, picture->spread_rows + index * (width + 1));
  }
  if (picture->plane_count == 1) {
    picksel_expand_row(row[0], 1, width, pixels);
    return true;
  }
  // JFIF's factors, times 2^16, split so that each product is of 16-bit numbers.
  for (int x = 0; x < width; x++) {
    int16_t light = row[0][x], blue = row[1][x] - 128, red = row[2][x] - 128;
    pixels[x] = lit(light, red + ((26345 * red + 32768) >> 16)) |
                lit(light, ((18734 * red - 22554 * blue + 32768) >> 16) - red) << 8 |
                lit(light, 2 * blue + ((-14942 * blue + 32768) >> 16)) << 16 | 0xFFu << 24;
  }
  return true;
}
