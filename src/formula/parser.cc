#include "formula/parser.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>
#include <map>

#include "base/limits.h"

namespace covey::detail {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// The bytes of the letter that starts the text, or 0. Beyond ASCII, all but the blocks of signs count as letters.
std::size_t letter_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return lead == '_' || ((lead | 0x20U) >= 'a' && (lead | 0x20U) <= 'z') ? 1 : 0;
  if (lead == 0xC2 || lead == 0xE2 || lead >= 0xEF || text.starts_with("×") || text.starts_with("÷")) return 0;
  return std::min<std::size_t>(lead < 0xE0 ? 2 : 3, text.size());
}

std::size_t name_length(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    const std::size_t length = at > 0 && is_digit(text[at]) ? 1 : letter_length(text.substr(at));
    if (length == 0) break;
    at += length;
  }
  return at;
}

std::size_t number_length(std::string_view text) {
  if (!is_digit(text[0]) && (text[0] != '.' || text.size() < 2 || !is_digit(text[1]))) return 0;
  std::size_t at = 1;
  const auto sign_of_exponent = [&] { return (text[at] == '+' || text[at] == '-') && (text[at - 1] | 0x20) == 'e'; };
  while (at < text.size() && (is_digit(text[at]) || text[at] == '.' || sign_of_exponent() ||
                              (text[at] > 0 && letter_length(text.substr(at)) > 0))) {
    ++at;
  }
  return at;
}

std::size_t sign_length(std::string_view text) {
  for (const std::string_view pair : {"**", "<=", ">=", "==", "!=", "&&", "||", "//"}) {
    if (text.starts_with(pair)) return 2;
  }
  std::size_t at = 1;
  while (at < text.size() && (text[at] & 0xC0) == 0x80) ++at;
  return at;
}

/// Advice for a sign from another language, or from a word processor.
std::string_view advice_for(std::string_view token) {
  static const std::map<std::string_view, std::string_view> advice = {
      {"^", " Write a power as a ** b."},
      {"=", " Compare with '=='."},
      {"&&", " Write 'and'."},
      {"&", " Write 'and'."},
      {"||", " Write 'or'."},
      {"|", " Write 'or'."},
      {"!", " Write 'not'."},
      {"?", " Write 'a if condition else b'."},
      {"×", " Write '*'."},
      {"·", " Write '*'."},
      {"÷", " Write '/'."},
      {"−", " Write a plain '-'."},
      {"–", " Write a plain '-'."},
      {"≤", " Write '<='."},
      {"≥", " Write '>='."},
      {"°", " Write radians(30) for 30°."},
      {"'", " Names in a formula take no quotes."},
      {"\"", " Names in a formula take no quotes."},
      {"for", " A loop stands in brackets, as in [2 * i for i in range(5)] or sum(x for x in xs)."},
      {":", " There are no slices. Write [xs[i] for i in range(3)]."},
      {",", " Write a vector as [x, y], and a decimal with a point."}};
  const auto found = advice.find(token);
  return found != advice.end() ? found->second : "";
}

/// Makes the free uses of a name into uses of a loop's variable.
void bind_loop_variable(Expr& expr, const std::string& name) {
  if (expr.kind == Expr::Kind::name && expr.text == name) expr.kind = Expr::Kind::loop_variable;
  for (Expr& arg : expr.args) bind_loop_variable(arg, name);
}

class Parser {
 public:
  Parser(std::string_view text, const SourceSpan& span, std::size_t offset)
      : text_(text), place_(span), offset_(offset) {
    advance();
  }

  Expr whole() {
    Expr expr = conditional();
    if (token_ == ")" || token_ == "]") fail(fmt::format("this '{}' closes nothing", token_));
    if (!token_.empty()) unexpected("an operator");
    return expr;
  }

 private:
  using Level = Expr (Parser::*)();

  void advance() {
    last_end_ = at_ + token_.size();
    at_ = last_end_;
    while (at_ < text_.size()) {
      const bool no_break_space = text_.substr(at_).starts_with("\u00A0");
      if (!no_break_space && std::string_view(" \t\r\n").find(text_[at_]) == std::string_view::npos) break;
      at_ += no_break_space ? 2 : 1;
    }
    const std::string_view rest = text_.substr(at_);
    token_ =
        rest.empty() ? rest : rest.substr(0, std::max({name_length(rest), number_length(rest), sign_length(rest)}));
  }

  bool accept(std::string_view token) {
    if (token_ != token) return false;
    advance();
    return true;
  }

  [[noreturn]] void fail_at(std::size_t begin, std::size_t length, const std::string& cause) const {
    throw InputError(place_.locate_within(offset_ + begin, offset_ + begin + length), cause);
  }
  [[noreturn]] void fail(const std::string& cause) const { fail_at(at_, token_.size(), cause); }
  [[noreturn]] void unexpected(std::string_view wanted) const {
    if (token_.empty()) fail(fmt::format("the formula ends where {} should follow", wanted));
    fail(fmt::format("expected {} here, not '{}'.{}", wanted, token_, advice_for(token_)));
  }

  Expr finish(Expr expr, std::size_t begin) const {
    expr.span = place_;
    expr.begin = static_cast<std::uint32_t>(offset_ + begin);
    expr.end = static_cast<std::uint32_t>(offset_ + last_end_);
    return expr;
  }

  void descend() {
    if (++depth_ > limits::nesting) fail(fmt::format("this is nested deeper than the limit of {}", limits::nesting));
  }

  Expr nested(Level level) {
    descend();
    Expr expr = (this->*level)();
    --depth_;
    return expr;
  }

  Expr conditional() {
    const std::size_t begin = at_;
    Expr chosen = either();
    if (!accept("if")) return chosen;
    Expr expr{.kind = Expr::Kind::conditional};
    expr.args.push_back(std::move(chosen));
    expr.args.push_back(either());
    if (!accept("else")) unexpected("'else'");
    expr.args.push_back(nested(&Parser::conditional));
    return finish(std::move(expr), begin);
  }

  // A run of operators is one node, so that a long sum is not a deep tree.
  Expr chain(Expr::Kind kind, std::initializer_list<std::string_view> operators, Level operand) {
    const std::size_t begin = at_;
    const auto continues = [&] { return std::ranges::find(operators, token_) != operators.end(); };
    Expr first = (this->*operand)();
    if (!continues()) return first;
    Expr expr{.kind = kind, .text = std::string(token_)};
    expr.args.push_back(std::move(first));
    while (continues()) {
      expr.operators.emplace_back(token_);
      advance();
      expr.args.push_back((this->*operand)());
    }
    return finish(std::move(expr), begin);
  }

  Expr prefixed(Level operand) {
    const std::size_t begin = at_;
    Expr expr{.kind = Expr::Kind::unary, .text = std::string(token_)};
    advance();
    expr.args.push_back(nested(operand));
    return finish(std::move(expr), begin);
  }

  Expr either() { return chain(Expr::Kind::logic, {"or"}, &Parser::both); }
  Expr both() { return chain(Expr::Kind::logic, {"and"}, &Parser::negation); }
  Expr negation() { return token_ == "not" ? prefixed(&Parser::negation) : comparison(); }
  Expr comparison() { return chain(Expr::Kind::comparison, {"<", "<=", ">", ">=", "==", "!="}, &Parser::sum); }
  Expr sum() { return chain(Expr::Kind::arithmetic, {"+", "-"}, &Parser::product); }
  Expr product() { return chain(Expr::Kind::arithmetic, {"*", "/", "//", "%"}, &Parser::signed_power); }
  Expr signed_power() { return token_ == "-" || token_ == "+" ? prefixed(&Parser::signed_power) : power(); }

  Expr power() {
    const std::size_t begin = at_;
    Expr base = fields();
    if (!accept("**")) return base;
    Expr expr{.kind = Expr::Kind::arithmetic, .operators = {"**"}};
    expr.args.push_back(std::move(base));
    expr.args.push_back(nested(&Parser::signed_power));
    return finish(std::move(expr), begin);
  }

  Expr fields() {
    const std::size_t begin = at_;
    const int depth = depth_;
    Expr expr = atom();
    while (token_ == "." || token_ == "[") {
      descend();
      if (const std::size_t opened_at = at_; accept("[")) {
        Expr item{.kind = Expr::Kind::item};
        item.args.push_back(std::move(expr));
        item.args.push_back(conditional());
        if (token_ == ",") fail("a list takes one index at a time. Write w[i][j].");
        close(opened_at, "]", "']'");
        expr = finish(std::move(item), begin);
        continue;
      }
      advance();
      if (!is_identifier(token_)) unexpected("a field's name");
      Expr field{.kind = Expr::Kind::field, .text = std::string(token_)};
      advance();
      field.args.push_back(std::move(expr));
      expr = finish(std::move(field), begin);
    }
    depth_ = depth;
    return expr;
  }

  void close(std::size_t opened_at, std::string_view closer, std::string_view wanted) {
    if (token_.empty()) {
      fail_at(opened_at, 1, fmt::format("this '{}' is never closed. Add a '{}'.", text_[opened_at], closer));
    }
    if (!accept(closer)) unexpected(wanted);
  }

  /// What follows the `for` after `element`. Neither `for` nor `in` is reserved, as a scenario may use them as names.
  Expr loop(Expr element, std::size_t begin, bool makes_list) {
    if (!is_identifier(token_) || is_keyword(token_)) unexpected("the name of the loop's variable");
    Expr expr{.kind = Expr::Kind::generator, .text = std::string(token_)};
    advance();
    if (token_ == ",") fail("a loop has one variable. To go through two lists, write 'for i in range(len(xs))'.");
    if (!accept("in")) unexpected("'in'");
    expr.args.push_back(std::move(element));
    expr.args.push_back(nested(&Parser::either));
    if (token_ == "if" && makes_list)
      fail("a list has a fixed length, so it cannot leave items out. Write [a if condition else b for ...].");
    if (accept("if")) expr.args.push_back(nested(&Parser::either));
    if (token_ == "for") {
      fail(makes_list
               ? "a list has one 'for'. Put one list inside another, as in [[... for j in b] for i in a]."
               : "a generator has one 'for'. Put one inside another, as in sum(sum(... for j in b) for i in a).");
    }
    bind_loop_variable(expr.args[0], expr.text);
    if (expr.args.size() == 3) bind_loop_variable(expr.args[2], expr.text);
    return finish(std::move(expr), begin);
  }

  /// The items between brackets, or one loop.
  std::vector<Expr> list(std::string_view closer) {
    const std::size_t opened_at = at_;
    advance();
    std::vector<Expr> items;
    while (token_ != closer && !token_.empty()) {
      const std::size_t begin = at_;
      items.push_back(nested(&Parser::conditional));
      if (items.size() == 1 && accept("for")) {
        items[0] = loop(std::move(items[0]), begin, closer == "]");
        close(opened_at, closer, fmt::format("'{}'", closer));
        return items;
      }
      if (!accept(",")) break;
    }
    close(opened_at, closer, fmt::format("',' or '{}'", closer));
    return items;
  }

  double number() {
    std::string digits(token_);
    std::erase(digits, '_');
    double value = 0;
    const char* end = fast_float::from_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    const std::string_view read(digits.data(), end);
    const bool underflows = value == 0 && read.find_first_of("123456789") < read.find_first_of("eE");
    if (std::isinf(value) || underflows) fail(fmt::format("the number {} is out of range", token_));
    if (end != digits.data() + digits.size()) {
      fail(fmt::format("'{}' is not a number. Write a product with '*', as in 2 * x.", token_));
    }
    advance();
    return value;
  }

  Expr atom() {
    const std::size_t begin = at_;
    if (accept("(")) {
      Expr inner = nested(&Parser::conditional);
      close(begin, ")", "')'");
      return inner;
    }
    if (token_ == "[") {
      std::vector<Expr> items = list("]");
      if (items.size() != 1 || items[0].kind != Expr::Kind::generator)
        return finish({.kind = Expr::Kind::vector, .args = std::move(items)}, begin);
      items[0].kind = Expr::Kind::comprehension;
      return finish(std::move(items[0]), begin);
    }
    if (!token_.empty() && number_length(token_) > 0) return finish({.value = number()}, begin);
    if (accept("true")) return finish({.kind = Expr::Kind::truth, .value = 1}, begin);
    if (accept("false")) return finish({.kind = Expr::Kind::truth, .value = 0}, begin);
    if (!is_identifier(token_) || is_keyword(token_)) unexpected("a value");
    Expr expr{.kind = Expr::Kind::name, .text = std::string(token_)};
    advance();
    if (token_ == "(") {
      expr.kind = Expr::Kind::call;
      expr.args = list(")");
    }
    return finish(std::move(expr), begin);
  }

  std::string_view text_, token_;
  const SourceSpan& place_;
  std::size_t offset_, at_ = 0, last_end_ = 0;
  int depth_ = 0;
};

}  // namespace

void refuse(const Expr& expr, const std::string& cause) { throw InputError(expr.locate(), cause); }

Expr parse_formula(std::string_view text, const SourceSpan& span, std::size_t offset) {
  if (text.size() > limits::formula_bytes) {
    refuse(span, fmt::format("this formula is longer than the limit of {} characters", limits::formula_bytes));
  }
  return Parser(text, span, offset).whole();
}

void number_calls(Expr& formula) {
  std::map<std::string, int> calls;
  const auto visit = [&](const auto& self, Expr& expr) -> void {
    if (expr.kind == Expr::Kind::call) expr.ordinal = calls[expr.text]++;
    for (Expr& arg : expr.args) self(self, arg);
  };
  visit(visit, formula);
}

bool is_identifier(std::string_view name) { return !name.empty() && name_length(name) == name.size(); }

bool is_keyword(std::string_view name) {
  constexpr std::array<std::string_view, 7> keywords = {"and", "or", "not", "if", "else", "true", "false"};
  return std::ranges::find(keywords, name) != keywords.end();
}

}  // namespace covey::detail
