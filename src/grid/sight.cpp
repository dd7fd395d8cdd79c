#include <cstdlib>

#include <wend/grid/sight.hpp>

namespace wend::grid {

bool detail::overtops(std::int64_t rise, std::uint32_t n, std::int64_t climb, std::uint32_t t) {
  const std::uint64_t left = static_cast<std::uint64_t>(std::abs(rise)) * n;
  const std::uint64_t right = static_cast<std::uint64_t>(std::abs(climb)) * t;
  if (rise >= 0) return climb >= 0 ? left > right : left != 0 || right != 0;
  return climb < 0 && left < right;
}

}  // namespace wend::grid
