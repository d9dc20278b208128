#include "warcraft3/inspect/script.hpp"

#include <cctype>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "earshot/warcraft3/natives.hpp"
#include "warcraft3/data/text.hpp"

namespace earshot::warcraft3 {
namespace {

struct Token {
  enum class Kind : std::uint8_t { word, string, sign };
  std::string_view text;  ///< A string's is without its quotes.
  int line = 0;
  Kind kind = Kind::sign;

  [[nodiscard]] bool is(std::string_view what) const {
    return kind != Kind::string && text == what;
  }
};

bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

class Lexer {
 public:
  Lexer(std::string_view script, bool is_lua) : rest_{script}, is_lua_{is_lua} {}

  std::vector<Token> run() {
    while (!rest_.empty()) {
      const char first = rest_.front();
      if (rest_.starts_with(is_lua_ ? "--" : "//")) {
        consume(2);
        if (!consume_long_bracket()) consume(rest_.find_first_of("\r\n"));
      } else if (first == '"' || first == '\'') {
        consume_quoted(first);
      } else if (is_in_word(first)) {
        add(Token::Kind::word, std::ranges::find_if_not(rest_, is_in_word) - rest_.begin());
      } else if (const int line = line_; const auto text = consume_long_bracket()) {
        tokens_.push_back({*text, line, Token::Kind::string});
      } else if (static_cast<unsigned char>(first) <= ' ') {
        consume(1);
      } else {
        const bool compares =
            rest_.substr(1).starts_with('=') && std::string_view{"=!~<>"}.find(first) != rest_.npos;
        add(Token::Kind::sign, compares ? 2 : 1);
      }
    }
    tokens_.resize(tokens_.size() + lookahead);
    return std::move(tokens_);
  }

  static constexpr std::size_t lookahead = 3;

 private:
  std::string_view consume(std::size_t count) {
    const std::string_view consumed = rest_.substr(0, count);
    for (std::size_t at = 0; at < consumed.size(); ++at) {
      if (consumed[at] == '\n' || (consumed[at] == '\r' && !rest_.substr(at).starts_with("\r\n")))
        ++line_;
    }
    rest_.remove_prefix(consumed.size());
    return consumed;
  }
  void add(Token::Kind kind, std::size_t count) {
    const int line = line_;
    tokens_.push_back({consume(count), line, kind});
  }
  void consume_quoted(char quote) {
    consume(1);
    std::size_t end = 0;
    while (end < rest_.size() && rest_[end] != quote) end += rest_[end] == '\\' ? 2 : 1;
    // In JASS, single quotes hold a number.
    add(is_lua_ || quote == '"' ? Token::Kind::string : Token::Kind::sign, end);
    consume(1);
  }
  std::optional<std::string_view> consume_long_bracket() {
    if (!is_lua_ || !rest_.starts_with('[')) return std::nullopt;
    const std::size_t second = rest_.find_first_not_of('=', 1);
    if (second == rest_.npos || rest_[second] != '[') return std::nullopt;
    std::string closing(second + 1, '=');
    closing.front() = closing.back() = ']';
    consume(second + 1);
    const std::string_view text = consume(rest_.find(closing));
    consume(closing.size());
    return text;
  }

  std::string_view rest_;
  bool is_lua_;
  int line_ = 1;
  std::vector<Token> tokens_;
};

std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && at + 1 < text.size() &&
                           std::string_view{"\\\"'"}.find(text[at + 1]) != text.npos;
    plain += text[is_escape ? ++at : at];
  }
  return plain;
}

/// For each variable, the one string that it ever holds. Empty for any other.
using Constants = std::unordered_map<std::string_view, std::optional<std::string_view>>;

Constants find_constants(std::span<const Token> tokens) {
  Constants constants;
  bool in_heading = false;
  for (std::size_t at = 0; at + Lexer::lookahead < tokens.size(); ++at) {
    const Token& name = tokens[at];
    // A parameter may be given anything.
    if (name.is("takes") || (at > 1 && name.is("(") &&
                             (tokens[at - 1].is("function") || tokens[at - 2].is("function"))))
      in_heading = true;
    if (name.is("returns") || name.is(")")) in_heading = false;
    if (name.kind != Token::Kind::word) continue;
    if (in_heading) constants[name.text] = std::nullopt;

    const Token& value = tokens[at + 2];
    if (!tokens[at + 1].is("=") || value.is("null") || value.is("nil")) continue;
    const Token& after = tokens[at + 3];
    const bool is_literal = value.kind == Token::Kind::string && !after.is("+") && !after.is(".");
    if (is_literal && value.text.empty()) continue;
    const auto [known, is_new] = constants.try_emplace(name.text, value.text);
    if (!is_literal || known->second != value.text) known->second.reset();
  }
  return constants;
}

/// From after a call's opening bracket. Constants are copied only while `room` lasts.
std::vector<ScriptCall::Argument> read_arguments(std::span<const Token> tokens,
                                                 const Constants& constants, std::size_t& room) {
  constexpr std::size_t longest = 1024;
  std::vector<ScriptCall::Argument> arguments;
  int depth = 0;
  for (std::size_t at = 0, first = 0; at < std::min(tokens.size(), longest) && depth >= 0; ++at) {
    const Token& token = tokens[at];
    if (token.is("(") || token.is("[") || token.is("{")) ++depth;
    if (token.is(")") || token.is("]") || token.is("}")) --depth;
    if (depth > 0 || (depth == 0 && !token.is(","))) continue;
    ScriptCall::Argument& argument = arguments.emplace_back();
    const Token& only = tokens[first];
    if (std::exchange(first, at + 1) + 1 != at) continue;
    if (only.kind == Token::Kind::string) argument.text = unescaped(only.text);
    if (only.kind != Token::Kind::word) continue;
    argument.word = only.text;
    const auto known = constants.find(only.text);
    const auto value = known != constants.end() ? known->second : std::nullopt;
    if (!value || value->size() > room) continue;
    room -= value->size();
    argument.text = unescaped(*value);
  }
  return arguments;
}

}  // namespace

ScriptScan scan_script(std::string_view script, bool is_lua) {
  const std::vector<Token> tokens = Lexer{script, is_lua}.run();
  const Constants constants = find_constants(tokens);
  ScriptScan scan;
  std::unordered_set<std::string_view> targets;
  std::size_t room = std::size_t{16} << 20;
  bool in_main = false;
  for (std::size_t at = 0; at + Lexer::lookahead < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.kind == Token::Kind::string)
      scan.strings.push_back({unescaped(token.text), token.line});
    if (token.is("function") && tokens[at + 1].kind == Token::Kind::word &&
        tokens[at + 2].is(is_lua ? "(" : "takes"))
      in_main = tokens[at + 1].is("main");
    if (token.kind == Token::Kind::word && tokens[at + 1].is("=") &&
        find_native(tokens[at + 2].text) == nullptr && targets.erase(token.text) > 0)
      scan.calls.push_back({.target = token.text});
    if (token.kind != Token::Kind::word || !tokens[at + 1].is("(") ||
        (at > 0 && tokens[at - 1].is("function")) || find_native(token.text) == nullptr)
      continue;
    const bool is_assigned =
        at > 1 && tokens[at - 1].is("=") && tokens[at - 2].kind == Token::Kind::word;
    if (is_assigned) targets.insert(tokens[at - 2].text);
    scan.calls.push_back({token.text, token.line, in_main, is_assigned ? tokens[at - 2].text : "",
                          read_arguments(std::span{tokens}.subspan(at + 2), constants, room)});
  }
  return scan;
}

}  // namespace earshot::warcraft3
