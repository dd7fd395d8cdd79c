#pragma once

namespace wend::detail {

/// Prints the broken contract to standard error and aborts.
[[noreturn]] void contract_broken(const char* condition, const char* file, int line);

}  // namespace wend::detail

/// Stops on misuse of the API, in every build. Bad input is never asserted: it is an `Error`.
#define WEND_REQUIRE(condition) \
  ((condition) ? void() : ::wend::detail::contract_broken(#condition, __FILE__, __LINE__))

/// As `WEND_REQUIRE`, for checks too costly for a release build.
#ifdef NDEBUG
#define WEND_ASSERT(condition) static_cast<void>(0)
#else
#define WEND_ASSERT(condition) WEND_REQUIRE(condition)
#endif
