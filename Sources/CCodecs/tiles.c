// A phone's HEIC is a grid of HEVC tiles. For a small picture, libheif spends half its time on what cannot be seen: it
// smooths the edges of blocks, and converts every pixel's colour. So this asks libheif's own decoder for each tile as it
// stands, and averages it first.
#include "loading.h"

static void *(*de265_new_decoder)(void);
static int (*de265_free_decoder)(void *);
static void (*de265_set_parameter_bool)(void *, int, int);
static int (*de265_push_NAL)(void *, const void *, int, int64_t, void *);
static int (*de265_flush_data)(void *);
static int (*de265_decode)(void *, int *);
static int (*de265_get_warning)(void *);
static const void *(*de265_peek_next_picture)(void *);
static int (*de265_get_image_width)(const void *, int);
static int (*de265_get_image_height)(const void *, int);
static int (*de265_get_chroma_format)(const void *);
static int (*de265_get_bits_per_pixel)(const void *, int);
static const uint8_t *(*de265_get_image_plane)(const void *, int, int *);
static int (*de265_get_image_full_range_flag)(const void *);
static int (*de265_get_image_matrix_coefficients)(const void *);

enum { SUPPRESS_FAULTY_PICTURES = 6, DISABLE_DEBLOCKING = 7, DISABLE_SAO = 8, CHROMA_420 = 1 };
// The codes of ITU-T H.273.
enum { MATRIX_BT709 = 1, MATRIX_BT470 = 5, MATRIX_BT601 = 6 };

static bool load(void) {
  static bool is_loaded;
  if (is_loaded) return true;
  void *library = picksel_open_library("libde265", (int[]){0, -1});
  is_loaded = library && BIND(library, de265_new_decoder) && BIND(library, de265_free_decoder) &&
              BIND(library, de265_set_parameter_bool) && BIND(library, de265_push_NAL) &&
              BIND(library, de265_flush_data) && BIND(library, de265_decode) && BIND(library, de265_get_warning) &&
              BIND(library, de265_peek_next_picture) && BIND(library, de265_get_image_width) &&
              BIND(library, de265_get_image_height) && BIND(library, de265_get_chroma_format) &&
              BIND(library, de265_get_bits_per_pixel) && BIND(library, de265_get_image_plane) &&
              BIND(library, de265_get_image_full_range_flag) && BIND(library, de265_get_image_matrix_coefficients);
  // The library builds its tables for the first decoder and frees them with the last, so one stays open.
  if (is_loaded) de265_new_decoder();
  return is_loaded;
}

// Returns NULL unless the units give one picture, without any complaint.
static const void *decode(void *decoder, const uint8_t *units, size_t length) {
  for (int parameter = SUPPRESS_FAULTY_PICTURES; parameter <= DISABLE_SAO; parameter++) {
    de265_set_parameter_bool(decoder, parameter, true);
  }
  while (length > 0) {
    if (length < 4) return NULL;
    size_t count = (size_t)units[0] << 24 | units[1] << 16 | units[2] << 8 | units[3];
    if (count > length - 4 || de265_push_NAL(decoder, units + 4, (int)count, 0, NULL) != 0) return NULL;
    units += 4 + count;
    length -= 4 + count;
  }
  de265_flush_data(decoder);
  for (int more = 1; more && !de265_peek_next_picture(decoder);) {
    if (de265_decode(decoder, &more) != 0) return NULL;
  }
  return de265_get_warning(decoder) == 0 ? de265_peek_next_picture(decoder) : NULL;
}

// The mean of a square of samples.
static inline float mean(const uint8_t *plane, int stride, int x, int y, int side) {
  int sum = 0;
  for (int row = 0; row < side; row++) {
    for (int column = 0; column < side; column++) sum += plane[(size_t)(side * y + row) * stride + side * x + column];
  }
  return sum / (float)(side * side);
}

static inline uint32_t level(float value) { return value < 0 ? 0 : value > 255 ? 255 : (uint32_t)(value + 0.5f); }

static bool convert(const void *image, int matrix, bool is_full_range, int width, int height, uint32_t *pixels) {
  if (matrix < 0) {
    matrix = de265_get_image_matrix_coefficients(image);
    is_full_range = de265_get_image_full_range_flag(image);
  }
  if ((matrix != MATRIX_BT709 && matrix != MATRIX_BT470 && matrix != MATRIX_BT601) ||
      de265_get_chroma_format(image) != CHROMA_420 || de265_get_image_width(image, 0) != 4 * width ||
      de265_get_image_height(image, 0) != 4 * height) {
    return false;
  }
  const uint8_t *planes[3];
  int strides[3];
  for (int plane = 0; plane < 3; plane++) {
    planes[plane] = de265_get_image_plane(image, plane, &strides[plane]);
    if (!planes[plane] || de265_get_bits_per_pixel(image, plane) != 8) return false;
  }
  float of_red = matrix == MATRIX_BT709 ? 0.2126f : 0.299f, of_blue = matrix == MATRIX_BT709 ? 0.0722f : 0.114f;
  float black = is_full_range ? 0 : 16, luma_gain = is_full_range ? 1 : 255.f / 219;
  float chroma_gain = is_full_range ? 2 : 2 * 255.f / 224, per_green = 1 / (1 - of_red - of_blue);
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) {
      float luma = (mean(planes[0], strides[0], x, y, 4) - black) * luma_gain;
      float blue = luma + (mean(planes[1], strides[1], x, y, 2) - 128) * chroma_gain * (1 - of_blue);
      float red = luma + (mean(planes[2], strides[2], x, y, 2) - 128) * chroma_gain * (1 - of_red);
      float green = (luma - of_red * red - of_blue * blue) * per_green;
      *pixels++ = level(red) | level(green) << 8 | level(blue) << 16 | 0xFF000000;
    }
  }
  return true;
}

bool picksel_decode_quarter_tile(const uint8_t *units, size_t length, int matrix, bool is_full_range, int width,
                                 int height, uint32_t *pixels) {
  void *decoder = load() ? de265_new_decoder() : NULL;
  if (!decoder) return false;
  const void *image = decode(decoder, units, length);
  bool is_done = image && convert(image, matrix, is_full_range, width, height, pixels);
  de265_free_decoder(decoder);
  return is_done;
}
