#pragma once

#include <cstring>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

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
  if (argument == nullptr) refuse(std::string(name) + " is null");
  return *argument;
}

/// Where a new handle is to go. It is null from here on, unless the call succeeds.
template <class T>
T*& cleared(T** argument, std::string_view name) {
  return given(argument, name) = nullptr;
}

/// Copies a struct that begins with its size. A newer caller's may be longer, if the rest is zero.
void read_sized(const void* from, void* to, std::size_t size, std::string_view name);

/// When one of these structs grows, its first size must be accepted still, and the rest zeroed.
template <class T>
T sized(const T* argument, std::string_view name) {
  T copy{};
  read_sized(&given(argument, name), &copy, sizeof copy, name);
  return copy;
}

double checked(double number, std::string_view name);
Vec3 checked(const wend_vec3& vector, std::string_view name);
Spot checked(const wend_spot* spot, std::string_view name);

inline wend_vec3 to_c(Vec3 vector) { return {vector.x, vector.y, vector.z}; }
inline wend_spot to_c(const Spot& spot) { return {to_c(spot.at), spot.frame}; }

/// A level, owned together by its handle and its games.
class SharedLevel {
 public:
  explicit SharedLevel(std::unique_ptr<const Level> made);

  /// Derived on first use, since routes and sight do without it.
  [[nodiscard]] const Web& web() const;

  std::unique_ptr<const Level> level;
  Result<std::vector<LevelDoor>> doors;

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
