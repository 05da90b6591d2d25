#include "loading.h"

static void *(*TIFFOpen)(const char *, const char *);
static int (*TIFFGetField)(void *, uint32_t, ...);
static int (*TIFFReadRGBAImageOriented)(void *, uint32_t, uint32_t, uint32_t *, int, int);
static void (*TIFFClose)(void *);

enum { TAG_WIDTH = 256, TAG_HEIGHT = 257, TAG_ORIENTATION = 274 };

typedef struct {
  picksel_rows rows;
  uint32_t pixels[];
} tiff_rows;

static bool read_row(picksel_rows *rows, int y, uint32_t *pixels) {
  return memcpy(pixels, ((tiff_rows *)rows)->pixels + (size_t)y * rows->width, (size_t)rows->width * 4);
}

static void close_rows(picksel_rows *rows) { free(rows); }

picksel_rows *picksel_open_tiff(const char *path) {
  void *library = picksel_open_library("libtiff", (int[]){6, 5, -1});
  if (!(library && BIND(library, TIFFOpen) && BIND(library, TIFFGetField) && BIND(library, TIFFReadRGBAImageOriented) &&
        BIND(library, TIFFClose)))
    return NULL;
  void *file = TIFFOpen(path, "r");
  if (!file) return NULL;
  uint32_t width = 0, height = 0;
  uint16_t orientation = 1;
  TIFFGetField(file, TAG_WIDTH, &width);
  TIFFGetField(file, TAG_HEIGHT, &height);
  // Asking for the file's own orientation leaves the rows as they are stored.
  TIFFGetField(file, TAG_ORIENTATION, &orientation);
  tiff_rows *tiff = (uint64_t)width * height < 1 << 29 ? malloc(sizeof *tiff + (size_t)width * height * 4) : NULL;
  bool is_read = tiff && TIFFReadRGBAImageOriented(file, width, height, tiff->pixels, orientation, 1);
  TIFFClose(file);
  if (!is_read) {
    free(tiff);
    return NULL;
  }
  tiff->rows = (picksel_rows){(int)width, (int)height, read_row, close_rows};
  return &tiff->rows;
}
