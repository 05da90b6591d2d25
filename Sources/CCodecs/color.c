#include "loading.h"

static void *(*cmsOpenProfileFromMem)(const void *, uint32_t);
static void *(*cmsCreate_sRGBProfile)(void);
static void *(*cmsCreateRGBProfile)(const double *, const double *, void *const *);
static void *(*cmsBuildParametricToneCurve)(void *, int, const double *);
static void (*cmsFreeToneCurve)(void *);
static int (*cmsCloseProfile)(void *);
static void *(*cmsCreateTransform)(void *, uint32_t, void *, uint32_t, uint32_t, uint32_t);
static void (*cmsDoTransform)(void *, const void *, void *, uint32_t);
static void (*cmsDeleteTransform)(void *);

// RGB, one extra channel, three colour channels, one byte each.
enum { TYPE_RGBA_8 = 4 << 16 | 1 << 7 | 3 << 3 | 1, INTENT_PERCEPTUAL = 0 };

bool picksel_load_lcms(void) {
  static bool is_loaded;
  if (is_loaded) return true;
  void *lcms = picksel_open_library("liblcms2", (int[]){2, -1});
  return is_loaded = lcms && BIND(lcms, cmsOpenProfileFromMem) && BIND(lcms, cmsCreate_sRGBProfile) &&
                     BIND(lcms, cmsCreateRGBProfile) && BIND(lcms, cmsBuildParametricToneCurve) &&
                     BIND(lcms, cmsFreeToneCurve) && BIND(lcms, cmsCloseProfile) && BIND(lcms, cmsCreateTransform) &&
                     BIND(lcms, cmsDoTransform) && BIND(lcms, cmsDeleteTransform);
}

// A transform takes milliseconds to build, and a shoot shares one profile, so the last is kept.
static _Thread_local void *transform, *transform_key;
static _Thread_local size_t transform_key_length;

static bool is_current(const void *key, size_t length) {
  return transform_key && length == transform_key_length && memcmp(key, transform_key, length) == 0;
}

static void make_current(void *profile, const void *key, size_t length) {
  if (transform) cmsDeleteTransform(transform);
  free(transform_key);
  void *screen = cmsCreate_sRGBProfile();
  transform = profile ? cmsCreateTransform(profile, TYPE_RGBA_8, screen, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0) : NULL;
  if ((transform_key = malloc(transform_key_length = length))) memcpy(transform_key, key, length);
  if (profile) cmsCloseProfile(profile);
  cmsCloseProfile(screen);
}

static bool convert(uint32_t *pixels, size_t count) {
  if (transform) cmsDoTransform(transform, pixels, pixels, (uint32_t)count);
  return transform != NULL;
}

bool picksel_convert_profile(const void *profile, size_t length, uint32_t *pixels, size_t count) {
  if (!is_current(profile, length)) make_current(cmsOpenProfileFromMem(profile, (uint32_t)length), profile, length);
  return convert(pixels, count);
}

bool picksel_convert_primaries(const double *xy, double gamma, uint32_t *pixels, size_t count) {
  double primaries[] = {xy[0], xy[1], 1, xy[2], xy[3], 1, xy[4], xy[5], 1, gamma};
  if (!is_current(primaries, sizeof primaries)) {
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    void *curve = cmsBuildParametricToneCurve(NULL, gamma > 0 ? 1 : 4, gamma > 0 ? &gamma : srgb_curve);
    void *profile = cmsCreateRGBProfile((double[]){0.3127, 0.3290, 1}, primaries, (void *[]){curve, curve, curve});
    make_current(profile, primaries, sizeof primaries);
    cmsFreeToneCurve(curve);
  }
  return convert(pixels, count);
}
