#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>

namespace wend {

/// A dense index that cannot be mixed up with an index of another kind. The default names nothing.
template <class Tag>
class Id {
 public:
  constexpr Id() = default;
  constexpr explicit Id(std::size_t index) : index_(static_cast<std::uint32_t>(index)) {}

  [[nodiscard]] constexpr std::uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != none; }
  friend constexpr auto operator<=>(Id, Id) = default;

 private:
  static constexpr std::uint32_t none = 0xFFFF'FFFF;
  std::uint32_t index_ = none;
};

}  // namespace wend
