#include "loading.h"

// The one structure of LibRaw's that is the same in every version.
typedef struct {
  int type;
  unsigned short height, width, colors, bits;
  unsigned int data_size;
  unsigned char data[];
} libraw_image;

static void *(*libraw_init)(unsigned);
static void (*libraw_close)(void *);
static int (*libraw_open_file)(void *, const char *);
static int (*libraw_unpack)(void *);
static int (*libraw_unpack_thumb)(void *);
static void (*libraw_set_demosaic)(void *, int);
static float (*libraw_get_cam_mul)(void *, int);
static void (*libraw_set_user_mul)(void *, int, float);
static int (*libraw_dcraw_process)(void *);
static libraw_image *(*libraw_dcraw_make_mem_image)(void *, int *);
static libraw_image *(*libraw_dcraw_make_mem_thumb)(void *, int *);
static void (*libraw_dcraw_clear_mem)(libraw_image *);
static const char *(*libraw_strerror)(int);

enum { IMAGE_JPEG = 1, DEMOSAIC_LINEAR = 0 };

bool picksel_load_raw(void) {
  static bool is_loaded;
  if (is_loaded) return true;
  void *raw = picksel_open_library("libraw", (int[]){26, 25, 24, 23, 22, 20, 19, -1});
  return is_loaded = raw && BIND(raw, libraw_init) && BIND(raw, libraw_close) && BIND(raw, libraw_open_file) &&
                     BIND(raw, libraw_unpack) && BIND(raw, libraw_unpack_thumb) && BIND(raw, libraw_set_demosaic) &&
                     BIND(raw, libraw_get_cam_mul) && BIND(raw, libraw_set_user_mul) &&
                     BIND(raw, libraw_dcraw_process) && BIND(raw, libraw_dcraw_make_mem_image) &&
                     BIND(raw, libraw_dcraw_make_mem_thumb) && BIND(raw, libraw_dcraw_clear_mem) &&
                     BIND(raw, libraw_strerror);
}

typedef struct {
  picksel_rows rows;
  libraw_image *image;
} raw_rows;

static bool read_row(picksel_rows *rows, int y, uint32_t *pixels) {
  libraw_image *image = ((raw_rows *)rows)->image;
  picksel_expand_row(image->data + (size_t)y * image->width * image->colors, image->colors, image->width, pixels);
  return true;
}

static void close_rows(picksel_rows *rows) {
  libraw_dcraw_clear_mem(((raw_rows *)rows)->image);
  free(rows);
}

static bool succeeds(int status) {
  if (status) picksel_set_codec_error(libraw_strerror(status));
  return status == 0;
}

picksel_rows *picksel_develop_raw(const char *path) {
  void *raw = libraw_init(0);
  if (!raw) return NULL;
  libraw_image *image = NULL;
  if (succeeds(libraw_open_file(raw, path)) && succeeds(libraw_unpack(raw))) {
    // The white balance that the camera chose.
    for (int index = 0; index < 4 && libraw_get_cam_mul(raw, 0) > 0; index++) {
      libraw_set_user_mul(raw, index, libraw_get_cam_mul(raw, index));
    }
    libraw_set_demosaic(raw, DEMOSAIC_LINEAR);
    if (succeeds(libraw_dcraw_process(raw))) image = libraw_dcraw_make_mem_image(raw, &(int){0});
  }
  libraw_close(raw);
  raw_rows *rows = image ? calloc(1, sizeof *rows) : NULL;
  if (rows) *rows = (raw_rows){{image->width, image->height, read_row, close_rows}, image};
  return rows ? &rows->rows : NULL;
}

uint8_t *picksel_raw_preview(const char *path, size_t *length) {
  void *raw = libraw_init(0);
  if (!raw) return NULL;
  bool has_one = succeeds(libraw_open_file(raw, path)) && succeeds(libraw_unpack_thumb(raw));
  libraw_image *image = has_one ? libraw_dcraw_make_mem_thumb(raw, &(int){0}) : NULL;
  uint8_t *copy = image && image->type == IMAGE_JPEG ? malloc(*length = image->data_size) : NULL;
  if (copy) memcpy(copy, image->data, image->data_size);
  if (image) libraw_dcraw_clear_mem(image);
  libraw_close(raw);
  return copy;
}
