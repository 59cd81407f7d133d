#include "tools/lsp/Preamble.h"
#include "tools/lsp/Paths.h"

using namespace clang;

namespace cuda_warp::lsp {

void Preamble::noticeEdits(llvm::vfs::FileSystem &Files, const Job &Asked) {
  if (llvm::none_of(Asked.Open, [&](const std::string &Path) {
        return Edited.contains(Path);
      })) {
    Edited.clear();
    Cuts.clear();
    MayHoist = true;
  }
  if (!Built)
    return;
  for (const auto &[Path, Header] : Own.Headers) {
    auto Status = Files.status(Path);
    if (Status && Status->getLastModificationTime() == Header.Modified)
      continue;
    Built.reset();
    if (llvm::is_contained(Asked.Open, Path)) {
      Edited.insert(Path);
      llvm::append_range(Cuts, Header.Route);
    }
  }
}

/// Whether the parse would read a hoisted header twice, or whether one includes
/// a file that it was hoisted from.
bool Preamble::hoistedTooMuch() const {
  return Built && Built->Source.Text.size() > Built->Source.OwnSize &&
         (Own.LastUnguarded > Built->Source.OwnSize ||
          llvm::any_of(Cuts, [&](const Inclusion &Cut) {
            return Own.Headers.contains(canonicalPath(Cut.File));
          }));
}

void Preamble::updateDraft(const CompilerInvocation &Invocation,
                           const FileSystemRef &Files, const Lessons &Known) {
  // A header that is being edited would be in the image.
  std::optional<Head> Top =
      Cuts.empty()
          ? draftedHeadOf(Invocation.getFrontendOpts().Inputs[0].getFile(),
                          *Files)
          : std::nullopt;
  if (Drafted && (!Top || Top->Text != Drafted->Source.Text ||
                  !InputChecker(Files).areUnchanged(Drafted->Inputs))) {
    Drafted.reset();
    Advisor.noteChangedHeader();
  }
  if (!Top || !Advisor.takesDraft(*Top))
    return;
  Drafted.reset();
  Drafted = Precompiled::build(Invocation, Files, std::move(*Top), Known);
}

void Preamble::update(const CompilerInvocation &Invocation,
                      const FileSystemRef &Files, const Job &Asked) {
  StringRef File = Invocation.getFrontendOpts().Inputs[0].getFile();
  auto Main = Files->getBufferForFile(File);
  if (!Main)
    return Built.reset();
  noticeEdits(*Files, Asked);

  // A lesson is about the text that the last preamble was built from.
  bool IsCurrent = Built && InputChecker(Files).areUnchanged(Built->Inputs);
  Lessons Known;
  if (IsCurrent) {
    Known = Built->Notes.Applied;
    Known.add(Asked.Learned);
  }
  if (!IsCurrent || !Built->reflects(Known))
    Built.reset();
  for (;; MayHoist = false) {
    Head Top = chooseHead(File, (*Main)->getBuffer(), Cuts, MayHoist,
                          Invocation.getLangOpts(), *Files);
    if (Built && Built->Source.Text == Top.Text) {
      Built->Source = std::move(Top);
    } else {
      Built.reset();
      Built = Precompiled::build(
          Invocation, Files, std::move(Top), Known,
          [&](CompilerInstance &Compiler) { Own = userHeadersOf(Compiler); });
    }
    if (!hoistedTooMuch())
      break;
  }
  if (Built)
    updateDraft(Invocation, Files, Built->Notes.Applied);
  else
    Drafted.reset();
}

std::vector<std::string> Preamble::headers() const {
  std::vector<std::string> Paths;
  if (Built)
    llvm::append_range(Paths, llvm::make_first_range(Own.Headers));
  return Paths;
}

llvm::Expected<LintResult> Preamble::lint(const CompilerInvocation &Invocation,
                                          const FileSystemRef &Files,
                                          PassSettings Settings,
                                          Lessons &Learned) const {
  Settings.FindImage = [&](const Lessons &Known) -> const Image * {
    if (Drafted && !Known.AvoidsDraft && Drafted->reflects(Known))
      return &*Drafted;
    return Built && Built->reflects(Known) ? &*Built : nullptr;
  };
  CompilerInvocation Quick(Invocation);
  Quick.getFrontendOpts().DisableFree = true;
  llvm::Expected<LintResult> Result = lintPass(Quick, Files, Settings);
  if (Built)
    Learned.add(Built->concerning(Settings.Known));
  return Result;
}

} // namespace cuda_warp::lsp
