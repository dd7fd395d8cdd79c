#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <wend/base/id.hpp>
#include <wend/base/result.hpp>
#include <wend/geom/vec.hpp>

namespace wend::determinism {

/// SplitMix64 (Steele, Lea and Flood, 2014). It is one to one.
constexpr std::uint64_t mixed(std::uint64_t word) {
  word += 0x9E37'79B9'7F4A'7C15;
  word = (word ^ word >> 30) * 0xBF58'476D'1CE4'E5B9;
  word = (word ^ word >> 27) * 0x94D0'49BB'1331'11EB;
  return word ^ word >> 31;
}

/// The same numbers everywhere, which the standard's distributions are not. Compilers evaluate
/// arguments and operands in different orders, so throw twice in one expression only within braces.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  int below(std::size_t count) { return static_cast<int>(next() % count); }
  bool one_in(std::size_t count) { return below(count) == 0; }
  double real(double low, double high) {
    return low + (high - low) * (static_cast<double>(next() >> 11) * 0x1p-53);
  }
  Vec2 vec2(double reach) { return {real(-reach, reach), real(-reach, reach)}; }
  Vec3 vec3(double reach) {
    return {real(-reach, reach), real(-reach, reach), real(-reach, reach)};
  }

 private:
  std::uint64_t next() { return state_ = mixed(state_); }

  std::uint64_t state_;
};

/// Hashes numbers bit for bit.
class Digest {
 public:
  void add(const auto&... values) { (take(values), ...); }
  void add_all(const auto& values) {
    take(values.size());
    for (const auto& value : values) take(value);
  }
  /// Counts a result that took work: a route found, a wall hit. A hash of none would prove nothing.
  void count(bool telling = true) {
    take(telling);
    results_ += telling ? 1 : 0;
  }

  [[nodiscard]] std::uint64_t hash() const { return hash_; }
  [[nodiscard]] std::uint64_t results() const { return results_; }
  friend bool operator==(const Digest&, const Digest&) = default;

 private:
  template <class T>
    requires std::integral<T> || std::is_enum_v<T>
  void take(T value) {
    hash_ = mixed(hash_ ^ static_cast<std::uint64_t>(value));
  }
  void take(double value) { take(std::bit_cast<std::uint64_t>(value)); }
  void take(Vec2 v) { add(v.x, v.y); }
  void take(Vec3 v) { add(v.x, v.y, v.z); }
  template <class Tag>
  void take(Id<Tag> id) {
    take(id.index());
  }

  std::uint64_t hash_ = 0;
  std::uint64_t results_ = 0;
};

/// Questions for a world. Several threads ask them at once.
struct Part {
  std::string name;
  std::function<void(Dice&, Digest&)> ask;
};

struct Subject {
  std::string name;
  /// Makes a fresh world, which the parts then share.
  std::function<std::vector<Part>()> make;
};

/// Each space through its own interface, on seeded geometry.
std::vector<Subject> spaces();
/// The example levels, through `Level`.
std::vector<Subject> levels();
std::vector<Subject> c_interface();
/// Throws unless the program prints the same with one thread and with two.
void compare_jobs();

inline void must(const Result<void>& result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
}

template <class T>
T must(Result<T> result) {
  if (!result) must(Result<void>(result.error()));
  return std::move(*result);
}

template <class T>
std::shared_ptr<const T> shared(T value) {
  return std::make_shared<const T>(std::move(value));
}

}  // namespace wend::determinism
