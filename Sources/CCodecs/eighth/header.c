// From a header to the planes and tables that its scan needs.
#include "picture.h"

static void close_rows(picksel_rows *rows) {
  picture *picture = (void *)rows;
  for (int index = 0; index < picture->plane_count; index++) free(picture->planes[index].samples);
  free(picture->intervals);
  free(picture->spread_rows);
  free(picture);
}

static void set_weights(plane *plane, const JQUANT_TBL *steps) {
  // The file's order zigzags along the diagonals.
  for (int place = 0, row = 0, column = 0; place < DCTSIZE2 + 16; place++) {
    plane->weights[place] = (uint32_t)steps->quantval[row * DCTSIZE + column] * (row ? half_weights[row] : 1 << 15);
    plane->columns[place] = row ? column : DCTSIZE + column;
    // What runs over the end of a block counts as its last.
    if (place >= DCTSIZE2 - 1) continue;
    int *rising = (row + column) % 2 ? &row : &column, *falling = rising == &row ? &column : &row;
    if (*rising == DCTSIZE - 1) {
      ++*falling;
    } else {
      ++*rising;
      if (*falling > 0) --*falling;
    }
  }
}

static bool set_plane(picture *picture, const struct jpeg_decompress_struct *codec, int index) {
  const jpeg_component_info *component = &codec->comp_info[index];
  plane *plane = &picture->planes[index];
  if (codec->cur_comp_info[index] != component || (unsigned)component->quant_tbl_no >= NUM_QUANT_TBLS ||
      (unsigned)component->dc_tbl_no >= NUM_HUFF_TBLS || (unsigned)component->ac_tbl_no >= NUM_HUFF_TBLS ||
      codec->max_h_samp_factor % component->h_samp_factor || codec->max_v_samp_factor % component->v_samp_factor) {
    return false;
  }
  const JQUANT_TBL *steps = codec->quant_tbl_ptrs[component->quant_tbl_no];
  if (!steps || steps->quantval[0] > INT16_MAX) return false;
  plane->dc_step = steps->quantval[0];
  // The two colours mostly share their tables.
  if (index > 0 && component[-1].dc_tbl_no == component->dc_tbl_no && component[-1].ac_tbl_no == component->ac_tbl_no) {
    plane->dc = plane[-1].dc, plane->ac = plane[-1].ac;
  } else {
    code_table *dc = &picture->dc_tables[index], *ac = codec->progressive_mode ? NULL : &picture->ac_tables[index];
    if (!picksel_make_code_table(dc, codec->dc_huff_tbl_ptrs[component->dc_tbl_no], true)) return false;
    if (ac && !picksel_make_code_table(ac, codec->ac_huff_tbl_ptrs[component->ac_tbl_no], false)) return false;
    plane->dc = dc, plane->ac = ac;
  }
  int across = codec->max_h_samp_factor / component->h_samp_factor;
  int down = codec->max_v_samp_factor / component->v_samp_factor;
  plane->side = plane->ac && across % 2 == 0 && down % 2 == 0 ? 2 : 1;
  if (plane->side == 2) set_weights(plane, steps);
  plane->spread_across = across / plane->side, plane->spread_down = down / plane->side;
  plane->blocks_across = picture->plane_count > 1 ? component->h_samp_factor : 1;
  plane->blocks_down = picture->plane_count > 1 ? component->v_samp_factor : 1;
  plane->stride = picture->units_across * plane->blocks_across * plane->side;
  plane->samples = malloc(plane->stride * (picture->unit_count / picture->units_across) * plane->blocks_down * plane->side);
  return plane->samples;
}

static bool is_usual(const struct jpeg_decompress_struct *codec) {
  bool is_grey = codec->jpeg_color_space == JCS_GRAYSCALE && codec->num_components == 1;
  if (!is_grey && !(codec->jpeg_color_space == JCS_YCbCr && codec->num_components == 3)) return false;
  int blocks = 0;
  for (int index = 0; index < codec->num_components; index++) {
    blocks += codec->comp_info[index].h_samp_factor * codec->comp_info[index].v_samp_factor;
  }
  return codec->data_precision == 8 && !codec->arith_code && codec->comps_in_scan == codec->num_components &&
         blocks <= D_MAX_BLOCKS_IN_MCU && codec->Ss == 0 && codec->Ah == 0 &&
         (codec->progressive_mode ? codec->Se == 0 && codec->Al <= 13 : codec->Se == DCTSIZE2 - 1 && codec->Al == 0);
}

static size_t divided_up(size_t number, size_t divisor) { return (number + divisor - 1) / divisor; }

picksel_rows *picksel_read_eighth(const struct jpeg_decompress_struct *codec) {
  picture *picture = is_usual(codec) ? malloc(sizeof *picture) : NULL;
  if (!picture) return NULL;
  memset(picture, 0, offsetof(struct picture, dc_tables));
  size_t width = divided_up(codec->image_width, 8), height = divided_up(codec->image_height, 8);
  picture->rows = (picksel_rows){width, height, picksel_read_eighth_row, close_rows};
  picture->plane_count = codec->num_components;
  // A scan of one component goes block by block, whatever its sampling.
  bool is_interleaved = picture->plane_count > 1;
  picture->units_across = divided_up(width, is_interleaved ? codec->max_h_samp_factor : 1);
  picture->unit_count = picture->units_across * divided_up(height, is_interleaved ? codec->max_v_samp_factor : 1);
  picture->units_in_interval = codec->restart_interval ? codec->restart_interval : picture->unit_count;
  picture->interval_count = divided_up(picture->unit_count, picture->units_in_interval);
  picture->dc_shift = codec->Al;
  picture->end = codec->src->next_input_byte + codec->src->bytes_in_buffer;
  picture->spread_rows = malloc(3 * (width + 1));
  // A unit takes at least a bit, so a short file cannot claim much memory.
  bool is_ready = picture->spread_rows && picture->unit_count / 8 <= codec->src->bytes_in_buffer;
  for (int index = 0; is_ready && index < picture->plane_count; index++) is_ready = set_plane(picture, codec, index);
  if (is_ready && picksel_read_scan(picture, codec->src->next_input_byte)) return &picture->rows;
  close_rows(&picture->rows);
  return NULL;
}
