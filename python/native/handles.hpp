#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <wend/wend.h>

// The native half of the Python package. It stands on the C interface, which checks every number,
// and `wend/*.py` gives it Python's own style.
namespace wend::python {

namespace nb = nanobind;

template <class T, void (*Free)(T*)>
using Owner = std::unique_ptr<T, std::integral_constant<decltype(Free), Free>>;

/// Becomes one of the exceptions of `wend.errors`.
struct Failure {
  std::shared_ptr<wend_error> error;
};

template <class Function, class... Arguments>
void call(Function function, Arguments... arguments) {
  wend_error* error = nullptr;
  if (function(arguments..., &error) != WEND_OK) throw Failure{{error, wend_error_free}};
}

/// For a function whose last argument before the error gets what it makes.
template <class T, class Function, class... Arguments>
T made_by(Function function, Arguments... arguments) {
  T made{};
  call(function, arguments..., &made);
  return made;
}

struct Level {
  Owner<wend_level, wend_level_free> handle;
};

template <class T, nb::ssize_t... Shape>
using ArrayIn = nb::ndarray<const T, nb::shape<Shape...>, nb::c_contig, nb::device::cpu>;
template <class T>
using ArrayOut = nb::ndarray<nb::numpy, T>;

/// x, y, z and the frame.
using Position = std::tuple<double, double, double, std::uint32_t>;

void bind_levels(nb::module_& module);
void bind_games(nb::module_& module);

}  // namespace wend::python
