#include "analysis/models/Intrinsics.h"
#include "analysis/interp/Layout.h"
#include "analysis/models/Fragments.h"
#include "analysis/models/HostServices.h"
#include "analysis/models/Instructions.h"
#include "analysis/source/UserCode.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace cuda_warp {

namespace {

enum class Form : uint8_t {
  /// Does what a PTX instruction or special register does.
  Instruction,
  Register,
  /// Return their first argument, and zero.
  Identity,
  Zero,
  /// Its result depends on its arguments alone, and it writes nothing.
  Function,
  /// The same, but it may write through its arguments.
  Computation,
  /// The same, but each thread may get a result of its own.
  Service,
  Atomic,
  /// Reads what its argument points to.
  Load,
  Copy,
  Fill,
  /// Its argument is true.
  Assumption,
};

struct Row {
  /// The start of the function's name. The first row that fits applies.
  llvm::StringLiteral Prefix;
  Form Kind;
  llvm::StringLiteral Ptx = "";
  /// For each source operand of the instruction: a digit, which picks an
  /// argument, or 'z' for zero. Empty when they are the arguments in order.
  llvm::StringLiteral Operands = "";
};

class Intrinsic : public CallModel {
public:
  explicit Intrinsic(Form Kind, StringRef Ptx = "", StringRef Operands = "",
                     const Operation *Row = nullptr)
      : Kind(Kind), Ptx(Ptx), Operands(Operands),
        Op(Row ? Row : findInstruction(Mnemonic(Ptx))) {
    if (Kind == Form::Instruction)
      Does = footprintOf(Mnemonic(Ptx), Op);
    else if (Kind == Form::Register)
      Does.Effects = effectsOfRegister(Ptx);
    else if (Kind == Form::Atomic || Kind == Form::Service)
      Does.Effects = Writes | Varies;
    else if (Kind == Form::Copy || Kind == Form::Fill ||
             Kind == Form::Computation)
      Does.Effects = Writes;
    else if (Kind == Form::Assumption)
      Does.Effects = Asserts;
    // A failed assertion gives no thread a result.
    if (Does.Effects & Asserts)
      Does.Effects = Asserts;
  }

  Value evaluate(Machine &M, const Call &C,
                 CallEvaluator &Evaluator) const override {
    ArrayRef<Value> Arguments = C.Arguments;
    auto ResultType = [&] {
      return Layout(M.U.Context).integerType(cast<Expr>(C.At)->getType());
    };
    auto AsResult = [&](const Value &Bits) {
      std::optional<IntType> Type = ResultType();
      return Type ? M.V.convert(Bits, *Type, *Type) : Bits;
    };
    if (Kind == Form::Register)
      if (std::optional<Value> Read = readRegister(M, Ptx))
        return AsResult(*Read);
    if (Kind == Form::Register)
      return M.T.opaque(M.T.eachThread(), Imprecision::OpaqueCode);
    if (Kind == Form::Instruction)
      return AsResult(run(M, C, Evaluator));
    if (Kind == Form::Zero)
      return M.V.constant(0);
    if (Kind == Form::Identity && !Arguments.empty())
      return Arguments[0];
    if (std::optional<IntType> Type = Kind == Form::Load && !Arguments.empty()
                                          ? ResultType()
                                          : std::nullopt)
      return AsResult(
          M.loadInteger({Arguments[0], Type->Width}, /*IsConst=*/true));
    if (Kind == Form::Assumption && !Arguments.empty())
      M.assumeNone(M.Conds.without(M.Active, M.T.isNonZero(Arguments[0].T)));
    if ((Kind == Form::Copy || Kind == Form::Fill) && setBytes(M, C, Evaluator))
      return Arguments[0];
    if (M.Setting.WantsNumbers && Kind == Form::Function)
      if (std::optional<Value> Rounded = roundFloat(M, C))
        return *Rounded;
    if (M.Setting.WantsNumbers && Kind == Form::Service && M.Host)
      return callService(M, C, Evaluator);
    if (Kind != Form::Atomic)
      return Evaluator.summarize(C, Imprecision::RunTimeValue);
    if (uint64_t Bits = Layout(M.U.Context).bitsOf(cast<Expr>(C.At)->getType());
        Bits && M.Setting.Concrete &&
        C.Callee.Decl->getName().contains("atom")) {
      std::string Name = (!C.Callee.Decl->getName().contains("_add") ? "atom.u"
                          : ResultType() ? "atom.add.u"
                                         : "atom.add.f") +
                         std::to_string(Bits);
      return AsResult(
          execute(M, {Mnemonic(Name), nullptr, Arguments, C.At})[0]);
    }
    M.mark(Progress::Poll);
    for (const Value &Argument : Arguments)
      M.noteUse(Argument, C.At);
    return Evaluator.summarize(C, Imprecision::Memory);
  }

private:
  Value run(Machine &M, const Call &C, CallEvaluator &Evaluator) const {
    SmallVector<Value> Sources(Operands.empty() ? C.Arguments
                                                : ArrayRef<Value>());
    for (char Pick : Operands)
      Sources.push_back(unsigned(Pick - '0') < C.Arguments.size()
                            ? C.Arguments[Pick - '0']
                            : M.V.constant(0));
    if (Ptx == "wmma" && M.Setting.Watcher)
      return watchFragment(M, C, Evaluator);
    Value Result = execute(M, {Mnemonic(Ptx), Op, Sources, C.At})[0];
    // These two also hand results back through pointers.
    if (Ptx == "wmma" || Ptx == "match.all.sync")
      Evaluator.summarize(C, Imprecision::Memory);
    return Result;
  }

  /// Fails unless the size is known, and a fill is with zero.
  bool setBytes(Machine &M, const Call &C, CallEvaluator &Evaluator) const {
    std::optional<int64_t> Bytes =
        C.Arguments.size() == 3 ? constantOf(C.Arguments[2].T) : std::nullopt;
    if (Bytes < 0 || Bytes > INT32_MAX ||
        (Kind == Form::Fill && constantOf(C.Arguments[1].T) != 0))
      return false;
    Place To{C.Arguments[0], uint64_t(*Bytes) * 8};
    if (Kind == Form::Copy)
      Evaluator.copyObject(To, C.Arguments[1], cast<Expr>(C.At));
    else
      M.Mem.store(To, C.Arguments[1]);
    return true;
  }

  Form Kind;
  std::string Ptx;
  StringRef Operands;
  const Operation *Op;
};

constexpr Row Rows[] = {
    {"__nvvm_shfl_sync_idx", Form::Instruction, "shfl.sync.idx", "1230"},
    {"__nvvm_shfl_sync_up", Form::Instruction, "shfl.sync.up", "1230"},
    {"__nvvm_shfl_sync_down", Form::Instruction, "shfl.sync.down", "1230"},
    {"__nvvm_shfl_sync_bfly", Form::Instruction, "shfl.sync.bfly", "1230"},
    {"__nvvm_vote_all_sync", Form::Instruction, "vote.sync.all", "10"},
    {"__nvvm_vote_any_sync", Form::Instruction, "vote.sync.any", "10"},
    {"__nvvm_vote_uni_sync", Form::Instruction, "vote.sync.uni", "10"},
    {"__nvvm_vote_ballot_sync", Form::Instruction, "vote.sync.ballot", "10"},
    {"__nvvm_match_any_sync", Form::Instruction, "match.any.sync", "10"},
    {"__nvvm_match_all_sync", Form::Instruction, "match.all.sync", "10"},
    {"__nvvm_redux_sync_add", Form::Instruction, "redux.sync.add.s32"},
    {"__nvvm_redux_sync_min", Form::Instruction, "redux.sync.min.s32"},
    {"__nvvm_redux_sync_max", Form::Instruction, "redux.sync.max.s32"},
    {"__nvvm_redux_sync_umin", Form::Instruction, "redux.sync.min.u32"},
    {"__nvvm_redux_sync_umax", Form::Instruction, "redux.sync.max.u32"},
    {"__nvvm_redux_sync_and", Form::Instruction, "redux.sync.and.b32"},
    {"__nvvm_redux_sync_or", Form::Instruction, "redux.sync.or.b32"},
    {"__nvvm_redux_sync_xor", Form::Instruction, "redux.sync.xor.b32"},
    {"__nvvm_redux_sync_f", Form::Instruction, "redux.sync.f32"},
    {"__nvvm_activemask", Form::Instruction, "activemask"},
    {"__nvvm_bar_warp_sync", Form::Instruction, "bar.warp.sync"},
    {"__nvvm_bar0_", Form::Instruction, "bar.red", "z0"},
    {"__nvvm_bar_sync", Form::Instruction, "bar.sync"},
    {"__nvvm_barrier_sync", Form::Instruction, "barrier.sync"},
    {"__nvvm_mbarrier_init", Form::Instruction, "mbarrier.init"},
    {"__nvvm_mbarrier_inval", Form::Instruction, "mbarrier.inval"},
    {"__nvvm_mbarrier_arrive_drop", Form::Instruction, "mbarrier.arrive_drop"},
    {"__nvvm_mbarrier_arrive", Form::Instruction, "mbarrier.arrive"},
    {"__nvvm_mbarrier_test_wait", Form::Instruction, "mbarrier.test_wait"},
    {"__nvvm_cp_async_mbarrier_arrive_noinc", Form::Instruction,
     "cp.async.mbarrier.arrive.noinc"},
    {"__nvvm_cp_async_mbarrier", Form::Instruction, "cp.async.mbarrier.arrive"},
    {"__nvvm_barrier_cluster_arrive", Form::Instruction,
     "barrier.cluster.arrive"},
    {"__nvvm_barrier_cluster_wait", Form::Instruction, "barrier.cluster.wait"},
    {"__nvvm_isspacep_shared", Form::Instruction, "isspacep.shared"},
    {"__nvvm_isspacep_global", Form::Instruction, "isspacep.global"},
    {"__nvvm_mapa", Form::Instruction, "mapa"},
    {"__nvvm_exit", Form::Instruction, "exit"},
    {"__hmma_", Form::Instruction, "wmma"},
    {"__imma_", Form::Instruction, "wmma"},
    {"__bmma_", Form::Instruction, "wmma"},
    {"__dmma_", Form::Instruction, "wmma"},
    {"__mma_", Form::Instruction, "wmma"},
    {"__nv_popcll", Form::Instruction, "popc.b64"},
    {"__nv_popc", Form::Instruction, "popc.b32"},
    {"__nv_clzll", Form::Instruction, "clz.b64"},
    {"__nv_clz", Form::Instruction, "clz.b32"},
    {"__nv_ffsll", Form::Instruction, "ffs.b64"},
    {"__nv_ffs", Form::Instruction, "ffs.b32"},
    {"__builtin_popcountl", Form::Instruction, "popc.b64"},
    {"__builtin_popcount", Form::Instruction, "popc.b32"},
    {"__nv_min", Form::Instruction, "min.s32"},
    {"__nv_max", Form::Instruction, "max.s32"},
    {"__nv_umin", Form::Instruction, "min.u32"},
    {"__nv_umax", Form::Instruction, "max.u32"},
    {"__nv_llmin", Form::Instruction, "min.s64"},
    {"__nv_llmax", Form::Instruction, "max.s64"},
    {"__nv_ullmin", Form::Instruction, "min.u64"},
    {"__nv_ullmax", Form::Instruction, "max.u64"},
    {"__nv_abs", Form::Instruction, "abs.s32"},
    {"__nv_mul24", Form::Instruction, "mul24.lo.s32"},
    {"__nv_umul24", Form::Instruction, "mul24.lo.u32"},
    {"__nv_umulhi", Form::Instruction, "mul.hi.u32"},
    {"__nv_cvta_", Form::Identity},
    {"__nvvm_get_smem_pointer", Form::Identity},
    {"__builtin_is_constant_evaluated", Form::Zero},
    {"__builtin_expect", Form::Identity},
    {"__builtin_assume_aligned", Form::Identity},
    {"__nvvm_ldg_", Form::Load},
    {"__builtin_launder", Form::Identity},
    {"__builtin_addressof", Form::Identity},
    {"__builtin_memcpy", Form::Copy},
    {"__builtin_memmove", Form::Copy},
    {"__builtin_memset", Form::Fill},
    {"__nvvm_atom_", Form::Atomic},
    {"__nv_atomic_", Form::Atomic},
    {"__assertfail", Form::Instruction, "trap"},
    {"__assert_fail", Form::Instruction, "trap"},
    {"__builtin_trap", Form::Instruction, "trap"},
    {"__builtin_unreachable", Form::Instruction, "trap"},
    {"__builtin_assume", Form::Assumption},
    {"__nvvm_vote_", Form::Atomic},
    {"__nvvm_shfl_", Form::Atomic},
};

constexpr Row LibraryRows[] = {
    {"memcpy", Form::Copy},      {"memmove", Form::Copy},
    {"memset", Form::Fill},      {"printf", Form::Function},
    {"vprintf", Form::Function},
};

} // namespace

std::unique_ptr<CallModel> modelOfComputation() {
  return std::make_unique<Intrinsic>(Form::Service);
}

static std::unique_ptr<CallModel> findByName(const FunctionDecl *Callee,
                                             StringRef Name) {
  if (Name == "__syncthreads")
    return std::make_unique<Intrinsic>(Form::Instruction, "bar.sync", "z",
                                       &operationOf(Synthetic::SyncThreads));
  if (Name.consume_front("__nvvm_read_ptx_sreg_")) {
    std::string Register = Name.str();
    if (Name.drop_back().ends_with("_"))
      Register[Name.size() - 2] = '.';
    return std::make_unique<Intrinsic>(Form::Register, Register);
  }
  if (Name.starts_with("__")) {
    for (const Row &R : Rows)
      if (Name.starts_with(R.Prefix))
        return std::make_unique<Intrinsic>(R.Kind, R.Ptx, R.Operands);
  } else if (Callee->isExternC()) {
    for (const Row &R : LibraryRows)
      if (Name == R.Prefix)
        return std::make_unique<Intrinsic>(R.Kind);
  }
  return nullptr;
}

static bool mayWriteThrough(const ParmVarDecl *Parameter) {
  QualType Target = Parameter->getType()->getPointeeType();
  return !Target.isNull() && !Target.isConstQualified();
}

/// The runtime, the driver and the device's C library touch no barrier of the
/// kernel's. Their headers give some calls a device body that only fails.
static bool isToolkitService(const FunctionDecl *Function, StringRef Name) {
  bool IsApi =
      Name.starts_with("cuda") ||
      (Name.size() > 2 && Name.starts_with("cu") && llvm::isUpper(Name[2]));
  bool IsForDeviceOnly =
      Function->hasAttr<CUDADeviceAttr>() && !Function->hasAttr<CUDAHostAttr>();
  if (Function->hasBody() ? !IsApi || !IsForDeviceOnly ||
                                Function->getReturnType()->isVoidType()
                          : !IsApi && !(IsForDeviceOnly &&
                                        (Name.starts_with("__") ||
                                         Name == "malloc" || Name == "free")))
    return false;
  // libcu++ calls an undefined function where an instruction does not exist.
  return isInSystemHeader(Function) && !Name.starts_with("__cuda_ptx_") &&
         !Function->isTemplateInstantiation();
}

std::unique_ptr<CallModel> modelOfIntrinsic(const FunctionDecl *Callee) {
  namespace ids = clang::Builtin;
  if (!Callee->getIdentifier() || isa<CXXMethodDecl>(Callee))
    return nullptr;
  unsigned Id = Callee->getBuiltinID();
  if (llvm::is_contained<unsigned>({ids::BImove, ids::BImove_if_noexcept,
                                    ids::BIforward, ids::BIforward_like,
                                    ids::BIas_const, ids::BIaddressof,
                                    ids::BI__addressof},
                                   Id))
    return std::make_unique<Intrinsic>(Form::Identity);
  StringRef Name = Callee->getName();
  if (std::unique_ptr<CallModel> Found = findByName(Callee, Name))
    return Found;
  // The rest of libdevice and of the compiler's builtins is arithmetic.
  if (!Callee->hasBody() && (Id || Name.starts_with("__nv_")))
    return std::make_unique<Intrinsic>(
        llvm::any_of(Callee->parameters(), mayWriteThrough) ||
                Callee->isVariadic()
            ? Form::Computation
            : Form::Function);
  return isToolkitService(Callee, Name) ? modelOfComputation() : nullptr;
}

} // namespace cuda_warp
