// The kernels. Build this with -ffp-contract=off, or those with fused multiplications would round differently.
#include "steps.h"

size_t picksel_packed_size(long rows, long columns) { return parts(rows, PANEL) * panel_size(columns); }

#define SUM ints
#define TOTAL(sum) sum
#define KEEP_ORDER(first, second)

typedef uint32_t four_unsigned __attribute__((vector_size(16)));

// It wraps round as the processors' own instructions do, which only a row that is not a number can make it.
INLINED four_pairs add_portably(four_pairs sum, int32_t pair, four_pairs weights) {
  four_pairs low = (four_pairs)((four_unsigned)weights << 16) >> 16, high = weights >> 16;
  return (four_pairs)((four_unsigned)sum + (four_unsigned)(low * (int16_t)pair) + (four_unsigned)(high * (pair >> 16)));
}

#define KERNEL portable
#define NAME "portable"
#define TARGET
#define LANES 4
#define ADD add_portably
#include "kernel.h"

#if defined(__x86_64__)
#include <cpuid.h>
#include <immintrin.h>

// The runtime that Swift links with is too old to know this feature by name.
static bool has_avx_vnni(void) {
  unsigned features, unused;
  return __get_cpuid_count(7, 1, &features, &unused, &unused, &unused) && features & bit_AVXVNNI;
}

// Left to choose the order of the sums, the compiler runs out of registers.
#undef KEEP_ORDER
#define KEEP_ORDER(first, second) __asm__ volatile("" : "+v"(first), "+v"(second))

#define KERNEL sse2
#define NAME "SSE2"
#define TARGET
#define LANES 4
#define ADD(sum, pair, weights) (ints) _mm_add_epi32((__m128i)sum, _mm_madd_epi16(_mm_set1_epi32(pair), (__m128i)weights))
#include "kernel.h"

#define KERNEL avx2
#define NAME "AVX2"
#define TARGET __attribute__((target("avx2")))
#define LANES 8
#define ADD(sum, pair, weights) \
  (ints) _mm256_add_epi32((__m256i)sum, _mm256_madd_epi16(_mm256_set1_epi32(pair), (__m256i)weights))
#include "kernel.h"

#define KERNEL avx_vnni
#define NAME "AVX-VNNI"
#define TARGET __attribute__((target("avx2,avxvnni")))
#define LANES 8
#define ADD(sum, pair, weights) (ints) _mm256_dpwssd_avx_epi32((__m256i)sum, _mm256_set1_epi32(pair), (__m256i)weights)
#include "kernel.h"

#define KERNEL avx512
#define NAME "AVX-512"
#define TARGET __attribute__((target("avx512bw,avx512vl")))
#define LANES 16
#define ADD(sum, pair, weights) \
  (ints) _mm512_add_epi32((__m512i)sum, _mm512_madd_epi16(_mm512_set1_epi32(pair), (__m512i)weights))
#include "kernel.h"

#define KERNEL avx512_vnni
#define NAME "AVX-512 VNNI"
#define TARGET __attribute__((target("avx512bw,avx512vl,avx512vnni")))
#define LANES 16
#define ADD(sum, pair, weights) (ints) _mm512_dpwssd_epi32((__m512i)sum, _mm512_set1_epi32(pair), (__m512i)weights)
#include "kernel.h"

#elif defined(__aarch64__)
#include <arm_neon.h>

// NEON cannot add the two products of a pair in one step, so they are gathered apart until the block ends.
INLINED int32x4x2_t add_on_neon(int32x4x2_t sum, int32_t pair, int16x8_t weights) {
  int16x8_t inputs = vreinterpretq_s16_s32(vdupq_n_s32(pair));
  return (int32x4x2_t){
      {vmlal_s16(sum.val[0], vget_low_s16(inputs), vget_low_s16(weights)), vmlal_high_s16(sum.val[1], inputs, weights)}};
}

#undef SUM
#undef TOTAL
#define SUM int32x4x2_t
#define TOTAL(sum) vpaddq_s32(sum.val[0], sum.val[1])
#define KERNEL neon
#define NAME "NEON"
#define TARGET
#define LANES 4
#define ADD(sum, pair, weights) add_on_neon(sum, pair, (int16x8_t)weights)
#include "kernel.h"
#endif

const picksel_kernel *picksel_kernel_at(int rank) {
  const picksel_kernel *usable[6];
  int count = 0;
#if defined(__x86_64__)
  bool is_wide = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
  if (is_wide && __builtin_cpu_supports("avx512vnni")) usable[count++] = &avx512_vnni;
  if (is_wide) usable[count++] = &avx512;
  if (__builtin_cpu_supports("avx2") && has_avx_vnni()) usable[count++] = &avx_vnni;
  if (__builtin_cpu_supports("avx2")) usable[count++] = &avx2;
  usable[count++] = &sse2;
#elif defined(__aarch64__)
  usable[count++] = &neon;
#endif
  usable[count++] = &portable;
  return rank >= 0 && rank < count ? usable[rank] : NULL;
}
