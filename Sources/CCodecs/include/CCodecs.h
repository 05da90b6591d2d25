// The C edge of the codecs. libjpeg and libpng fail by longjmp, which must not cross a Swift frame, and the libraries
// opened at run time have no headers here. Pixels are four bytes: red, green, blue, straight alpha.
#ifndef PICKSEL_CODECS_H
#define PICKSEL_CODECS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma clang assume_nonnull begin

// Why the last call failed.
const char *picksel_codec_error(void);
void picksel_set_codec_error(const char *_Nullable message);

// A picture that gives its rows from the top down.
typedef struct picksel_rows {
  int width, height;
  // Writes `width` pixels. Rows may be skipped, but not revisited.
  bool (*read)(struct picksel_rows *, int y, uint32_t *pixels);
  void (*close)(struct picksel_rows *);
  // An ICC profile that only the decoder can reach.
  const void *_Nullable profile;
  size_t profile_length;
} picksel_rows;

// Decodes at `eighths` of full size. Only the part between `left` and `right`, as fractions, need be right.
// `inks` is the ICC profile of a CMYK picture. It and `data` must outlive the result.
picksel_rows *_Nullable picksel_open_jpeg(const uint8_t *data, size_t length, int eighths, double left, double right,
                                          const uint8_t *_Nullable inks, size_t inks_length);
// The same at one eighth, by a quicker way, or NULL if the file is unusual or damaged. Of a progressive file it takes the
// first scan alone.
picksel_rows *_Nullable picksel_open_jpeg_eighth(const uint8_t *data, size_t length);
// Whether a JPEG has lacked some of its picture since this was last asked.
bool picksel_jpeg_met_damage(void);
// Whether every scan of a progressive JPEG is there and decodes cleanly.
bool picksel_jpeg_has_all_scans(const uint8_t *data, size_t length);
picksel_rows *_Nullable picksel_open_png(int descriptor);

// The result is freed with free().
uint8_t *_Nullable picksel_encode_jpeg(const uint32_t *pixels, int width, int height, int quality, bool halves_colour,
                                       size_t *length);
uint8_t *_Nullable picksel_encode_png(const uint32_t *pixels, int width, int height, size_t *length);

// The length written, or 0 on failure.
size_t picksel_inflate(const uint8_t *data, size_t length, uint8_t *output, size_t capacity);
size_t picksel_unbrotli(const uint8_t *data, size_t length, uint8_t *output, size_t capacity);

// A zlib stream that lasts from message to message. A step packs or unpacks all of its input, and returns the length
// written, or -1 if the input is damaged or the output does not fit.
void *_Nullable picksel_open_zlib(bool packs);
long picksel_step_zlib(void *stream, bool packs, const uint8_t *data, size_t length, uint8_t *output, size_t capacity);
void picksel_close_zlib(void *stream, bool packs);

// Each loads a library at run time, and says whether it could.
bool picksel_load_vips(void);
bool picksel_load_heif(void);
bool picksel_load_raw(void);
bool picksel_load_lcms(void);
bool picksel_load_ffmpeg(void);

// What the loaded libraries can decode. `loader` is a libvips operation such as "webpload", and `codec` FFmpeg's name.
bool picksel_vips_decodes(const char *loader);
bool picksel_heif_decodes(const char *codec);
bool picksel_ffmpeg_decodes(const char *codec);
int picksel_raw_camera_count(void);

// `alpha` says which of the bands after the colours is alpha, from 0, and is negative if none is.
picksel_rows *_Nullable picksel_open_vips(const char *path, const char *loader, int alpha);
picksel_rows *_Nullable picksel_open_buffer(const uint8_t *data, size_t length, const char *loader, int alpha);
// Drawn with its longer side so long, or at its own size for 0. It can refer to no other file.
picksel_rows *_Nullable picksel_open_svg(const uint8_t *data, size_t length, int side);
// Held whole, by the libtiff that comes with libvips.
picksel_rows *_Nullable picksel_open_tiff(const char *path);
// Upright. `bytes`, if given, stand in for the file. A thumbnail is opened only if there is one.
picksel_rows *_Nullable picksel_open_heif(const char *path, const void *_Nullable bytes, size_t length, bool thumbnail);
// Decodes an HEVC tile to a quarter of its size, which is `width` by `height`. Each of its `units` has its length in four
// bytes before it. With a negative `matrix`, the tile's own word on its colours counts. False for any that is unusual.
bool picksel_decode_quarter_tile(const uint8_t *units, size_t length, int matrix, bool is_full_range, int width,
                                 int height, uint32_t *pixels);
// Upright.
picksel_rows *_Nullable picksel_develop_raw(const char *path);
// The JPEG preview that LibRaw finds, freed with free().
uint8_t *_Nullable picksel_raw_preview(const char *path, size_t *length);

// What is not on record is 0 or empty.
typedef struct {
  // Before `flip`, whose bits from the lowest reverse the columns, reverse the rows and swap the axes.
  int width, height, flip;
  double iso, shutter, aperture, focal;
  // The camera's clock, as seconds since 1970.
  int64_t clock;
  char make[64], model[64];
} picksel_raw_facts;

bool picksel_read_raw_facts(const char *path, picksel_raw_facts *facts);

typedef struct picksel_video picksel_video;

// Opens `length` bytes of a file, from `first` on.
picksel_video *_Nullable picksel_open_video(int descriptor, int64_t first, int64_t length, const char *demuxer);
void picksel_close_video(picksel_video *video);
// NULL if it has no pictures, and then nothing below may be called.
const char *_Nullable picksel_video_codec(picksel_video *video);
// In square pixels and in seconds, which are 0 if not known.
bool picksel_read_video_facts(picksel_video *video, int *width, int *height, double *duration);
// Decodes the frame at a time, or a key frame within `tolerance` of it. If it `may_end_early`, the last frame will do.
bool picksel_decode_video(picksel_video *video, double seconds, double tolerance, bool may_end_early);
// Of the frame that was last decoded. Colours are given by the code points of ITU-T H.273.
bool picksel_scale_video(picksel_video *video, int width, int height, uint32_t *pixels);
// The nine numbers that turn and mirror it, or zeros unless the pictures themselves carry them.
const int32_t *picksel_video_matrix(picksel_video *video);
void picksel_video_colors(picksel_video *video, int *primaries, int *transfer);

// Converts to sRGB in place. The profile must describe RGB, or grey if `is_grey`.
bool picksel_convert_profile(const void *profile, size_t length, bool is_grey, uint32_t *pixels, size_t count);
// The same, from D65 and these red, green and blue chromaticities. A `gamma` of 0 means the sRGB curve.
bool picksel_convert_primaries(const double *xy, double gamma, uint32_t *pixels, size_t count);

// Tesseract. The other functions need it to be loaded.
bool picksel_load_tesseract(void);
// The names of the installed languages, up to a NULL.
char *_Nullable *_Nonnull picksel_text_languages(void);
// `languages` are joined by plus signs. Returns those that could be loaded, as a list that ends in NULL.
char *_Nullable *_Nullable picksel_start_reading_text(const char *languages);
// Returns Tesseract's table of words, which lasts until the next call, or NULL. It calls `gives_up` before each word.
const char *_Nullable picksel_read_text(const uint8_t *greys, int width, int height, bool is_sparse,
                                        bool (*gives_up)(void *, int), void *context);

#pragma clang assume_nonnull end
#endif
