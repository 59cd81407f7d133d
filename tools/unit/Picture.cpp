#include "tools/unit/Picture.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace cuda_warp {
namespace {

struct Panel {
  StringRef Title;
  ThreadSet Selected;
};

std::string drawWarp(BlockShape Shape, unsigned Warp, ArrayRef<Panel> Panels) {
  std::string Row;
  for (const Panel &Column : Panels) {
    Row += "  ";
    for (unsigned Thread : seq(Warp * WarpSize, (Warp + 1) * WarpSize))
      Row += Thread >= Shape.threads()          ? ' '
             : Column.Selected.contains(Thread) ? '#'
                                                : '.';
  }
  return StringRef(Row).rtrim().str();
}

std::string draw(BlockShape Shape, ArrayRef<Panel> Panels) {
  // Shorter runs are drawn in full, so that small blocks show every warp.
  constexpr unsigned LongRun = 8;
  std::string Header = formatv("{0,-11}", Shape.str());
  for (const Panel &Column : Panels)
    Header += formatv("  {0,-32}", Column.Title);
  std::string Text = StringRef(Header).rtrim().str() + "\n";
  for (unsigned Warp = 0; Warp < Shape.warps();) {
    std::string Row = drawWarp(Shape, Warp, Panels);
    unsigned End = Warp + 1;
    while (End < Shape.warps() && drawWarp(Shape, End, Panels) == Row)
      ++End;
    std::string Label = formatv("warps {0}-{1}", Warp, End - 1);
    if (End - Warp < LongRun) {
      End = Warp + 1;
      Label = "warp " + utostr(Warp);
    }
    Text += formatv("{0,-11}{1}\n", Label, Row);
    Warp = End;
  }
  return Text;
}

} // namespace

std::string drawThreads(BlockShape Shape, const ThreadSet &Selected) {
  return draw(Shape, {{"lanes 0-31", Selected}});
}

std::string drawFinding(const Finding &Found) {
  if (Found.Misuse)
    return "";
  if (!Found.Repair)
    return drawThreads(Found.Shape, Found.What.Threads);
  return draw(Found.Shape, {{"lanes 0-31, before the fix", Found.What.Threads},
                            {"after the fix", Found.Repair->ThreadsAfter}});
}

std::string drawTimeline(ArrayRef<FlowStep> Flow) {
  SmallSetVector<StringRef, 8> Roles;
  for (const FlowStep &Row : Flow)
    Roles.insert(Row.Role);

  std::string Text, Lines;
  for (StringRef Role : Roles) {
    Text += formatv("{0}{1}\n", Lines, Role);
    Lines += "| ";
  }
  for (const FlowStep &Row : Flow) {
    std::string Marks = Lines;
    Marks[2 * (find(Roles, Row.Role) - Roles.begin())] = '*';
    Text += formatv("{0} line {1,-4} {2}\n", Marks, Row.At.Line, Row.Action);
  }
  return Text;
}

} // namespace cuda_warp
