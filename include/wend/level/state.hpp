#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <wend/level/web.hpp>

namespace wend {

/// The value of every variable of one web: all that changes in play, the body's position aside.
class State {
 public:
  /// As play begins.
  explicit State(const Web& web);

  std::uint8_t operator[](VarId var) const { return values_[var.index()]; }
  void set(VarId var, std::uint8_t value) { values_[var.index()] = value; }
  [[nodiscard]] bool allows(std::span<const Test> guard) const;
  /// Does the action if its guard holds, and says whether it did.
  bool perform(const Web& web, ActionId action);

  friend auto operator<=>(const State&, const State&) = default;

 private:
  std::vector<std::uint8_t> values_;
};

}  // namespace wend
