// Lists the ways in which the unknowns of a thread set can fall.

#ifndef CUDA_WARP_ANALYSIS_DOMAIN_OUTCOMES_H
#define CUDA_WARP_ANALYSIS_DOMAIN_OUTCOMES_H

#include "analysis/domain/Terms.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace cuda_warp {

/// Any set from Must to May that holds each class wholly or not at all.
struct Arrivals {
  ThreadSet Must, May;
  Partition Classes;

  bool isExact() const { return Must == May; }
  /// The threads of May that come and go with \p Thread.
  ThreadSet classOf(unsigned Thread) const;
  /// Whether \p Test holds whenever any thread arrives. It must be a test that
  /// more threads cannot turn false.
  bool always(llvm::function_ref<bool(const ThreadSet &)> Test) const;
  /// The smallest set that can arrive, to show in a message.
  ThreadSet example() const;
};

/// Two conditions under the same answers. Only the questions that each class
/// answers for itself are left.
using Outcome = std::pair<Cond, Cond>;

class Outcomes {
public:
  explicit Outcomes(Terms &T) : T(T), Conds(T.Conds) {}

  /// The outcomes in which \p Threads is not empty. An election's lowest lane
  /// comes first.
  llvm::ArrayRef<Outcome> of(Cond Threads, Cond Others = Never);
  Arrivals arrivalsOf(Cond Threads) {
    return {Conds.certain(Threads), Conds.possible(Threads),
            T.classesOf(Threads)};
  }
  /// The threads that can be in \p Threads, if elections pick the lowest lane.
  ThreadSet picture(Cond Threads);
  /// The one set that \p Threads is whenever it is not empty, if there is one.
  std::optional<ThreadSet> onlySet(Cond Threads);

  /// Whether some thread is sure to be in \p Then whenever one is in \p If.
  bool implies(Cond If, Cond Then) {
    return llvm::all_of(of(If, Then), [&](const Outcome &One) {
      return !Conds.certain(One.second).empty();
    });
  }

  /// Whether one run can have threads in both \p A and \p B.
  bool mayCoincide(Cond A, Cond B) {
    return llvm::any_of(of(A, B),
                        [](const Outcome &One) { return One.second != Never; });
  }

private:
  /// The sets of threads that can say yes. Empty if there are too many.
  llvm::ArrayRef<Cond> answersTo(unsigned Asked);

  Terms &T;
  Conditions &Conds;
  std::map<Outcome, std::vector<Outcome>> Listed;
  std::map<unsigned, std::vector<Cond>> Answers;
};

} // namespace cuda_warp

#endif
