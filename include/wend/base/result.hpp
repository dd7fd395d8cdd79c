#pragma once

#include <optional>
#include <utility>
#include <variant>

#include <wend/base/assert.hpp>
#include <wend/base/error.hpp>

namespace wend {

/// A value, or the reason why there is none. Reading the wrong one stops the program.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : held_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : held_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return held_.index() == 0; }

  T& operator*() & { return *value_in(held_); }
  const T& operator*() const& { return *value_in(held_); }
  /// By value, so that `for (auto x : *make())` does not dangle.
  T operator*() && { return std::move(*value_in(held_)); }
  T* operator->() { return value_in(held_); }
  const T* operator->() const { return value_in(held_); }

  [[nodiscard]] const Error& error() const {
    const Error* error = std::get_if<1>(&held_);
    WEND_REQUIRE(error != nullptr);
    return *error;
  }

 private:
  static auto* value_in(auto& held) {
    auto* value = std::get_if<0>(&held);
    WEND_REQUIRE(value != nullptr);
    return value;
  }

  std::variant<T, Error> held_;
};

/// Success, or the reason for failure.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return !error_; }

  [[nodiscard]] const Error& error() const {
    WEND_REQUIRE(error_.has_value());
    return *error_;
  }

 private:
  std::optional<Error> error_;
};

}  // namespace wend
