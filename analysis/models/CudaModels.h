// All the models, behind the interface that the evaluator knows.

#ifndef CUDA_WARP_ANALYSIS_MODELS_CUDAMODELS_H
#define CUDA_WARP_ANALYSIS_MODELS_CUDAMODELS_H

#include "analysis/models/AsmCode.h"
#include "analysis/report/Options.h"
#include <unordered_map>

namespace cuda_warp {

class CudaModels : public Models {
public:
  CudaModels(clang::ASTContext &Context, const AnalysisOptions &Options)
      : Context(Context), Options(Options) {}

  std::unique_ptr<CallModel>
  modelOf(const clang::FunctionDecl *Function) override;
  bool callThroughPointer(Machine &M, const clang::CallExpr *At,
                          llvm::ArrayRef<Value> Arguments) override;
  Footprint footprintOf(const clang::GCCAsmStmt *Asm) override {
    return codeOf(Asm).Does;
  }
  void execute(Machine &M, const clang::GCCAsmStmt *Asm,
               llvm::MutableArrayRef<Value> Operands) override;
  void executeInserted(Machine &M) override;

private:
  const AsmCode &codeOf(const clang::GCCAsmStmt *Asm) {
    return Parsed.try_emplace(Asm, Asm, Context).first->second;
  }

  clang::ASTContext &Context;
  const AnalysisOptions &Options;
  std::unordered_map<const clang::GCCAsmStmt *, AsmCode> Parsed;
};

} // namespace cuda_warp

#endif
