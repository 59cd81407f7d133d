#include "analysis/models/PtxParser.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {
namespace {

class Parser {
public:
  Parser(StringRef Text, ArrayRef<StringRef> OperandNames)
      : Rest(Text), OperandNames(OperandNames) {}

  std::vector<PtxStatement> statements() {
    std::vector<PtxStatement> All;
    while (skipBlanks()) {
      if (Rest[0] == '.') {
        Rest = Rest.drop_until([](char C) { return C == ';'; });
      } else if (Rest[0] == '@' || isWordChar(Rest[0])) {
        All.push_back(statement());
      } else {
        Rest = Rest.drop_front();
      }
    }
    return All;
  }

private:
  static bool isWordChar(char C) {
    return isAlnum(C) || C == '_' || C == '$' || C == '%' || C == '.';
  }

  /// Returns whether any text is left.
  bool skipBlanks() {
    for (Rest = Rest.ltrim(); Rest.starts_with("//") || Rest.starts_with("/*");
         Rest = Rest.ltrim())
      Rest = Rest.drop_front(2).split(Rest[1] == '/' ? "\n" : "*/").second;
    return !Rest.empty();
  }

  StringRef word() {
    size_t Length = 0;
    while (Length < Rest.size()) {
      StringRef Tail = Rest.substr(Length);
      if (Tail.starts_with("::") || Tail.starts_with("%="))
        Length += 2;
      else if (Tail.starts_with("%["))
        Length += std::min(Tail.find(']'), Tail.size() - 1) + 1;
      else if (isWordChar(Tail[0]))
        ++Length;
      else
        break;
    }
    StringRef Word = Rest.take_front(Length);
    Rest = Rest.drop_front(Length);
    return Word;
  }

  PtxAtom atomFor(StringRef Word) const {
    uint64_t Number = 0;
    if (!Word.rtrim("uU").getAsInteger(0, Number))
      return {PtxAtom::Number, int64_t(Number)};
    if (StringRef Index = Word; Index.consume_front("%")) {
      if (Index.consume_front("[") && Index.consume_back("]"))
        return {PtxAtom::AsmOperand,
                find(OperandNames, Index) - OperandNames.begin()};
      if (!Index.getAsInteger(10, Number))
        return {PtxAtom::AsmOperand, int64_t(Number)};
    }
    return {PtxAtom::Name, 0, Word.ltrim('%').str()};
  }

  PtxStatement statement() {
    PtxStatement Result;
    if (Rest.consume_front("@") && skipBlanks()) {
      bool IsNegated = Rest.consume_front("!");
      skipBlanks();
      Result.Predicate.Atoms.push_back(atomFor(word()));
      Result.Predicate.Atoms[0].IsNegated = IsNegated;
      skipBlanks();
    }
    StringRef First = word();
    if (skipBlanks() && Rest.consume_front(":")) {
      Result.Label = First.ltrim('%');
      return Result;
    }
    Result.Mnemonic = First;
    // Adjacent string literals may leave a space before a qualifier.
    while (skipBlanks() && Rest[0] == '.')
      Result.Mnemonic += word();
    while (skipBlanks() && Rest[0] != ';' && Rest[0] != '}')
      Result.Operands.push_back(operand());
    return Result;
  }

  PtxOperand operand() {
    PtxOperand Result{{}, Rest[0] == '['};
    bool IsNegated = false, IsAddend = false;
    for (unsigned Depth = 0; skipBlanks();) {
      char C = Rest[0];
      if (isWordChar(C)) {
        PtxAtom &Atom = Result.Atoms.emplace_back(atomFor(word()));
        Atom.IsNegated = std::exchange(IsNegated, false);
        Atom.IsAddend = std::exchange(IsAddend, false);
        continue;
      }
      if (C == ';' || (C == '}' && !Depth))
        break;
      Rest = Rest.drop_front();
      if (C == ',' && !Depth)
        break;
      if (C == '[' || C == '{' || C == '(')
        ++Depth;
      else if (Depth && (C == ']' || C == '}' || C == ')'))
        --Depth;
      IsNegated |= C == '!' || C == '-';
      IsAddend |= (C == '+' || C == '-') && !Result.Atoms.empty();
    }
    return Result;
  }

  StringRef Rest;
  ArrayRef<StringRef> OperandNames;
};

} // namespace

std::vector<PtxStatement> parsePtx(StringRef Text,
                                   ArrayRef<StringRef> OperandNames) {
  return Parser(Text, OperandNames).statements();
}

} // namespace cuda_warp
