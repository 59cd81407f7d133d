// Integer instructions: inline PTX for the linter and for a GPU, and the ISA's meaning in C++ for the host.

#ifndef CUDA_WARP_TEST_SCALAR_INSTRUCTIONS_CUH
#define CUDA_WARP_TEST_SCALAR_INSTRUCTIONS_CUH

// NOLINTBEGIN(bugprone-macro-parentheses): an asm string cannot stand in parentheses.
#ifdef __CUDA_ARCH__
#  define INSTRUCTION(name, ptx, meaning)                                                                              \
    __device__ inline unsigned name(unsigned a, unsigned b)                                                            \
    {                                                                                                                  \
      unsigned result = 0;                                                                                             \
      asm(ptx : "=r"(result) : "r"(a), "r"(b));                                                                        \
      return result;                                                                                                   \
    }
#else
#  define INSTRUCTION(name, ptx, meaning)                                                                              \
    __device__ inline unsigned name(unsigned a, [[maybe_unused]] unsigned b)                                           \
    {                                                                                                                  \
      return meaning;                                                                                                  \
    }
#endif
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(readability-identifier-naming): for a macro's argument, the check takes the root folder's style.
// clang-format off
INSTRUCTION(ptx_shl, "shl.b32 %0, %1, %2;", b < 32 ? a << b : 0)
INSTRUCTION(ptx_shr, "shr.u32 %0, %1, %2;", b < 32 ? a >> b : 0)
INSTRUCTION(ptx_shr_signed, "shr.s32 %0, %1, %2;", int(a) >> (b < 32 ? b : 31))
INSTRUCTION(ptx_bfe, "bfe.u32 %0, %1, %2, 3;", b % 256 < 32 ? a >> b % 256 & 7 : 0)
// Against the ISA, ptxas 13.0 makes -1 of a signed bfe whose position is a constant above 31.
INSTRUCTION(ptx_bfe_signed, "{ .reg .b32 p; and.b32 p, %2, 31; bfe.s32 %0, %1, p, 3; }", ((int(a) >> b % 32 & 7) ^ 4) - 4)
INSTRUCTION(ptx_mul24, "mul24.lo.s32 %0, %1, %2;", 1LL * (int(a << 8) >> 8) * (int(b << 8) >> 8))
INSTRUCTION(ptx_mad, "mad.lo.s32 %0, %1, %2, -5;", a * b - 5)
INSTRUCTION(ptx_mul_high, "mul.hi.s32 %0, %1, %2;", 1LL * int(a) * int(b) >> 32)
INSTRUCTION(ptx_mul_wide, "{ .reg .u64 w; mul.wide.u32 w, %1, %2; shr.u64 w, w, 5; cvt.u32.u64 %0, w; }",
            1ULL * a * b >> 5)
INSTRUCTION(ptx_min, "min.s32 %0, %1, %2;", int(a) < int(b) ? a : b)
INSTRUCTION(ptx_abs, "{ .reg .s32 d; sub.s32 d, %1, %2; abs.s32 %0, d; }", int(a - b) < 0 ? b - a : a - b)
INSTRUCTION(ptx_clz, "{ .reg .b32 d; xor.b32 d, %1, %2; clz.b32 %0, d; }", a == b ? 32 : __builtin_clz(a ^ b))
INSTRUCTION(ptx_extend, "{ .reg .b32 s; add.s32 s, %1, %2; cvt.s32.s8 %0, s; }", static_cast<signed char>(a + b))
INSTRUCTION(ptx_select, "{ .reg .pred p; setp.lt.s32 p, %1, %2; selp.u32 %0, %1, 7, p; }", int(a) < int(b) ? a : 7)
INSTRUCTION(ptx_between, "{ .reg .pred p, q; setp.hs.u32 p, %1, 32; setp.lt.and.u32 q, %1, %2, p; selp.u32 %0, 1, 0, q; }",
            a >= 32 && a < b)
INSTRUCTION(ptx_predicated, "{ .reg .pred p; .reg .b32 r; mov.b32 r, %1; setp.gt.u32 p, %1, %2; @!p not.b32 r, %2; mov.b32 %0, r; }",
            a > b ? a : ~b)
// clang-format on
// NOLINTEND(readability-identifier-naming)

#undef INSTRUCTION

#endif // CUDA_WARP_TEST_SCALAR_INSTRUCTIONS_CUH
