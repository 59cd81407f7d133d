// An opcode with its qualifiers, such as "vote.sync.ballot.b32". Ptxas takes
// most qualifiers in any order, so nothing here goes by position.

#ifndef CUDA_WARP_ANALYSIS_ISA_MNEMONIC_H
#define CUDA_WARP_ANALYSIS_ISA_MNEMONIC_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include <initializer_list>

namespace cuda_warp {

class Mnemonic {
public:
  /// \p Text must outlive the mnemonic.
  explicit Mnemonic(llvm::StringRef Text);

  llvm::StringRef text() const { return Text; }
  llvm::StringRef opcode() const { return Words[0]; }
  /// "shared" is also found in "shared::cta".
  bool has(llvm::StringRef Qualifier) const;
  /// What follows the "::" of \p Qualifier, as the "2" of "cta_group::2".
  llvm::StringRef detailOf(llvm::StringRef Qualifier) const;
  /// The first of \p Qualifiers that it has, or nothing.
  llvm::StringRef
  oneOf(std::initializer_list<llvm::StringRef> Qualifiers) const;
  /// \p Spelling is a dotted stem, then any qualifiers after spaces, as in
  /// "vote sync". Gives the number of its words if they are all here, or zero.
  unsigned match(llvm::StringRef Spelling) const;
  /// The qualifiers that name types, such as "u32" and "pred", in order.
  llvm::SmallVector<llvm::StringRef, 2> types() const;

  /// Whether threads that give it equal operands get equal results.
  bool isFunctionOfOperands() const;
  /// Whether it may write to a thread's own stack, through an address.
  bool mayWriteLocals() const;

private:
  llvm::StringRef Text;
  llvm::SmallVector<llvm::StringRef, 8> Words;
};

/// Whether \p Name is a special register that threads of a block differ in.
bool registerVaries(llvm::StringRef Name);
/// Whether \p Name is a special register that is the same in a whole block, and
/// that only a run can tell.
bool isUniformRegister(llvm::StringRef Name);

} // namespace cuda_warp

#endif
