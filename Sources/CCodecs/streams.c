#include <stdlib.h>
#include <zlib.h>

#include "CCodecs.h"

void *picksel_open_zlib(bool packs) {
  z_stream *stream = calloc(1, sizeof *stream);
  if (stream && (packs ? deflateInit(stream, 3) : inflateInit(stream)) == Z_OK) return stream;
  free(stream);
  return NULL;
}

long picksel_step_zlib(void *opened, bool packs, const uint8_t *data, size_t length, uint8_t *output, size_t capacity) {
  z_stream *stream = opened;
  stream->next_in = (Bytef *)data;
  stream->avail_in = (uInt)length;
  stream->next_out = output;
  stream->avail_out = (uInt)capacity;
  int status = packs ? deflate(stream, Z_SYNC_FLUSH) : inflate(stream, Z_SYNC_FLUSH);
  return status == Z_OK && stream->avail_in == 0 && stream->avail_out > 0 ? (long)(capacity - stream->avail_out) : -1;
}

void picksel_close_zlib(void *stream, bool packs) {
  packs ? deflateEnd(stream) : inflateEnd(stream);
  free(stream);
}
