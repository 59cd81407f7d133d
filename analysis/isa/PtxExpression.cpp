#include "analysis/isa/PtxExpression.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace cuda_warp {

/// A larger expression is unreadable, which bounds every recursion over one.
static constexpr unsigned MaxNodes = 200;

bool skipBlanks(StringRef &Text) {
  for (Text = Text.ltrim(); Text.starts_with("//") || Text.starts_with("/*");
       Text = Text.ltrim())
    Text = Text.drop_front(2).split(Text[1] == '/' ? "\n" : "*/").second;
  return !Text.empty();
}

static bool isNameStart(char C) { return isAlpha(C) || C == '_' || C == '$'; }

/// The length of the '%' that starts \p Text, if it is part of a word. In
/// `4 % 3` and `4%%3` it is the remainder.
static size_t percentLength(StringRef Text) {
  if (Text.starts_with("%["))
    return std::min(Text.find(']'), Text.size() - 1) + 1;
  if (Text.starts_with("%="))
    return 2;
  if (Text.starts_with("%%"))
    return Text.size() > 2 && isNameStart(Text[2]) ? 2 : 0;
  return Text.size() > 1 && (isNameStart(Text[1]) || isDigit(Text[1]));
}

StringRef takeWord(StringRef &Text) {
  size_t Length = 0;
  for (size_t Step = 1; Step && Length < Text.size(); Length += Step) {
    StringRef Tail = Text.substr(Length);
    Step = Tail.starts_with("::") ? 2
           : Tail[0] == '%'
               ? percentLength(Tail)
               : isNameStart(Tail[0]) || isDigit(Tail[0]) || Tail[0] == '.';
  }
  StringRef Word = Text.take_front(Length);
  Text = Text.drop_front(Length);
  return Word;
}

namespace {

struct BinaryOperator {
  StringLiteral Symbol;
  unsigned Precedence;
};
/// A symbol stands before any that it starts with.
constexpr BinaryOperator BinaryOperators[] = {
    {"||", 1}, {"&&", 2}, {"|", 3},  {"^", 4},   {"&", 5}, {"==", 6}, {"!=", 6},
    {"<<", 8}, {">>", 8}, {"<=", 7}, {">=", 7},  {"<", 7}, {">", 7},  {"+", 9},
    {"-", 9},  {"*", 10}, {"/", 10}, {"%%", 10}, {"%", 10}};

class ExpressionParser {
public:
  ExpressionParser(StringRef &Rest, ArrayRef<StringRef> OperandNames)
      : Rest(Rest), OperandNames(OperandNames) {}

  PtxExpression whole() {
    PtxExpression Result = conditional();
    return Nodes > MaxNodes ? PtxExpression() : Result;
  }

private:
  bool take(StringRef Symbol) {
    bool IsTaken =
        Nodes <= MaxNodes && skipBlanks(Rest) && Rest.consume_front(Symbol);
    Nodes += IsTaken;
    return IsTaken;
  }

  template <typename... Parts>
  static PtxExpression apply(StringRef Symbol, Parts... Operands) {
    PtxExpression Result{.Kind = PtxExpression::Operator, .Text = Symbol.str()};
    (Result.Operands.push_back(std::move(Operands)), ...);
    return Result;
  }

  PtxExpression conditional() {
    PtxExpression Test = binary(1);
    if (!take("?"))
      return Test;
    PtxExpression Then = conditional();
    return take(":")
               ? apply("?", std::move(Test), std::move(Then), conditional())
               : PtxExpression();
  }

  PtxExpression binary(unsigned Lowest) {
    PtxExpression Left = unary();
    while (skipBlanks(Rest) && (Rest[0] != '%' || !percentLength(Rest))) {
      const auto *Next =
          find_if(BinaryOperators, [&](const BinaryOperator &Op) {
            return Rest.starts_with(Op.Symbol);
          });
      if (Next == std::end(BinaryOperators) || Next->Precedence < Lowest ||
          !take(Next->Symbol))
        break;
      Left = apply(Next->Symbol == "%%" ? "%" : Next->Symbol, std::move(Left),
                   binary(Next->Precedence + 1));
    }
    return Left;
  }

  PtxExpression unary() {
    for (StringRef Symbol : {"+", "-", "!", "~", "(.s64)", "(.u64)"})
      if (take(Symbol))
        return apply(Symbol, unary());
    if (!take("("))
      return leaf(takeWord(Rest));
    PtxExpression Inside = conditional();
    return take(")") ? Inside : PtxExpression();
  }

  PtxExpression leaf(StringRef Word) const {
    uint64_t Number = 0;
    if (Word.empty())
      return {};
    if (isDigit(Word[0])) {
      if (StringRef Digits = Word.rtrim("uU"); !Digits.getAsInteger(0, Number))
        return {PtxExpression::Number, Digits != Word || Number > INT64_MAX,
                int64_t(Number)};
      bool IsReal = Word.contains('.') || Word.starts_with_insensitive("0f") ||
                    Word.starts_with_insensitive("0d");
      return {IsReal ? PtxExpression::Real : PtxExpression::Unreadable};
    }
    if (StringRef Index = Word; Index.consume_front("%")) {
      if (Index.consume_front("[") && Index.consume_back("]"))
        return {PtxExpression::AsmOperand, false,
                find(OperandNames, Index) - OperandNames.begin()};
      if (!Index.getAsInteger(10, Number))
        return {PtxExpression::AsmOperand, false, int64_t(Number)};
    }
    if (Word == "WARP_SZ")
      return {PtxExpression::Number, false, 32};
    return {.Kind = PtxExpression::Name, .Text = Word.ltrim('%').str()};
  }

  StringRef &Rest;
  ArrayRef<StringRef> OperandNames;
  unsigned Nodes = 0;
};

} // namespace

PtxExpression takeExpression(StringRef &Text,
                             ArrayRef<StringRef> OperandNames) {
  return ExpressionParser(Text, OperandNames).whole();
}

void PtxExpression::forEachLeaf(
    function_ref<void(const PtxExpression &)> Visit) const {
  if (Kind == Name || Kind == AsmOperand)
    Visit(*this);
  for (const PtxExpression &Operand : Operands)
    Operand.forEachLeaf(Visit);
}

} // namespace cuda_warp
