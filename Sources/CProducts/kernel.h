// One kernel. products.c includes this once for each family of processors, with these defined:
//   KERNEL, NAME, TARGET   its identifier, its name for people, and the attribute that allows its instructions
//   LANES                  how many numbers of 32 bits a register holds
//   SUM, TOTAL(sum)        the type that gathers products, and its value as `ints`
//   ADD(sum, pair, ints)   the sum with each lane's pair of 16-bit numbers times `pair` added to it
#define JOINED(left, right) left##_##right
#define OWN_IN(kernel, name) JOINED(kernel, name)
#define OWN(name) OWN_IN(KERNEL, name)
#define ints OWN(ints)
#define floats OWN(floats)

typedef int32_t ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef float floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

// Adds one block's products to two registers' worth of a tile's outputs.
TARGET INLINED void OWN(add_block)(const input_tile *tile, const int32_t *weights, long pairs, float *outputs) {
  SUM sums[TILE][2] = {0};
  _Pragma("GCC unroll 2") for (long pair = 0; pair < pairs; pair++) {
    __builtin_prefetch((const char *)(tile + 1) + pair * TILE * sizeof(int32_t));
    ints left = *(const ints *)(weights + pair * PANEL), right = *(const ints *)(weights + pair * PANEL + LANES);
    _Pragma("GCC unroll 6") for (int row = 0; row < TILE; row++) {
      sums[row][0] = ADD(sums[row][0], tile->pairs[row][pair], left);
      sums[row][1] = ADD(sums[row][1], tile->pairs[row][pair], right);
      KEEP_ORDER(sums[row][0], sums[row][1]);
    }
  }
  _Pragma("GCC unroll 12") for (int index = 0; index < 2 * TILE; index++) {
    floats products = __builtin_convertvector((ints)TOTAL(sums[index / 2][index % 2]), floats);
    *(floats *)(outputs + index / 2 * PANEL + index % 2 * LANES) += products * tile->scales[index / 2];
  }
}

// `count` is how many of the panel's outputs are wanted.
TARGET static void OWN(multiply_panel)(const input_tile *tile, long tiles, long columns, const float *panel, long count,
                                       float *sums) {
  memset(sums, 0, tiles * TILE * PANEL * sizeof(float));
  for (long start = 0; start < columns; start += BLOCK) {
    const int32_t *weights = (const int32_t *)(panel + PANEL) + start / 2 * PANEL;
    long pairs = padded(lesser(BLOCK, columns - start)) / 2;
    for (long index = 0; index < tiles; index++, tile++) {
      // The next block's weights come from memory, a few lines for each tile of this one.
      for (int line = 0; line < 8; line++) __builtin_prefetch(weights + pairs * PANEL + 16 * (8 * index + line), 0, 2);
      for (long first = 0; first < count; first += 2 * LANES) {
        OWN(add_block)(tile, weights + first, pairs, sums + index * TILE * PANEL + first);
      }
    }
  }
}

TARGET static void OWN(pack)(picksel_matrix weights, void *packed) {
  for (long first = 0; first < weights.rows; first += PANEL) {
    pack_panel(weights, first, (char *)packed + first / PANEL * panel_size(weights.columns));
  }
}

TARGET static bool OWN(multiply)(picksel_matrix inputs, picksel_matrix weights, const void *packed,
                                 picksel_matrix output) {
  return multiply(inputs, weights, packed, output, OWN(multiply_panel));
}

TARGET static void OWN(activate)(picksel_matrix matrix) { activate(matrix); }
TARGET static void OWN(softmax)(picksel_matrix matrix, float factor) { softmax(matrix, factor); }

static const picksel_kernel KERNEL = {NAME, OWN(pack), OWN(multiply), OWN(activate), OWN(softmax)};

#undef KERNEL
#undef NAME
#undef TARGET
#undef LANES
#undef ADD
