#include "tools/unit/Parse.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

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

/// A portable installation has clang's headers below its own prefix. Clang
/// looks for GCC there first, which finds that of a conda environment.
[[maybe_unused]] static void useOwnPrefix(std::vector<std::string> &Command) {
  std::string Program = llvm::sys::fs::getMainExecutable("", nullptr);
  StringRef Programs = llvm::sys::path::parent_path(Program);
  Command[0] = (Programs + "/clang++").str();
  Command.insert(Command.begin() + 1,
                 ("-resource-dir=" + llvm::sys::path::parent_path(Programs) +
                  "/lib/cuda-warp-lint")
                     .str());
}

llvm::Expected<std::unique_ptr<CompilerInvocation>>
makeInvocation(const Unit &Source, Architecture Target, FileSystemRef Files) {
  std::vector<std::string> Command = Source.clangCommand(Target);
  if constexpr (CUDA_WARP_PORTABLE)
    useOwnPrefix(Command);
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
