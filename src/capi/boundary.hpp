#pragma once

#include <cmath>
#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include <wend/base/limits.hpp>
#include <wend/level/level.hpp>
#include <wend/wend.h>

/// What every function of the C interface does on the way in and out.
namespace wend::capi {

/// Thrown inside `guarded`, which hands it to the caller.
struct Failure {
  wend_status status;
  Error error;
};

[[noreturn]] void refuse(std::string cause);
[[noreturn]] void unsupported(std::string cause);
[[noreturn]] void refuse_null(std::string_view name);
/// Must be called while an exception is being handled.
wend_status report_exception(wend_error** error) noexcept;

template <class Work>
wend_status guarded(wend_error** error, Work&& work) noexcept {
  if (error != nullptr) *error = nullptr;
  try {
    work();
    return WEND_OK;
  } catch (...) {
    return report_exception(error);
  }
}

template <class T>
T value_of(Result<T> result) {
  if (!result) throw Failure{WEND_BAD_INPUT, result.error()};
  return std::move(*result);
}

template <class T>
T& given(T* argument, std::string_view name) {
  if (argument == nullptr) refuse_null(name);
  return *argument;
}

/// Where a new handle is to go. It is null from here on, unless the call succeeds.
template <class T>
T*& cleared(T** argument, std::string_view name) {
  return given(argument, name) = nullptr;
}

/// Copies a struct that begins with its size. An older caller's may be as short as `first_size`,
/// and a newer one's longer, if the rest is zero.
void read_sized(const void* from, void* to, std::size_t size, std::size_t first_size,
                std::string_view name);

/// `first_size` is the size that the struct was first released with.
template <class T>
T sized(const T* argument, std::string_view name, std::size_t first_size = sizeof(T)) {
  T copy{};
  read_sized(&given(argument, name), &copy, sizeof copy, first_size, name);
  return copy;
}

[[noreturn]] void refuse_number(std::string_view name);

inline double checked(double number, std::string_view name) {
  if (!(std::abs(number) <= limits::coordinate)) refuse_number(name);
  return number;
}
inline Vec3 checked(const wend_vec3& vector, std::string_view name) {
  return {checked(vector.x, name), checked(vector.y, name), checked(vector.z, name)};
}
inline Spot checked(const wend_spot* spot, std::string_view name) {
  return {checked(given(spot, name).at, name), spot->frame};
}

inline wend_vec3 to_c(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline wend_spot to_c(const Spot& spot) { return {to_c(spot.at), spot.frame}; }

struct SpareScratch {
  std::mutex mutex;
  std::shared_ptr<wend_scratch> scratch;
};

/// A level, owned together by its handle and its games.
class SharedLevel {
 public:
  explicit SharedLevel(std::unique_ptr<const Level> made);

  /// Derived on first use, since routes and sight do without it.
  [[nodiscard]] const Web& web() const;

  std::unique_ptr<const Level> level;
  Result<std::vector<LevelDoor>> doors;
  mutable SpareScratch spare;

 private:
  mutable std::mutex deriving_;
  mutable std::optional<Web> web_;
};

}  // namespace wend::capi

struct wend_level {
  std::shared_ptr<const wend::capi::SharedLevel> shared;
  wend_about about;
  std::vector<wend_door> doors;
};
