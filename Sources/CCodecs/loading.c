#include "loading.h"

#include <stdio.h>
#include <zlib.h>

static _Thread_local char last_error[200];

const char *picksel_codec_error(void) { return last_error; }

void picksel_set_codec_error(const char *message) {
  snprintf(last_error, sizeof last_error, "%s", message ? message : "");
}

void picksel_expand_row(const uint8_t *row, int channels, int width, uint32_t *pixels) {
  int green = channels > 2 ? 1 : 0, blue = channels > 2 ? 2 : 0;
  bool has_alpha = channels % 2 == 0;
  for (int x = 0; x < width; x++, row += channels) {
    pixels[x] = row[0] | row[green] << 8 | row[blue] << 16 | (has_alpha ? row[channels - 1] : 255u) * (1u << 24);
  }
}

size_t picksel_inflate(const uint8_t *data, size_t length, uint8_t *output, size_t capacity) {
  uLongf written = capacity;
  return uncompress(output, &written, data, length) == Z_OK ? written : 0;
}

size_t picksel_unbrotli(const uint8_t *data, size_t length, uint8_t *output, size_t capacity) {
  int (*BrotliDecoderDecompress)(size_t, const uint8_t *, size_t *, uint8_t *);
  void *library = picksel_open_library("libbrotlidec", (int[]){1, -1});
  if (!library || !BIND(library, BrotliDecoderDecompress)) return 0;
  return BrotliDecoderDecompress(length, data, &capacity, output) == 1 ? capacity : 0;
}
