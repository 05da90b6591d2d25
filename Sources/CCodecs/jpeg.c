#include "eighth/picture.h"
#include "loading.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct {
  struct jpeg_error_mgr manager;
  jmp_buf escape;
} failure;

static void fail(j_common_ptr codec) {
  char message[JMSG_LENGTH_MAX];
  codec->err->format_message(codec, message);
  picksel_set_codec_error(message);
  longjmp(((failure *)codec->err)->escape, 1);
}

static _Thread_local bool met_damage;

// A file cut short only warns, and what came before the cut is shown.
static void note_warning(j_common_ptr codec, int level) {
  int code = codec->err->msg_code;
  if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) met_damage = true;
}

bool picksel_jpeg_met_damage(void) {
  bool result = met_damage;
  met_damage = false;
  return result;
}

static struct jpeg_error_mgr *catch_errors(failure *errors) {
  jpeg_std_error(&errors->manager);
  errors->manager.error_exit = fail;
  errors->manager.emit_message = note_warning;
  return &errors->manager;
}

typedef struct {
  picksel_rows rows;
  struct jpeg_decompress_struct codec;
  failure errors;
  JDIMENSION first_column;
  const uint8_t *inks;
  size_t inks_length;
} jpeg_rows;

static void inks_to_light(uint8_t *pixel, size_t count, bool is_inverted) {
  int flip = is_inverted ? 0 : 255;
  for (; count > 0; count--, pixel += 4) {
    for (int channel = 0; channel < 3; channel++) pixel[channel] = (pixel[channel] ^ flip) * (pixel[3] ^ flip) / 255;
    pixel[3] = 255;
  }
}

static bool read_row(picksel_rows *rows, int y, uint32_t *pixels) {
  jpeg_rows *jpeg = (jpeg_rows *)rows;
  struct jpeg_decompress_struct *codec = &jpeg->codec;
  if (setjmp(jpeg->errors.escape)) return false;
  JSAMPROW row = (JSAMPROW)(pixels + jpeg->first_column);
  if ((JDIMENSION)y > codec->output_scanline) jpeg_skip_scanlines(codec, y - codec->output_scanline);
  jpeg_read_scanlines(codec, &row, 1);
  if (codec->out_color_space != JCS_CMYK) return true;
  bool is_inverted = codec->saw_Adobe_marker;
  if (!picksel_convert_inks(jpeg->inks, jpeg->inks_length, is_inverted, (uint32_t *)row, codec->output_width)) {
    inks_to_light(row, codec->output_width, is_inverted);
  }
  return true;
}

static void close_rows(picksel_rows *rows) {
  jpeg_destroy_decompress(&((jpeg_rows *)rows)->codec);
  free(rows);
}

picksel_rows *picksel_open_jpeg(const uint8_t *data, size_t length, int eighths, double left, double right,
                                const uint8_t *inks, size_t inks_length) {
  jpeg_rows *jpeg = calloc(1, sizeof *jpeg);
  if (!jpeg) return NULL;
  jpeg->inks = inks;
  jpeg->inks_length = inks_length;
  struct jpeg_decompress_struct *codec = &jpeg->codec;
  codec->err = catch_errors(&jpeg->errors);
  if (setjmp(jpeg->errors.escape)) {
    close_rows(&jpeg->rows);
    return NULL;
  }
  jpeg_create_decompress(codec);
  jpeg_mem_src(codec, data, length);
  jpeg_read_header(codec, TRUE);
  codec->out_color_space = codec->num_components == 4 ? JCS_CMYK : JCS_EXT_RGBA;
  codec->scale_num = eighths;
  codec->scale_denom = 8;
  codec->do_block_smoothing = FALSE;
  jpeg_start_decompress(codec);
  jpeg->rows = (picksel_rows){codec->output_width, codec->output_height, read_row, close_rows};
  if (right - left < 0.9) {
    // The spare columns feed the resampler's filter.
    double width = codec->output_width, first = left * width - 16, last = right * width + 16;
    jpeg->first_column = first > 0 ? first : 0;
    JDIMENSION count = (last < width ? last : width) - jpeg->first_column;
    jpeg_crop_scanline(codec, &jpeg->first_column, &count);
  }
  return &jpeg->rows;
}

picksel_rows *picksel_open_jpeg_eighth(const uint8_t *data, size_t length) {
  struct jpeg_decompress_struct codec = {0};
  failure errors;
  codec.err = catch_errors(&errors);
  if (setjmp(errors.escape)) {
    jpeg_destroy_decompress(&codec);
    return NULL;
  }
  jpeg_create_decompress(&codec);
  jpeg_mem_src(&codec, data, length);
  jpeg_read_header(&codec, TRUE);
  picksel_rows *rows = picksel_read_eighth(&codec);
  jpeg_destroy_decompress(&codec);
  return rows;
}

// In a progressive file, a scan that ends early or late has lost its step.
static void fail_on_warning(j_common_ptr codec, int level) {
  int code = codec->err->msg_code;
  bool is_in_scans = ((j_decompress_ptr)codec)->input_scan_number > 0;
  if (level < 0 && is_in_scans && code != JWRN_BOGUS_PROGRESSION) fail(codec);
}

bool picksel_jpeg_has_all_scans(const uint8_t *data, size_t length) {
  struct jpeg_decompress_struct codec = {0};
  failure errors;
  codec.err = catch_errors(&errors);
  errors.manager.emit_message = fail_on_warning;
  if (setjmp(errors.escape)) {
    jpeg_destroy_decompress(&codec);
    return false;
  }
  jpeg_create_decompress(&codec);
  jpeg_mem_src(&codec, data, length);
  jpeg_read_header(&codec, TRUE);
  jpeg_read_coefficients(&codec);
  bool has_all = true;
  for (int index = 0; codec.coef_bits && index < codec.num_components * DCTSIZE2; index++) {
    has_all &= codec.coef_bits[index / DCTSIZE2][index % DCTSIZE2] == 0;
  }
  jpeg_destroy_decompress(&codec);
  return has_all;
}

uint8_t *picksel_encode_jpeg(const uint32_t *pixels, int width, int height, int quality, bool halves_colour,
                             size_t *length) {
  struct jpeg_compress_struct codec = {0};
  failure errors;
  unsigned char *output = NULL;
  unsigned long size = 0;
  codec.err = catch_errors(&errors);
  if (setjmp(errors.escape)) {
    jpeg_destroy_compress(&codec);
    return NULL;
  }
  jpeg_create_compress(&codec);
  jpeg_mem_dest(&codec, &output, &size);
  codec.image_width = width;
  codec.image_height = height;
  codec.input_components = 4;
  codec.in_color_space = JCS_EXT_RGBA;
  jpeg_set_defaults(&codec);
  jpeg_set_quality(&codec, quality, TRUE);
  codec.comp_info[0].h_samp_factor = codec.comp_info[0].v_samp_factor = halves_colour ? 2 : 1;
  jpeg_start_compress(&codec, TRUE);
  for (int y = 0; y < height; y++) jpeg_write_scanlines(&codec, &(JSAMPROW){(JSAMPROW)(pixels + (size_t)y * width)}, 1);
  jpeg_finish_compress(&codec);
  jpeg_destroy_compress(&codec);
  *length = size;
  return output;
}
