// Runs the C kernels on seeded numbers, and prints a hash of each one's results. Every processor must print the same.
// The arguments are JPEGs and PNGs for the decoders that picksel has of its own.
#include "CProducts.h"
#include "loading.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static uint64_t seed, hash;

static uint32_t next(void) { return (seed = seed * 6364136223846793005u + 1442695040888963407u) >> 33; }

static void note(const void *bytes, size_t length) {
  for (size_t index = 0; index < length; index++) hash = (hash ^ ((const uint8_t *)bytes)[index]) * 1099511628211u;
}

static void report(const char *what, const char *name) {
  printf("%s %016llx %s\n", what, (unsigned long long)hash, name);
  seed = hash = 0;
}

static picksel_matrix random_matrix(long rows, long columns, float scale) {
  picksel_matrix matrix = {malloc(rows * columns * sizeof(float)), rows, columns, columns};
  for (long index = 0; index < rows * columns; index++) matrix.numbers[index] = ((int)(next() % 20001) - 10000) * scale;
  return matrix;
}

static void try_products(const picksel_kernel *kernel) {
  for (int round = 0; round < 40; round++) {
    long columns = 1 + next() % 600, rows = 1 + next() % 20, count = 1 + next() % 70;
    picksel_matrix inputs = random_matrix(rows, columns, 1e-4f), weights = random_matrix(count, columns, 3e-5f);
    picksel_matrix output = random_matrix(rows, count, 0);
    void *packed = round % 2 ? malloc(picksel_packed_size(count, columns)) : NULL;
    if (packed) kernel->pack(weights, packed);
    if (!kernel->multiply(inputs, weights, packed, output)) exit(1);
    note(output.numbers, rows * count * sizeof(float));
    kernel->activate(output);
    kernel->softmax(output, 0.125f);
    note(output.numbers, rows * count * sizeof(float));
  }
  report("products", kernel->name);
}

static void try_bytes(void) {
  static uint8_t text[5000], other[5000];
  for (size_t length = 0; length < sizeof text; length += 1 + length / 3) {
    for (size_t index = 0; index < length; index++) text[index] = "ab \n\r\xff"[next() % 6], other[index] = next();
    size_t results[] = {picksel_count_byte(text, length, '\n'), 0};
    results[1] = picksel_end_lines(text, length);
    picksel_keep_lesser(text, other, length);
    static uint32_t sums[sizeof text];
    picksel_add_weighted(sums, other, length, next() % 32769);
    note(sums, sizeof sums);
    note(results, sizeof results);
    note(text, length);
  }
  report("bytes", "");
}

static void try_picture(const char *path) {
  static uint8_t file[1 << 22];
  static uint32_t row[4096];
  int descriptor = open(path, O_RDONLY);
  ssize_t length = read(descriptor, file, sizeof file);
  // A PNG has its width, its height and its kind of colour at fixed places.
  picksel_rows *rows = file[0] == 0xFF ? picksel_open_jpeg_eighth(file, length)
                                       : picksel_open_plain_png(descriptor, file[18] << 8 | file[19],
                                                                file[22] << 8 | file[23], file[25] == 6 ? 4 : 3);
  if (!rows) exit(1);
  for (int y = 0; y < rows->height; y++) {
    if (!rows->read(rows, y, row)) exit(1);
    note(row, 4 * rows->width);
  }
  report(path, "");
}

int main(int count, char **arguments) {
  for (int rank = 0; picksel_kernel_at(rank); rank++) try_products(picksel_kernel_at(rank));
  try_bytes();
  for (int index = 1; index < count; index++) try_picture(arguments[index]);
}
