#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "kernels/common/scalar_value.hpp"
#include "kernels/support/error.hpp"

namespace weft::impl {

enum class TokenKind : uint8_t { name, number, symbol, end };

struct Token {
  TokenKind kind = TokenKind::end;
  std::string_view text;
  int column = 0;                        // counted from 1
  ScalarValue value{DType::boolean, 0};  // of a number
};

// As a message names it.
void append_text(std::string& text, const Token& token);

template <class... Parts>
[[noreturn]] void refuse_at(int column, const Parts&... parts) {
  refuse("column ", column, ": ", parts...);
}

// Whether `word` is one of Python's keywords for logic, which cannot work element by element.
bool is_logic_keyword(std::string_view word);

// Splits a formula into Python's tokens, and refuses those that no formula may hold.
class FormulaTokenizer {
 public:
  explicit FormulaTokenizer(std::string_view text) : text_(text) {}

  Token next();
  // Takes the next token only if it is this bracket.
  bool skip(char bracket);
  // If `name =` comes next, takes both and gives the name.
  std::optional<Token> skip_assignment();

 private:
  Token read_name();
  Token read_number();
  Token read_symbol();
  ScalarValue read_prefixed_integer(int base);
  ScalarValue read_decimal();
  // Appends them to `digits` without their underscores, and says whether there were any.
  bool read_digits(int base, std::string& digits);
  [[nodiscard]] ScalarValue integer_value(const std::string& digits, int base) const;
  [[noreturn]] void refuse_number(std::string_view reason) const;

  void start_token();
  [[nodiscard]] Token finish_token(TokenKind kind) const;
  [[nodiscard]] int column() const { return static_cast<int>(start_) + 1; }
  [[nodiscard]] char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  std::string_view text_;
  size_t start_ = 0;  // of the token being read
  size_t at_ = 0;
};

}  // namespace weft::impl
