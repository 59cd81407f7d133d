#include "tools/lsp/Connection.h"
#include "tools/Json.h"
#include <iostream>

using namespace llvm;
using llvm::lsp::ErrorCode;

namespace cuda_warp::lsp {

namespace {

constexpr size_t LongestMessage = 1 << 30;

struct Header {
  size_t Length = 0;
  std::string Charset = "utf-8";
};

/// As in HTTP, the names of fields have no case. Nothing at the input's end.
std::optional<Header> readHeader() {
  Header Read;
  for (std::string Line; std::getline(std::cin, Line);) {
    Line = StringRef(Line).trim().lower();
    if (Line.empty())
      return Read;
    auto [Name, Value] = StringRef(Line).split(':');
    if (Name == "content-length")
      Value.trim().getAsInteger(10, Read.Length);
    else if (Name == "content-type" && Value.contains("charset="))
      Read.Charset =
          Value.split("charset=").second.split(';').first.trim(" \t\"");
  }
  return std::nullopt;
}

} // namespace

Connection::Connection() {
  // A message that waited in a buffer would be hidden from poll().
  std::setvbuf(stdin, nullptr, _IONBF, 0);
}

void Connection::refuse(json::Value Id, ErrorCode Code, const Twine &Why) {
  Transport.reply(std::move(Id),
                  make_error<llvm::lsp::LSPError>(Why.str(), Code));
}

bool Connection::receive() {
  std::optional<Header> Head = readHeader();
  if (!Head || !Head->Length || Head->Length > LongestMessage)
    return Head.has_value();
  std::string Json(Head->Length, '\0');
  if (std::fread(Json.data(), Json.size(), 1, stdin) != 1)
    return false;
  Expected<json::Value> Message =
      is_contained({"utf-8", "utf8"}, Head->Charset)
          ? parseJson(Json)
          : createStringError("the only charset of the protocol is utf-8");
  if (!Message)
    refuse(nullptr, ErrorCode::ParseError, toString(Message.takeError()));
  else if (json::Object *Fields = Message->getAsObject())
    return dispatch(*Fields);
  else
    refuse(nullptr, ErrorCode::InvalidRequest, "a message must be an object");
  return true;
}

bool Connection::dispatch(json::Object &Message) {
  bool IsRequest = Message.get("id");
  json::Value Id = std::move(Message["id"]);
  json::Value Params = std::move(Message["params"]);
  std::optional<StringRef> Method = Message.getString("method");
  // A response is never answered.
  if (!Method && (Message.get("result") || Message.get("error")))
    return true;

  if (!Method || Message.getString("jsonrpc") != "2.0")
    refuse(std::move(Id), ErrorCode::InvalidRequest,
           "a message needs a method and \"jsonrpc\": \"2.0\"");
  else if (IsRequest)
    call(*Method, std::move(Params), std::move(Id));
  else if (Phase == Serving || Method == "exit")
    return Handlers.onNotify(*Method, std::move(Params));
  return true;
}

void Connection::call(StringRef Method, json::Value Params, json::Value Id) {
  bool Initializes = Method == "initialize";
  if (Phase == ShutDown)
    return refuse(Id, ErrorCode::InvalidRequest, "the server is shut down");
  if (Phase == Starting && !Initializes)
    return refuse(Id, ErrorCode::ServerNotInitialized,
                  "the first request must be 'initialize'");
  if (Phase == Serving && Initializes)
    return refuse(Id, ErrorCode::InvalidRequest, "'initialize' was sent twice");

  if (Method == "shutdown") {
    Phase = ShutDown;
    return Transport.reply(std::move(Id), nullptr);
  }
  Phase = Serving;
  Handlers.onCall(Method, std::move(Params), std::move(Id));
}

} // namespace cuda_warp::lsp
