#include "analysis/models/Intrinsics.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_warp {
namespace {
struct Row {
  /// The start of the function's name. The first row that fits applies.
  llvm::StringLiteral Prefix;
  Intrinsic::Form Kind;
  llvm::StringLiteral Ptx = "", Operands = "";
};
} // namespace

using enum Intrinsic::Form;

static constexpr Row Rows[] = {
    {"__nvvm_shfl_sync_idx", Instruction, "shfl.sync.idx", "1230"},
    {"__nvvm_shfl_sync_up", Instruction, "shfl.sync.up", "1230"},
    {"__nvvm_shfl_sync_down", Instruction, "shfl.sync.down", "1230"},
    {"__nvvm_shfl_sync_bfly", Instruction, "shfl.sync.bfly", "1230"},
    {"__nvvm_vote_all_sync", Instruction, "vote.sync.all", "10"},
    {"__nvvm_vote_any_sync", Instruction, "vote.sync.any", "10"},
    {"__nvvm_vote_uni_sync", Instruction, "vote.sync.uni", "10"},
    {"__nvvm_vote_ballot_sync", Instruction, "vote.sync.ballot", "10"},
    {"__nvvm_match_any_sync", Instruction, "match.any.sync", "10"},
    {"__nvvm_match_all_sync", Instruction, "match.all.sync", "10"},
    {"__nvvm_redux_sync_add", Instruction, "redux.sync.add.s32"},
    {"__nvvm_redux_sync_min", Instruction, "redux.sync.min.s32"},
    {"__nvvm_redux_sync_max", Instruction, "redux.sync.max.s32"},
    {"__nvvm_redux_sync_umin", Instruction, "redux.sync.min.u32"},
    {"__nvvm_redux_sync_umax", Instruction, "redux.sync.max.u32"},
    {"__nvvm_redux_sync_and", Instruction, "redux.sync.and.b32"},
    {"__nvvm_redux_sync_or", Instruction, "redux.sync.or.b32"},
    {"__nvvm_redux_sync_xor", Instruction, "redux.sync.xor.b32"},
    {"__nvvm_redux_sync_f", Instruction, "redux.sync.f32"},
    {"__nvvm_activemask", Instruction, "activemask"},
    {"__nvvm_bar_warp_sync", Instruction, "bar.warp.sync"},
    {"__nvvm_bar0_", Instruction, "bar.red", "z0"},
    {"__nvvm_bar_sync", Instruction, "bar.sync"},
    {"__nvvm_barrier_sync", Instruction, "barrier.sync"},
    {"__nvvm_mbarrier_init", Instruction, "mbarrier.init"},
    {"__nvvm_mbarrier_inval", Instruction, "mbarrier.inval"},
    {"__nvvm_mbarrier_arrive_drop", Instruction, "mbarrier.arrive_drop"},
    {"__nvvm_mbarrier_arrive", Instruction, "mbarrier.arrive"},
    {"__nvvm_mbarrier_test_wait", Instruction, "mbarrier.test_wait"},
    {"__nvvm_cp_async_mbarrier", Instruction, "cp.async.mbarrier.arrive"},
    {"__nvvm_isspacep_shared", Instruction, "isspacep.shared"},
    {"__nvvm_isspacep_global", Instruction, "isspacep.global"},
    {"__nvvm_mapa", Instruction, "mapa"},
    {"__nvvm_exit", Instruction, "exit"},
    {"__hmma_", Instruction, "wmma"},
    {"__imma_", Instruction, "wmma"},
    {"__bmma_", Instruction, "wmma"},
    {"__dmma_", Instruction, "wmma"},
    {"__mma_", Instruction, "wmma"},
    {"__nv_popcll", Instruction, "popc.b64"},
    {"__nv_popc", Instruction, "popc.b32"},
    {"__nv_clzll", Instruction, "clz.b64"},
    {"__nv_clz", Instruction, "clz.b32"},
    {"__nv_ffsll", Instruction, "ffs.b64"},
    {"__nv_ffs", Instruction, "ffs.b32"},
    {"__builtin_popcountl", Instruction, "popc.b64"},
    {"__builtin_popcount", Instruction, "popc.b32"},
    {"__nv_min", Instruction, "min.s32"},
    {"__nv_max", Instruction, "max.s32"},
    {"__nv_umin", Instruction, "min.u32"},
    {"__nv_umax", Instruction, "max.u32"},
    {"__nv_llmin", Instruction, "min.s64"},
    {"__nv_llmax", Instruction, "max.s64"},
    {"__nv_ullmin", Instruction, "min.u64"},
    {"__nv_ullmax", Instruction, "max.u64"},
    {"__nv_abs", Instruction, "abs.s32"},
    {"__nv_mul24", Instruction, "mul24.lo.s32"},
    {"__nv_umul24", Instruction, "mul24.lo.u32"},
    {"__nv_umulhi", Instruction, "mul.hi.u32"},
    {"__nv_cvta_", Identity},
    {"__nvvm_get_smem_pointer", Identity},
    {"__builtin_expect", Identity},
    {"__builtin_assume_aligned", Identity},
    {"__builtin_launder", Identity},
    {"__builtin_addressof", Identity},
    {"__builtin_memcpy", Copy},
    {"__builtin_memmove", Copy},
    {"__builtin_memset", Fill},
    {"__nvvm_atom_", Atomic},
    {"__nv_atomic_", Atomic},
    {"__assertfail", Function},
    {"__assert_fail", Function},
    {"__nvvm_vote_", Atomic},
    {"__nvvm_shfl_", Atomic},
};

static constexpr Row RuntimeRows[] = {
    {"cudaLaunchKernel", Launch},
    {"cudaLaunchCooperativeKernel", Launch},
    {"cudaLaunchKernelExC", LaunchWithConfig},
    {"cudaGraphAddKernelNode", LaunchAsNode},
    {"memcpy", Copy},
    {"memmove", Copy},
    {"memset", Fill},
    {"printf", Function},
    {"vprintf", Function},
};

static Intrinsic findByName(const FunctionDecl *Callee, StringRef Name) {
  if (Name == "__syncthreads")
    return {Instruction, "bar.sync", "z", &SyncThreads};
  if (Name.consume_front("__nvvm_read_ptx_sreg_")) {
    std::string Register = Name.str();
    if (Name.drop_back().ends_with("_"))
      Register[Name.size() - 2] = '.';
    return {Intrinsic::Register, Register};
  }
  if (Name.starts_with("__")) {
    for (const Row &R : Rows)
      if (Name.starts_with(R.Prefix))
        return {R.Kind, R.Ptx.str(), R.Operands, findInstruction(R.Ptx)};
  } else if (Callee->isExternC()) {
    Name.consume_back("_ptsz");
    for (const Row &R : RuntimeRows)
      if (Name == R.Prefix)
        return {R.Kind};
  }
  return {};
}

static bool mayWriteThrough(const ParmVarDecl *Parameter) {
  QualType Target = Parameter->getType()->getPointeeType();
  return !Target.isNull() && !Target.isConstQualified();
}

Intrinsic findIntrinsic(const FunctionDecl *Callee) {
  if (!Callee->getIdentifier() || isa<CXXMethodDecl>(Callee))
    return {};
  unsigned Builtin = Callee->getBuiltinID();
  if (llvm::is_contained<unsigned>(
          {Builtin::BImove, Builtin::BImove_if_noexcept, Builtin::BIforward,
           Builtin::BIforward_like, Builtin::BIas_const, Builtin::BIaddressof,
           Builtin::BI__addressof},
          Builtin))
    return {Identity};
  StringRef Name = Callee->getName();
  if (Intrinsic Found = findByName(Callee, Name))
    return Found;
  // The rest of libdevice and of the compiler's builtins is arithmetic.
  if (!Callee->hasBody() && (Builtin || Name.starts_with("__nv_")))
    return {llvm::any_of(Callee->parameters(), mayWriteThrough) ||
                    Callee->isVariadic()
                ? Computation
                : Function};
  return {};
}

bool isFunctionOfOperands(StringRef Mnemonic) {
  static constexpr llvm::StringLiteral Opcodes[] = {
      "",         "abs",          "add",  "addc",  "and",  "bfe",
      "bfi",      "bfind",        "bmsk", "brev",  "clz",  "cnot",
      "cos",      "createpolicy", "cvt",  "cvta",  "div",  "dp2a",
      "dp4a",     "ex2",          "ffs",  "fma",   "fns",  "lg2",
      "isspacep", "getctarank",   "ld",   "ldu",   "lop3", "mad",
      "mapa",     "max",          "min",  "mov",   "mul",  "neg",
      "not",      "or",           "popc", "prmt",  "rcp",  "rem",
      "rsqrt",    "sad",          "selp", "set",   "setp", "shf",
      "shl",      "shr",          "sin",  "slct",  "sqrt", "sub",
      "subc",     "szext",        "tanh", "testp", "xor",  "fence",
      "copysign", "mul24"};
  if (Mnemonic.starts_with("clusterlaunchcontrol.query_cancel"))
    return true;
  // A load that is ordered with other threads' stores can see any of them.
  for (StringRef Order : {".volatile", ".acquire", ".relaxed", ".local"})
    if (Mnemonic.contains(Order))
      return false;
  return llvm::is_contained(Opcodes, Mnemonic.split('.').first);
}

bool registerVaries(StringRef Name) {
  return Name.starts_with("tid.") || Name.starts_with("lanemask_") ||
         llvm::is_contained<StringRef>({"laneid", "warpid", "smid", "clock",
                                        "clock_hi", "clock64", "globaltimer",
                                        "globaltimer_lo", "globaltimer_hi"},
                                       Name);
}

} // namespace cuda_warp
