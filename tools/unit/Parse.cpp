#include "tools/unit/Parse.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cuda_warp {

FileSystemRef diskFrom(StringRef Directory) {
  FileSystemRef Disk(llvm::vfs::createPhysicalFileSystem().release());
  // A build folder may be gone, and then only absolute paths are of use.
  std::ignore = Disk->setCurrentWorkingDirectory(Directory);
  return Disk;
}

/// Nvcc's host compiler brings headers such as omp.h, which clang may lack.
static void addGccHeaders(HeaderSearchOptions &Search) {
  for (const HeaderSearchOptions::Entry &Folder : Search.UserEntries)
    if (auto [Gcc, Rest] = StringRef(Folder.Path).split("/../");
        Gcc.contains("/lib/gcc/") && Rest.contains("/c++/"))
      return Search.AddPath((Gcc + "/include").str(), frontend::After,
                            /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
}

llvm::Expected<std::unique_ptr<CompilerInvocation>>
makeInvocation(const Unit &Source, Architecture Target, FileSystemRef Files) {
  std::vector<std::string> Command = Source.clangCommand(Target);
  auto Words = llvm::map_to_vector(
      Command, [](const std::string &Word) { return Word.c_str(); });
  TextDiagnosticBuffer Complaints;
  DiagnosticOptions Defaults;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *Files, Defaults, &Complaints, /*ShouldOwnClient=*/false);
  Options.VFS = std::move(Files);
  std::unique_ptr<CompilerInvocation> Invocation =
      createInvocation(Words, std::move(Options));
  if (Complaints.err_begin() != Complaints.err_end())
    return llvm::createStringError(Complaints.err_begin()->second);
  if (!Invocation)
    return llvm::createStringError("clang does not accept the command");
  Invocation->getFrontendOpts().DisableFree = false;
  Invocation->getDiagnosticOpts().ShowCarets = false;
  // An error deep in a library is traced back to its kernel through the notes.
  Invocation->getDiagnosticOpts().TemplateBacktraceLimit = 0;
  // Correcting a name would put code in the AST that nobody wrote.
  Invocation->getLangOpts().SpellChecking = false;
  addGccHeaders(Invocation->getHeaderSearchOpts());
  return {std::move(Invocation)};
}

bool runAction(FrontendAction &Action, const CompilerInvocation &Invocation,
               FileSystemRef Files, DiagnosticConsumer &Diagnostics) {
  CompilerInstance Compiler(std::make_shared<CompilerInvocation>(Invocation));
  Compiler.setVirtualFileSystem(std::move(Files));
  Compiler.createDiagnostics(&Diagnostics, /*ShouldOwnClient=*/false);
  if (!Compiler.createTarget() ||
      !Action.BeginSourceFile(Compiler, Compiler.getFrontendOpts().Inputs[0]))
    return false;
  bool Failed = errorToBool(Action.Execute());
  Action.EndSourceFile();
  return !Failed;
}

} // namespace cuda_warp
