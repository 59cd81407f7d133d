// Reads and writes JSON whose text comes from outside.

#ifndef CUDA_WARP_TOOLS_JSON_H
#define CUDA_WARP_TOOLS_JSON_H

#include "llvm/Support/JSON.h"

namespace cuda_warp {

/// A path, or a source file that a message quotes, need not be UTF-8.
inline std::string validUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

/// LLVM's parser recurses without a limit, and so can overflow the stack.
inline llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text) {
  constexpr int Deepest = 256;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"')
      InString = !InString;
    else if (InString)
      At += C == '\\';
    else
      Depth += (C == '[' || C == '{') - (C == ']' || C == '}');
    if (Depth > Deepest)
      return llvm::createStringError("it nests more than %d deep", Deepest);
  }
  return llvm::json::parse(Text);
}

} // namespace cuda_warp

#endif
