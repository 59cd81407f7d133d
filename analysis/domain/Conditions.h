// Sets of threads that depend on run-time unknowns.
//
// A Cond is a node of a reduced decision diagram. Inner nodes ask about an
// unknown, and leaves are thread sets. A thread is in the set if the leaf that
// its own answers lead to contains it. The diagram is canonical, so the two
// arms of any branch join to exactly the set that entered it.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_CONDITIONS_H
#define CUDA_WARP_ANALYSIS_DOMAIN_CONDITIONS_H

#include "analysis/domain/Definition.h"
#include "analysis/domain/Imprecision.h"
#include "analysis/domain/ThreadSet.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <unordered_map>
#include <vector>

namespace cuda_warp {

using Cond = uint32_t;
constexpr Cond Never = 0, Always = 1;

/// A yes-or-no question that only a run can answer.
struct Question {
  enum Family : uint8_t {
    /// One answer for the whole block.
    Uniform,
    /// One answer for each class of threads.
    PerClass,
    /// Yes for at most one class, as for `threadIdx.y == row`.
    OneClass,
    /// Yes for one lane of each member mask.
    Election,
  } Kind = Uniform;
  /// Threads with equal values here give equal answers.
  const Term *Classes = nullptr;
  const Term *MemberMask = nullptr;
  Imprecision Why = Imprecision::RunTimeValue;
  /// The answer is yes where this is not zero.
  Definition Meaning;
};

class Conditions {
public:
  explicit Conditions(unsigned Threads);

  Cond of(const ThreadSet &Set);
  Cond ask(const Question &New);

  /// For each thread, \p Then if it is in \p If, and otherwise \p Else.
  Cond select(Cond If, Cond Then, Cond Else);
  Cond both(Cond A, Cond B) { return select(A, B, Never); }
  Cond either(Cond A, Cond B) { return select(A, Always, B); }
  Cond negate(Cond A) { return select(A, Never, Always); }
  Cond without(Cond A, Cond B) { return select(B, Never, A); }
  /// A simpler condition that agrees with \p A for the threads of \p Care.
  Cond simplify(Cond A, Cond Care);
  /// \p A with \p Answer holding the threads that say yes to question \p Asked.
  Cond assume(Cond A, unsigned Asked, Cond Answer);

  bool isKnown(Cond A) const { return Nodes[A].Asked == 0; }
  /// The threads that are in \p A for some answers, and for all answers.
  const ThreadSet &possible(Cond A) const {
    return Sets[Nodes[Nodes[A].Possible].No];
  }
  ThreadSet certain(Cond A) { return everyone() - possible(negate(A)); }
  const ThreadSet &everyone() const { return possible(Always); }

  /// A measure of complexity: the paths through \p A, less those through a
  /// plain chain of tests of its height. It saturates.
  unsigned detoursOf(Cond A) const {
    return Nodes[A].Paths - Nodes[A].Height - 1;
  }

  struct Parts {
    llvm::SmallVector<unsigned> Questions;
    llvm::SmallVector<Cond> Leaves;
  };
  Parts partsOf(llvm::ArrayRef<Cond> Roots) const;
  const Question &question(unsigned Asked) const { return Questions[Asked]; }
  /// Questions are numbered from one.
  unsigned lastQuestion() const { return Questions.size() - 1; }

  /// The newest question that a condition asks, and what each answer leaves.
  struct Fork {
    unsigned Asked;
    Cond No, Yes;
  };
  Fork forkOf(Cond A) const {
    return {Nodes[A].Asked, Nodes[A].No, Nodes[A].Yes};
  }
  /// \p A for the threads that give \p Answer to its newest question, if that
  /// is \p Asked.
  Cond branch(Cond A, unsigned Asked, bool Answer) const {
    const Node &N = Nodes[A];
    return N.Asked != Asked ? A : Answer ? N.Yes : N.No;
  }

  /// Once true, every later result is meaningless.
  bool isExhausted() const { return Exhausted; }

private:
  struct Node {
    /// Later questions stand nearer the root. Zero marks a leaf, whose No is
    /// an index into Sets.
    unsigned Asked;
    Cond No, Yes, Possible;
    uint16_t Height, Paths;
  };
  struct SetHash {
    size_t operator()(const ThreadSet &Set) const { return Set.hash(); }
  };
  using Triple = std::tuple<unsigned, unsigned, unsigned>;

  Cond node(unsigned Asked, Cond No, Cond Yes);

  std::vector<Node> Nodes;
  std::deque<ThreadSet> Sets;
  std::vector<Question> Questions{Question()};
  std::unordered_map<ThreadSet, Cond, SetHash> Leaves;
  llvm::DenseMap<Triple, Cond> Inner, Selected, Assumed;
  llvm::DenseMap<std::pair<Cond, Cond>, Cond> Simplified;
  bool Exhausted = false;
};

} // namespace cuda_warp

#endif
