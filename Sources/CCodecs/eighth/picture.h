// A JPEG at an eighth of its size, where a block is one pixel and only its DC term counts. The picture is libjpeg-turbo's
// to the bit. libjpeg reads the header, and gets the whole job if anything is unusual or damaged.
#pragma once

#include "../loading.h"
#include "huffman.h"

// One component.
typedef struct {
  uint8_t *samples;
  size_t stride;
  // Its blocks in a unit (an MCU), and the pixels that each sample covers.
  int blocks_across, blocks_down, spread_across, spread_down;
  // Colour that was halved both ways gets 2x2 samples from a block, as in libjpeg-turbo.
  int side;
  int32_t dc_step;
  const code_table *dc, *ac;
  // For those 2x2: what each coefficient adds to the sum for its column, in the order of the file.
  uint32_t weights[DCTSIZE2 + 16];
  uint8_t columns[DCTSIZE2 + 16];
} plane;

typedef struct picture {
  picksel_rows rows;
  int plane_count;
  plane planes[3];
  size_t units_across, unit_count, units_in_interval;
  // Where each restart interval begins.
  const uint8_t **intervals, *end;
  size_t interval_count;
  int dc_shift;
  uint8_t *spread_rows;
  code_table dc_tables[3], ac_tables[3];
} picture;

// What each odd frequency adds to the mean of a block's first half, and takes from that of its second, times 2^15.
static const int32_t half_weights[DCTSIZE] = {0, 29692, 0, -10426, 0, 6967, 0, -5906};

// The picture whose header `codec` has just read from memory, or NULL if libjpeg must decode it.
picksel_rows *picksel_read_eighth(const struct jpeg_decompress_struct *codec);

// Fills the planes from the scan that begins at `start`. False if it is damaged or cut short.
bool picksel_read_scan(picture *picture, const uint8_t *start);

bool picksel_read_eighth_row(picksel_rows *rows, int y, uint32_t *pixels);
