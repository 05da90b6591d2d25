#include "CProducts.h"
#include "CSystem.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { ROW_MAJOR = 101, AS_IT_IS = 111, TRANSPOSED = 112 };

static void (*cblas_sgemm)(int, int, int, int, int, int, float, const float *, int, const float *, int, float, float *,
                           int);

bool picksel_open_blas(void) {
  if (cblas_sgemm) return true;
  // Each worker has a core to itself.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  setenv("OMP_NUM_THREADS", "1", 1);
#ifdef __x86_64__
  // An OpenBLAS that is older than the processor would take it for a Pentium 4.
  if (__builtin_cpu_supports("avx512vl")) setenv("OPENBLAS_CORETYPE", "SkylakeX", 0);
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) setenv("OPENBLAS_CORETYPE", "Haswell", 0);
#endif
  void *library = picksel_open_library("libopenblas", (int[]){0, -1});
  return library && (*(void **)&cblas_sgemm = dlsym(library, "cblas_sgemm"));
}

void picksel_blas_product(picksel_matrix inputs, picksel_matrix weights, picksel_matrix output) {
  cblas_sgemm(ROW_MAJOR, AS_IT_IS, TRANSPOSED, inputs.rows, weights.rows, inputs.columns, 1, inputs.numbers,
              inputs.stride, weights.numbers, weights.stride, 0, output.numbers, output.stride);
}
