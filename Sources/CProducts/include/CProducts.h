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

// The code for one family of processors. All kernels give the same results, bit for bit.
typedef struct {
  const char *name;
  // Lays the weights out for `multiply`, in the same way for every kernel.
  void (*pack)(picksel_matrix weights, void *packed);
  // `output = inputs * transpose(weights)`. If `packed` is NULL, the weights are packed as they are needed. False if
  // there is no memory.
  bool (*multiply)(picksel_matrix inputs, picksel_matrix weights, const void *packed, picksel_matrix output);
  // GELU, in the form with tanh.
  void (*activate)(picksel_matrix matrix);
  // Turns each row, times `factor`, into shares that add up to 1.
  void (*softmax)(picksel_matrix matrix, float factor);
} picksel_kernel;

// The kernels that this processor can run, the fastest at rank 0. NULL past the last, which is the portable one.
const picksel_kernel *picksel_kernel_at(int rank);
// The bytes that weights take once they are packed, which is a multiple of 64.
size_t picksel_packed_size(long rows, long columns);

#endif
