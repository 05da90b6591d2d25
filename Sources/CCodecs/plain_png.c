// Nearly every large PNG is 8-bit colour in one pass. libdeflate unpacks that several times as fast as libpng's zlib,
// and the filters are undone here a whole pixel at a time. libpng takes over at any doubt.
#include "loading.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static void *(*libdeflate_alloc_decompressor)(void);
static int (*libdeflate_zlib_decompress)(void *, const void *, size_t, void *, size_t, size_t *);
static uint32_t (*libdeflate_crc32)(uint32_t, const void *, size_t);
static void *decompressor;

// libdeflate holds the picture whole, so a larger one is left to libpng, which holds a row.
enum { MOST_BYTES = 256 << 20 };
enum { NONE, SUB, UP, AVERAGE, PAETH };

// Two pixels side by side, so that two rows can be worked on at once.
typedef uint8_t narrow __attribute__((vector_size(8)));
typedef int16_t wide __attribute__((vector_size(16)));
typedef uint32_t stored_pixels __attribute__((vector_size(8)));

typedef struct {
  picksel_rows rows;
  // Each row has the number of its filter before it.
  uint8_t *filtered;
  int channel_count, next_row;
  // The even and the odd row that were last done.
  uint32_t *done[2];
} plain_rows;

static bool load(void) {
  if (decompressor) return true;
  void *library = picksel_open_library("libdeflate", (int[]){0, -1});
  return library && BIND(library, libdeflate_alloc_decompressor) && BIND(library, libdeflate_zlib_decompress) &&
         BIND(library, libdeflate_crc32) && (decompressor = libdeflate_alloc_decompressor());
}

static uint32_t big_endian(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

// Moves the picture data of all chunks to the start, and returns its length, or 0 if a chunk is damaged.
static size_t join_chunks(uint8_t *file, size_t length) {
  size_t joined = 0;
  for (size_t start = 8; start + 12 <= length;) {
    size_t count = big_endian(file + start);
    if (memcmp(file + start + 4, "IDAT", 4) == 0) {
      if (count > length - start - 12 || libdeflate_crc32(0, file + start + 4, count + 4) != big_endian(file + start + 8 + count)) {
        return 0;
      }
      memmove(file + joined, file + start + 8, count);
      joined += count;
    } else if (joined > 0) {
      break;
    }
    start += count + 12;
  }
  return joined;
}

static inline uint32_t pixel_at(const uint8_t *bytes) {
  uint32_t pixel;
  memcpy(&pixel, bytes, sizeof pixel);
  return pixel;
}

static inline wide widened(uint32_t first, uint32_t second) {
  return __builtin_convertvector((narrow)(stored_pixels){first, second}, wide);
}

static inline stored_pixels narrowed(wide pixels) { return (stored_pixels)__builtin_convertvector(pixels, narrow); }
static inline wide either(wide condition, wide yes, wide no) { return (yes & condition) | (no & ~condition); }

// Whichever neighbour is nearest to `left + above - corner`. Put like this, few of its steps wait for each other.
static inline wide paeth(wide left, wide above, wide corner) {
  wide turn = 3 * corner - above - left, is_left_less = left < above;
  wide low = either(is_left_less, left, above), high = either(is_left_less, above, left);
  return either(turn > low, either(high > turn, corner, low), high);
}

// It is inlined once for each filter, so that no pixel asks which that is. A fourth channel of RGB means nothing.
static inline __attribute__((always_inline)) void unfilter(plain_rows *png, const uint8_t *bytes, int filter) {
  uint32_t *row = png->done[png->next_row % 2], *upper = png->done[1 - png->next_row % 2];
  wide left = {0}, corner = {0};
  for (int x = 0, width = png->rows.width, step = png->channel_count; x < width; x++, bytes += step) {
    wide above = widened(upper[x], 0);
    wide guess = filter == SUB       ? left
                 : filter == UP      ? above
                 : filter == AVERAGE ? (left + above) >> 1
                 : filter == PAETH   ? paeth(left, above, corner)
                                     : (wide){0};
    left = (guess + widened(pixel_at(bytes), 0)) & 255;
    row[x] = narrowed(left)[0];
    corner = above;
  }
}

// Each pixel waits for the one on its left, so two rows take no longer than one. The lower runs a pixel behind.
static void unfilter_two_by_paeth(plain_rows *png, const uint8_t *first, const uint8_t *second) {
  uint32_t *row = png->done[png->next_row % 2], *other = png->done[1 - png->next_row % 2];
  int width = png->rows.width, step = png->channel_count;
  wide corner = widened(other[0], 0), left = (corner + widened(pixel_at(first), 0)) & 255;
  row[0] = narrowed(left)[0];
  // The rows have room for one pixel more.
  for (int x = 1; x <= width; x++, second += step) {
    wide above = __builtin_shufflevector(widened(other[x], 0), left, 0, 1, 2, 3, 8, 9, 10, 11);
    left = (paeth(left, above, corner) + widened(pixel_at(first += step), pixel_at(second))) & 255;
    row[x] = narrowed(left)[0];
    other[x - 1] = narrowed(left)[1];
    corner = above;
  }
}

static bool read_row(picksel_rows *rows, int y, uint32_t *pixels) {
  plain_rows *png = (plain_rows *)rows;
  size_t stride = (size_t)rows->width * png->channel_count + 1;
  for (; png->next_row <= y; png->next_row++) {
    const uint8_t *bytes = png->filtered + png->next_row * stride;
    if (bytes[0] == PAETH && png->next_row + 1 < rows->height && bytes[stride] == PAETH) {
      unfilter_two_by_paeth(png, bytes + 1, bytes + stride + 1);
      png->next_row++;
      continue;
    }
    switch (*bytes++) {
    case NONE: unfilter(png, bytes, NONE); break;
    case SUB: unfilter(png, bytes, SUB); break;
    case UP: unfilter(png, bytes, UP); break;
    case AVERAGE: unfilter(png, bytes, AVERAGE); break;
    case PAETH: unfilter(png, bytes, PAETH); break;
    default: return picksel_set_codec_error("a row has an unknown filter"), false;
    }
  }
  uint32_t opaque = png->channel_count == 3 ? 0xFF000000 : 0, *row = png->done[y % 2];
  for (int x = 0, width = rows->width; x < width; x++) pixels[x] = row[x] | opaque;
  return true;
}

static void close_rows(picksel_rows *rows) {
  plain_rows *png = (plain_rows *)rows;
  free(png->filtered);
  free(png->done[0]);
  free(png->done[1]);
  free(png);
}

// Faulting in small pages would take a fifth of the time.
static uint8_t *allocate_in_large_pages(size_t length) {
  void *bytes;
  if (posix_memalign(&bytes, 1 << 21, length) != 0) return NULL;
  madvise(bytes, length, MADV_HUGEPAGE);
  return bytes;
}

picksel_rows *picksel_open_plain_png(int descriptor, int width, int height, int channel_count) {
  size_t length = ((size_t)width * channel_count + 1) * height;
  struct stat status;
  if (length > MOST_BYTES || fstat(descriptor, &status) != 0 || status.st_size > MOST_BYTES || !load()) return NULL;
  plain_rows *png = malloc(sizeof *png);
  if (!png) return NULL;
  // The last pixel is read as four bytes too.
  *png = (plain_rows){{width, height, read_row, close_rows}, allocate_in_large_pages(length + 1), channel_count, 0,
                      {calloc(width + 1, 4), calloc(width + 1, 4)}};
  uint8_t *file = allocate_in_large_pages(status.st_size);
  bool is_read = file && png->filtered && png->done[0] && png->done[1] &&
                 pread(descriptor, file, status.st_size, 0) == status.st_size &&
                 libdeflate_zlib_decompress(decompressor, file, join_chunks(file, status.st_size), png->filtered, length,
                                            NULL) == 0;
  free(file);
  if (!is_read) close_rows(&png->rows);
  return is_read ? &png->rows : NULL;
}
