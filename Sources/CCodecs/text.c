// Reading words with Tesseract, through its C interface.
#include "loading.h"

static void *(*TessBaseAPICreate)(void);
static int (*TessBaseAPIInit3)(void *, const char *, const char *);
static char **(*TessBaseAPIGetAvailableLanguagesAsVector)(const void *);
static char **(*TessBaseAPIGetLoadedLanguagesAsVector)(const void *);
static int (*TessBaseAPISetVariable)(void *, const char *, const char *);
static void (*TessBaseAPISetPageSegMode)(void *, int);
static void (*TessBaseAPISetImage)(void *, const unsigned char *, int, int, int, int);
static int (*TessBaseAPIRecognize)(void *, void *);
static char *(*TessBaseAPIGetTsvText)(void *, int);
static void (*TessBaseAPIClear)(void *);
static void (*TessDeleteText)(const char *);
static void *(*TessMonitorCreate)(void);
static void (*TessMonitorSetCancelFunc)(void *, bool (*)(void *, int));
static void (*TessMonitorSetCancelThis)(void *, void *);

enum { WHOLE_PAGE = 3, SPARSE_TEXT = 11 };

// A worker has one of each, for as long as it lives.
static void *engine, *monitor;
static char *last_table;

bool picksel_load_tesseract(void) {
  if (engine) return true;
  // Each worker has a core to itself, and OpenMP's threads would spin while they wait for another.
  setenv("OMP_THREAD_LIMIT", "1", 1);
  void *library = picksel_open_library("libtesseract", (int[]){5, 4, -1});
  if (!(library && BIND(library, TessBaseAPICreate) && BIND(library, TessBaseAPIInit3) &&
        BIND(library, TessBaseAPIGetAvailableLanguagesAsVector) && BIND(library, TessBaseAPISetPageSegMode) &&
        BIND(library, TessBaseAPISetImage) && BIND(library, TessBaseAPIRecognize) &&
        BIND(library, TessBaseAPIGetTsvText) && BIND(library, TessBaseAPIClear) && BIND(library, TessDeleteText) &&
        BIND(library, TessMonitorCreate) && BIND(library, TessMonitorSetCancelFunc) &&
        BIND(library, TessMonitorSetCancelThis) && BIND(library, TessBaseAPISetVariable) &&
        BIND(library, TessBaseAPIGetLoadedLanguagesAsVector))) {
    return false;
  }
  monitor = TessMonitorCreate();
  engine = TessBaseAPICreate();
  TessBaseAPISetVariable(engine, "debug_file", "/dev/null");
  return true;
}

char **picksel_text_languages(void) {
  // Tesseract finds its folder only when it starts, and starting with a language that is not there takes no time.
  TessBaseAPIInit3(engine, NULL, "none");
  return TessBaseAPIGetAvailableLanguagesAsVector(engine);
}

char **picksel_start_reading_text(const char *languages) {
  return TessBaseAPIInit3(engine, NULL, languages) == 0 ? TessBaseAPIGetLoadedLanguagesAsVector(engine) : NULL;
}

const char *picksel_read_text(const uint8_t *greys, int width, int height, bool is_sparse,
                              bool (*gives_up)(void *, int), void *context) {
  TessDeleteText(last_table);
  TessMonitorSetCancelFunc(monitor, gives_up);
  TessMonitorSetCancelThis(monitor, context);
  TessBaseAPISetPageSegMode(engine, is_sparse ? SPARSE_TEXT : WHOLE_PAGE);
  // A sparse picture comes with its light letters made dark already, so no doubtful word need be read twice.
  TessBaseAPISetVariable(engine, "tessedit_do_invert", is_sparse ? "0" : "1");
  TessBaseAPISetImage(engine, greys, width, height, 1, width);
  last_table = TessBaseAPIRecognize(engine, monitor) == 0 ? TessBaseAPIGetTsvText(engine, 0) : NULL;
  TessBaseAPIClear(engine);
  return last_table;
}
