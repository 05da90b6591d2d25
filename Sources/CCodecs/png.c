#include "loading.h"

#include <png.h>
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

typedef struct {
  picksel_rows rows;
  png_structp codec;
  png_infop info;
  FILE *file;
  char buffer[1 << 18];
  int next_row;
  // An interlaced picture has no finished row until its last pass, so it is held whole.
  uint32_t *whole;
  // If this is set, it gives the rows, and libpng has read only the header.
  picksel_rows *plain;
} png_rows;

static void fail(png_structp codec, const char *message) {
  picksel_set_codec_error(strcmp(message, "Read Error") == 0 ? "the file is cut short" : message);
  png_longjmp(codec, 1);
}

static void ignore_warning(png_structp codec, const char *message) {}

static bool read_row(picksel_rows *rows, int y, uint32_t *pixels) {
  png_rows *png = (png_rows *)rows;
  if (png->plain) return png->plain->read(png->plain, y, pixels);
  if (png->whole) return memcpy(pixels, png->whole + (size_t)y * rows->width, (size_t)rows->width * 4);
  if (setjmp(png_jmpbuf(png->codec))) return false;
  for (; png->next_row <= y; png->next_row++) png_read_row(png->codec, (png_bytep)pixels, NULL);
  return true;
}

static void close_rows(picksel_rows *rows) {
  png_rows *png = (png_rows *)rows;
  png_destroy_read_struct(&png->codec, &png->info, NULL);
  if (png->file) fclose(png->file);
  if (png->plain) png->plain->close(png->plain);
  free(png->whole);
  free(png);
}

picksel_rows *picksel_open_png(int descriptor) {
  png_rows *png = calloc(1, sizeof *png);
  if (!png) return NULL;
  png_structp codec = png->codec = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore_warning);
  png->info = png_create_info_struct(codec);
  png->file = fdopen(dup(descriptor), "rb");
  if (!png->info || !png->file || setjmp(png_jmpbuf(codec))) {
    close_rows(&png->rows);
    return NULL;
  }
  setvbuf(png->file, png->buffer, _IOFBF, sizeof png->buffer);
  rewind(png->file);
  png_init_io(codec, png->file);
  png_read_info(codec, png->info);
  int channels = png_get_channels(codec, png->info);
  bool is_plain = channels >= 3 && png_get_bit_depth(codec, png->info) == 8 &&
                  !png_get_valid(codec, png->info, PNG_INFO_tRNS);
  png_set_expand(codec);
  png_set_scale_16(codec);
  png_set_gray_to_rgb(codec);
  png_set_add_alpha(codec, 255, PNG_FILLER_AFTER);
  int passes = png_set_interlace_handling(codec);
  png_read_update_info(codec, png->info);
  size_t width = png_get_image_width(codec, png->info), height = png_get_image_height(codec, png->info);
  png->rows = (picksel_rows){(int)width, (int)height, read_row, close_rows};
  png_charp name;
  png_bytep profile;
  png_uint_32 length;
  if (png_get_iCCP(codec, png->info, &name, &(int){0}, &profile, &length)) {
    png->rows.profile = profile;
    png->rows.profile_length = length;
  }
  if (is_plain && passes == 1) png->plain = picksel_open_plain_png(descriptor, width, height, channels);
  if (passes > 1 && !(png->whole = calloc(width * height, 4))) png_error(codec, "out of memory");
  for (size_t row = 0; passes > 1 && row < passes * height; row++) {
    png_read_row(codec, (png_bytep)(png->whole + row % height * width), NULL);
  }
  return &png->rows;
}

uint8_t *picksel_encode_png(const uint32_t *pixels, int width, int height, size_t *length) {
  char *output = NULL;
  png_structp codec = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, fail, ignore_warning);
  png_infop info = png_create_info_struct(codec);
  FILE *file = open_memstream(&output, length);
  if (!info || !file || setjmp(png_jmpbuf(codec))) {
    png_destroy_write_struct(&codec, &info);
    if (file) fclose(file);
    return NULL;
  }
  bool is_opaque = true;
  for (size_t index = 0; index < (size_t)width * height; index++) is_opaque &= pixels[index] >> 24 == 255;
  png_init_io(codec, file);
  png_set_IHDR(codec, info, width, height, 8, is_opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA, 0, 0, 0);
  // On filtered photographs, searching for repeats costs much time and saves next to nothing.
  png_set_filter(codec, 0, PNG_FILTER_PAETH);
  png_set_compression_strategy(codec, Z_RLE);
  png_write_info(codec, info);
  if (is_opaque) png_set_filler(codec, 0, PNG_FILLER_AFTER);
  for (int y = 0; y < height; y++) png_write_row(codec, (png_const_bytep)(pixels + (size_t)y * width));
  png_write_end(codec, NULL);
  png_destroy_write_struct(&codec, &info);
  fclose(file);
  return (uint8_t *)output;
}
