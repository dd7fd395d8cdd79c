#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace wend::grid {

/// How many bits `bits_at` is sure to return.
inline constexpr int bits_in_a_load = 56;

/// The bits from `at` on, lowest first. Eight bytes must be readable there.
inline std::uint64_t bits_at(const std::uint8_t* bytes, std::size_t at) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t word = 0;
  std::memcpy(&word, bytes + at / 8, sizeof word);
  return word >> at % 8;
}

inline void set_bit(std::uint8_t* bytes, std::size_t at, bool value) {
  bytes[at / 8] =
      static_cast<std::uint8_t>((bytes[at / 8] & ~(1U << at % 8)) | (value ? 1U << at % 8 : 0));
}

}  // namespace wend::grid
