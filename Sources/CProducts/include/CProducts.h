// Matrix products: of rows of inputs with rows of weights, one row of weights for each output.
#ifndef PICKSEL_PRODUCTS_H
#define PICKSEL_PRODUCTS_H

#include <stdbool.h>
#include <stddef.h>

// Numbers in rows, which begin `stride` numbers apart.
typedef struct {
  float *numbers;
  long rows, columns, stride;
} picksel_matrix;

// Opens OpenBLAS for one thread. False if it is not installed.
bool picksel_open_blas(void);
// `output = inputs * transpose(weights)`
void picksel_blas_product(picksel_matrix inputs, picksel_matrix weights, picksel_matrix output);

// Whether this processor can run the functions below, which work on 16-bit integers.
bool picksel_has_kernel(void);
// The bytes that weights take once they are packed, which is a multiple of 64.
size_t picksel_packed_size(long rows, long columns);
void picksel_pack_weights(picksel_matrix weights, void *packed);
// The same product. If `packed` is NULL, the weights are packed as they are needed. False if there is no memory.
bool picksel_kernel_product(picksel_matrix inputs, picksel_matrix weights, const void *packed, picksel_matrix output);

#endif
