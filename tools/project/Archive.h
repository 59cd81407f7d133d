// Plain data as bytes, for the pipe from a worker and for the cache. Only the
// same build of the tool reads them, so the format has no version.

#ifndef CUDA_WARP_TOOLS_PROJECT_ARCHIVE_H
#define CUDA_WARP_TOOLS_PROJECT_ARCHIVE_H

#include "tools/unit/Result.h"

namespace cuda_warp {

// Each of these lists a type's members, for both directions.
inline auto membersOf(Span &S) {
  return std::tie(S.File, S.Offset, S.Length, S.Line, S.Column, S.EndLine,
                  S.EndColumn);
}
inline auto membersOf(TextEdit &E) { return std::tie(E.Replaced, E.Text); }
inline auto membersOf(Remark &R) {
  return std::tie(R.At, R.Text, R.Ranges, R.Fix);
}
inline auto membersOf(FlowStep &S) { return std::tie(S.At, S.Role, S.Action); }
inline auto membersOf(Warning &W) {
  return std::tie(W.Check, W.IsError, W.Main, W.Notes, W.Picture,
                  W.UnlessDefined, W.IsAboutArchitecture, W.IsAboutIdleKernel,
                  W.Causes, W.Flow);
}
inline auto membersOf(SiteResult &S) {
  return std::tie(S.At, S.Kernel, S.Operation, S.Shape, S.PathHash, S.Status,
                  S.Reason, S.Threads, S.ThreadsAreExact, S.Objects);
}
inline auto membersOf(OrderVerdict &O) {
  return std::tie(O.At, O.Kernel, O.MangledName, O.Shape, O.ClusterSize,
                  O.HasMbarriers, O.Status, O.Details, O.IsAboutRaces);
}
inline auto membersOf(KernelResult &K) {
  return std::tie(K.At, K.Name, K.MangledName, K.IsExternallyVisible,
                  K.Arguments, K.Status, K.Details);
}
inline auto membersOf(LaunchShape &S) { return std::tie(S.X, S.Y, S.Z); }
inline auto membersOf(LaunchResult &L) {
  return std::tie(L.At, L.Name, L.MangledName, L.Shape, L.KernelIsDefinedHere);
}
inline auto membersOf(ExternalLaunch &L) {
  return std::tie(L.MangledName, L.Shape, L.File, L.Line, L.Column);
}
inline auto membersOf(IgnoredError &E) { return std::tie(E.At, E.Text); }
inline auto membersOf(LintResult &R) {
  return std::tie(R.Warnings, R.Sites, R.Orders, R.Kernels, R.Launches,
                  R.IgnoredErrors, R.CanIncludeHelpers, R.CostlyKernels);
}

/// Walks a value; \p Stream moves its bytes in or out.
template <typename Stream, typename T> void transfer(Stream &Bytes, T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    Bytes.move(&Value, sizeof Value);
  } else if constexpr (requires { Value.resize(0); }) {
    size_t Size = Value.size();
    transfer(Bytes, Size);
    Value.resize(Bytes.bound(Size));
    if constexpr (std::is_same_v<T, std::string>)
      Bytes.move(Value.data(), Value.size());
    else
      for (auto &Element : Value)
        transfer(Bytes, Element);
  } else if constexpr (requires { typename T::key_type; }) {
    std::vector<typename T::key_type> Elements(Value.begin(), Value.end());
    transfer(Bytes, Elements);
    Value.insert(Elements.begin(), Elements.end());
  } else {
    std::apply([&](auto &...Members) { (transfer(Bytes, Members), ...); },
               membersOf(Value));
  }
}

template <typename T> std::string encode(T Value) {
  struct {
    std::string Out;
    void move(const void *From, size_t Size) {
      Out.append(static_cast<const char *>(From), Size);
    }
    size_t bound(size_t Size) const { return Size; }
  } Writer;
  transfer(Writer, Value);
  return std::move(Writer.Out);
}

/// Nothing if the bytes are too few or too many.
template <typename T> std::optional<T> decode(llvm::StringRef Bytes) {
  struct {
    llvm::StringRef In;
    bool Failed = false;
    void move(void *To, size_t Size) {
      Size = bound(Size);
      std::copy_n(In.begin(), Size, static_cast<char *>(To));
      In = In.drop_front(Size);
    }
    size_t bound(size_t Size) {
      Failed |= Size > In.size();
      return Failed ? 0 : Size;
    }
  } Reader{Bytes};
  T Value{};
  transfer(Reader, Value);
  if (Reader.Failed || !Reader.In.empty())
    return std::nullopt;
  return Value;
}

} // namespace cuda_warp

#endif
