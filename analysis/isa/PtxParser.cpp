#include "analysis/isa/PtxParser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace llvm;

namespace cuda_warp {

bool PtxRegisters::declares(StringRef Used) const {
  uint64_t Number = 0;
  return Count ? Used.consume_front(Name) && !Used.getAsInteger(10, Number) &&
                     Number < *Count
               : Used == Name;
}

namespace {

class Parser {
public:
  Parser(StringRef Text, ArrayRef<StringRef> OperandNames)
      : Rest(Text), OperandNames(OperandNames) {}

  std::vector<PtxStatement> statements() {
    std::vector<PtxStatement> All;
    while (skipBlanks(Rest)) {
      if (Rest.consume_front("{") || Rest.consume_front("%{"))
        All.push_back({PtxStatement::OpenScope});
      else if (Rest.consume_front("}") || Rest.consume_front("%}"))
        All.push_back({PtxStatement::CloseScope});
      else if (Rest[0] == '.')
        directive(All);
      else if (!Rest.consume_front(";"))
        All.push_back(statement());
    }
    return All;
  }

private:
  bool take(StringRef Symbol) {
    return skipBlanks(Rest) && Rest.consume_front(Symbol);
  }
  bool atEnd() { return !skipBlanks(Rest) || Rest[0] == ';' || Rest[0] == '}'; }

  void directive(std::vector<PtxStatement> &All) {
    StringRef Name = takeWord(Rest).drop_front().split('.').first;
    if (Name == "reg")
      All.push_back(declaration());
    // These two end with their line.
    Rest = Rest.split(Name == "loc" || Name == "file" ? '\n' : ';').second;
  }

  PtxStatement declaration() {
    PtxStatement Result{PtxStatement::Declaration};
    while (skipBlanks(Rest) && Rest[0] == '.')
      takeWord(Rest);
    do {
      skipBlanks(Rest);
      PtxRegisters &Added = Result.Declared.emplace_back(
          PtxRegisters{takeWord(Rest).ltrim('%').str()});
      // A count that cannot be read may be any.
      if (uint64_t Count = 0; take("<")) {
        Added.Count = skipBlanks(Rest) && !takeWord(Rest).getAsInteger(0, Count)
                          ? Count
                          : UINT64_MAX;
        take(">");
      }
    } while (take(","));
    return Result;
  }

  PtxStatement statement() {
    PtxStatement Result;
    if (take("@")) {
      // Not a whole expression: the mnemonic follows with no comma.
      bool IsNegated = take("!");
      skipBlanks(Rest);
      StringRef Name = takeWord(Rest);
      Result.Predicate = takeExpression(Name, OperandNames);
      if (IsNegated)
        Result.Predicate = {.Kind = PtxExpression::Operator,
                            .Text = "!",
                            .Operands = {*Result.Predicate}};
      skipBlanks(Rest);
    }
    StringRef First = takeWord(Rest);
    if (!First.empty() && take(":"))
      return {PtxStatement::Label, First.ltrim('%').str()};
    Result.Text = First;
    // Adjacent string literals may leave a space before a qualifier.
    while (skipBlanks(Rest) && Rest[0] == '.')
      Result.Text += takeWord(Rest);
    while (!atEnd())
      Result.Operands.push_back(operand(Result.Operands.empty()));
    return Result;
  }

  PtxOperand operand(bool IsFirst) {
    PtxOperand Result{{}, Rest[0] == '['};
    bool ExpectsPart = true;
    for (unsigned Depth = 0;
         skipBlanks(Rest) && Rest[0] != ';' && (Depth || Rest[0] != '}');) {
      if (take("[") || take("{") || take("%{")) {
        ++Depth;
      } else if (Depth && (take("]") || take("}") || take("%}"))) {
        --Depth;
      } else if (take(",")) {
        if (!Depth)
          break;
        ExpectsPart = true;
      } else if (std::exchange(ExpectsPart, false)) {
        Result.Parts.push_back(takeExpression(Rest, OperandNames));
      } else {
        // What follows an expression may change its meaning.
        Result.Parts.back() = {};
        Rest = Rest.drop_front();
      }
    }
    if (Result.Parts.empty())
      Result.Parts.emplace_back();
    // `d|p` is two destinations.
    if (IsFirst && !Result.IsAddress && Result.Parts[0].is("|", 2) &&
        none_of(Result.Parts[0].Operands, [](const PtxExpression &Side) {
          return Side.Kind == PtxExpression::Number ||
                 Side.Kind == PtxExpression::Operator;
        }))
      Result.Parts = std::vector(Result.Parts[0].Operands);
    return Result;
  }

  StringRef Rest;
  ArrayRef<StringRef> OperandNames;
};

} // namespace

/// A branch goes to the label of its name in the nearest scope around it.
static void resolveBranches(std::vector<PtxStatement> &Statements) {
  struct Scope {
    std::map<std::string, size_t> Labels;
    std::vector<PtxStatement *> Branches;
  };
  std::vector<Scope> Open(1);
  auto Close = [&] {
    Scope Inner = std::move(Open.back());
    Open.pop_back();
    for (PtxStatement *Branch : Inner.Branches)
      if (auto Found = Inner.Labels.find(Branch->Operands[0].Parts[0].Text);
          Found != Inner.Labels.end())
        Branch->Target = Found->second;
      else if (!Open.empty())
        Open.back().Branches.push_back(Branch);
  };
  for (auto [Index, Statement] : enumerate(Statements)) {
    if (Statement.Kind == PtxStatement::OpenScope)
      Open.emplace_back();
    else if (Statement.Kind == PtxStatement::CloseScope && Open.size() > 1)
      Close();
    else if (Statement.Kind == PtxStatement::Label)
      Open.back().Labels[Statement.Text] = Index;
    else if (Statement.isBranch() && !Statement.Operands.empty())
      Open.back().Branches.push_back(&Statement);
  }
  while (!Open.empty())
    Close();
}

std::vector<PtxStatement> parsePtx(StringRef Text,
                                   ArrayRef<StringRef> OperandNames) {
  std::vector<PtxStatement> Statements =
      Parser(Text, OperandNames).statements();
  resolveBranches(Statements);
  return Statements;
}

} // namespace cuda_warp
