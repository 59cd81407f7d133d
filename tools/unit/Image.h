// The first lines of a unit, precompiled. A parse can start from there.

#ifndef CUDA_WARP_TOOLS_UNIT_IMAGE_H
#define CUDA_WARP_TOOLS_UNIT_IMAGE_H

#include "tools/unit/Lessons.h"
#include "tools/unit/Parse.h"

namespace cuda_warp {

/// The text that an image is built from.
struct Head {
  /// The name that the text goes by.
  std::string File;
  std::string Text;
  /// How much of the main file it stands for, which the parse skips.
  unsigned OwnSize = 0;
  bool EndsAtStartOfLine = true;
  /// An earlier state of the rest of the file. It is parsed after Text, out of
  /// the unit's sight, and leaves the library's templates instantiated.
  std::string Draft;
};

/// What a parse learns and a precompiled header forgets. Locations are raw.
struct ImageNotes {
  struct Error {
    unsigned Loc = 0;
    std::string Message;
    std::vector<unsigned> InstantiatedAt;
  };
  std::vector<Error> Errors;
  /// The start and the end of each range that a conditional left out.
  std::vector<unsigned> Skipped;
  /// The top-level declarations that the analysis starts from.
  std::vector<uint64_t> Declarations;
  Lessons Applied;
};

struct Image {
  Head Source;
  ImageNotes Notes;
  /// Clang's precompiled header, and LibraryBodies::save().
  llvm::StringRef Ast, Bodies;
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> Storage;

  /// Makes \p Invocation load it. Returns the file system to parse with.
  FileSystemRef attach(clang::CompilerInvocation &Invocation,
                       FileSystemRef Files) const;
  /// Repeats the errors and the skipped text once \p Compiler's parse starts.
  void replayIn(clang::CompilerInstance &Compiler) const;
  /// Leaves libraries out of the traversal scope, so that they are not loaded.
  void narrowScope(clang::CompilerInstance &Compiler,
                   llvm::ArrayRef<clang::FunctionDecl *> Kept) const;
};

/// Whether this parse has added to a namespace, a template or a set of
/// overloads of its image. What a draft has instantiated could then be out of
/// date.
bool extendsImage(clang::ASTContext &Context);

/// Brings back the library code around \p Loc: the analysis asks which function
/// holds an error.
void widenScope(clang::ASTContext &Context, clang::SourceLocation Loc);

/// What to add to a location in the loaded image's notes.
clang::SourceLocation::IntTy shiftOfImage(clang::CompilerInstance &Compiler);

struct ImageSettings {
  Lessons Known;
  /// Each is called once for every parse.
  std::function<void(clang::CompilerInstance &)> BeforeParse, AfterParse;
};

/// Nothing after an error that changes how the rest of the unit is parsed, or
/// if a draft does not stand alone.
std::optional<Image> precompile(const clang::CompilerInvocation &Invocation,
                                const FileSystemRef &Files, Head Source,
                                ImageSettings Settings);

} // namespace cuda_warp

#endif
