// From a scan's bytes to samples.
#define _GNU_SOURCE
#include "picture.h"

#include <pthread.h>
#include <sched.h>

enum {
  MOST_THREADS = 8,
  // Less than this is not worth a thread.
  BYTES_FOR_A_THREAD = 1 << 20,
  WINDOW_BYTES = 1 << 14,
  UNIT_BYTES = D_MAX_BLOCKS_IN_MCU * BLOCK_BYTES,
};

static uint8_t clamped(int32_t value) { return value < 0 ? 0 : value > 255 ? 255 : value; }

// Sums are unsigned, so that those of a damaged file may wrap around.
static int32_t descaled(uint32_t sum, int bits) { return (int32_t)(sum + (1u << (bits - 1))) >> bits; }

// The means of a block's four quarters.
INLINE bool read_quarters(bit_reader *reader, const plane *plane, int32_t dc, uint8_t *samples) {
  // Each column's odd frequencies, and then the top row.
  uint32_t sums[2 * DCTSIZE] = {[DCTSIZE] = (uint32_t)dc << 15};
  for (unsigned place = 1; place < DCTSIZE2;) {
    int symbol = read_symbol(reader, plane->ac);
    if (symbol < 0) return false;
    place += coefficients_passed(symbol);
    if (place >= END_OF_BLOCK) break;
    sums[plane->columns[place - 1]] += read_value(reader, symbol & 15) * plane->weights[place - 1];
  }
  for (int row = 0; row < 2; row++, samples += plane->stride) {
    uint32_t sign = row ? -1 : 1, mean = (uint32_t)descaled(sums[DCTSIZE] + sign * sums[0], 13) << 15, odd = 0;
    for (int column = 1; column < DCTSIZE; column += 2) {
      odd += (uint32_t)descaled(sums[DCTSIZE + column] + sign * sums[column], 13) * half_weights[column];
    }
    samples[0] = clamped(descaled(mean + odd, 20) + 128);
    samples[1] = clamped(descaled(mean - odd, 20) + 128);
  }
  return true;
}

INLINE bool read_unit(bit_reader *reader, const picture *picture, size_t x, size_t y, uint32_t *predictions) {
  for (int index = 0; index < picture->plane_count; index++) {
    const plane *plane = &picture->planes[index];
    uint8_t *row = plane->samples + (y * plane->blocks_down * plane->stride + x * plane->blocks_across) * plane->side;
    for (int down = 0; down < plane->blocks_down; down++, row += plane->stride * plane->side) {
      for (int across = 0; across < plane->blocks_across; across++) {
        int size = read_symbol(reader, plane->dc);
        if (size < 0) return false;
        predictions[index] += read_value(reader, size);
        int32_t dc = (int16_t)(predictions[index] << picture->dc_shift) * plane->dc_step;
        if (plane->side == 2) {
          if (!read_quarters(reader, plane, dc, row + 2 * across)) return false;
          continue;
        }
        row[across] = clamped(descaled(dc, 3) + 128);
        if (plane->ac && !skip_ac(reader, plane->ac)) return false;
      }
    }
  }
  return true;
}

// A stretch of the scan, without the zero that follows each 0xFF. A reader that starts a unit within `length`
// stays within `bytes`.
typedef struct {
  const uint8_t *source, *end;
  size_t length;
  uint8_t bytes[WINDOW_BYTES + UNIT_BYTES];
} window;

// Drops the bytes before `kept`, and takes more until it is full or has met a marker.
static void slide(window *window, size_t kept) {
  window->length -= kept;
  memmove(window->bytes, window->bytes + kept, window->length);
  while (window->length < WINDOW_BYTES && window->source < window->end) {
    size_t count = WINDOW_BYTES - window->length, left = window->end - window->source;
    if (count > left) count = left;
    const uint8_t *escape = memchr(window->source, 0xFF, count);
    if (escape) count = escape - window->source;
    memcpy(window->bytes + window->length, window->source, count);
    window->length += count, window->source += count;
    if (!escape) continue;
    if (window->end - escape < 2 || escape[1] != 0) {
      window->end = escape;
    } else {
      window->bytes[window->length++] = 0xFF;
      window->source += 2;
    }
  }
}

static bool read_interval(const picture *picture, size_t interval, window *window) {
  window->source = picture->intervals[interval], window->end = picture->end, window->length = 0;
  size_t unit = interval * picture->units_in_interval, end = unit + picture->units_in_interval;
  size_t x = unit % picture->units_across, y = unit / picture->units_across;
  uint32_t predictions[3] = {0};
  bit_reader reader = {window->bytes};
  for (; unit < end && unit < picture->unit_count; unit++) {
    size_t taken = reader.next - window->bytes;
    if (window->source < window->end && taken + UNIT_BYTES > window->length) {
      slide(window, taken);
      reader.next = window->bytes;
    }
    if (!read_unit(&reader, picture, x, y, predictions)) return false;
    if (8 * (size_t)(reader.next - window->bytes) > 8 * window->length + reader.count) return false;
    if (++x == picture->units_across) x = 0, y++;
  }
  return true;
}

// Some of the intervals, for one thread. No two write the same sample.
typedef struct {
  const picture *picture;
  size_t first, end;
  bool is_read;
} share;

static void *read_share(void *argument) {
  share *share = argument;
  window window = {0};
  size_t interval = share->first;
  while (interval < share->end && read_interval(share->picture, interval, &window)) interval++;
  share->is_read = interval == share->end;
  return NULL;
}

static size_t thread_count(const picture *picture) {
  size_t count = (picture->end - picture->intervals[0]) / BYTES_FOR_A_THREAD;
  if (count > picture->interval_count) count = picture->interval_count;
  cpu_set_t cores;
  if (count < 2 || sched_getaffinity(0, sizeof cores, &cores) != 0) return 1;
  if (count > (size_t)CPU_COUNT(&cores)) count = CPU_COUNT(&cores);
  return count < MOST_THREADS ? count : MOST_THREADS;
}

static bool read_intervals(const picture *picture) {
  size_t count = thread_count(picture);
  share shares[MOST_THREADS];
  pthread_t threads[MOST_THREADS];
  bool has_thread[MOST_THREADS], is_read = true;
  for (size_t index = 0; index < count; index++) {
    size_t all = picture->interval_count;
    shares[index] = (share){picture, all * index / count, all * (index + 1) / count};
    has_thread[index] = index > 0 && pthread_create(&threads[index], NULL, read_share, &shares[index]) == 0;
  }
  for (size_t index = 0; index < count; index++) {
    if (!has_thread[index]) read_share(&shares[index]);
  }
  for (size_t index = 0; index < count; index++) {
    if (has_thread[index]) pthread_join(threads[index], NULL);
    is_read &= shares[index].is_read;
  }
  return is_read;
}

// False unless every restart marker is there, in its turn.
static bool find_intervals(picture *picture, const uint8_t *next) {
  picture->intervals = malloc(picture->interval_count * sizeof *picture->intervals);
  if (!picture->intervals) return false;
  picture->intervals[0] = next;
  for (size_t found = 1; found < picture->interval_count;) {
    next = memchr(next, 0xFF, picture->end - next);
    if (!next || ++next == picture->end) return false;
    if (*next == 0 || *next == 0xFF) continue;
    if (*next != JPEG_RST0 + (found - 1) % 8) return false;
    picture->intervals[found++] = next + 1;
  }
  return true;
}

bool picksel_read_scan(picture *picture, const uint8_t *start) {
  return find_intervals(picture, start) && read_intervals(picture);
}
