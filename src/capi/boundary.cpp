#include "capi/boundary.hpp"

#include <algorithm>
#include <new>
#include <stdexcept>

#include "base/text.hpp"
#include "text/unicode.hpp"

namespace wend::capi {
namespace {

struct OwnedError : wend_error {
  Error source;
  std::string whole;
};

/// Handing this one out takes no memory.
constexpr wend_error no_memory = {WEND_OUT_OF_MEMORY, 0, 0, "", "out of memory", "out of memory"};

Failure current_failure() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& exception) {
    return {WEND_FAILED, {exception.what()}};
  } catch (...) {
    return {WEND_FAILED, {"an unknown exception was thrown"}};
  }
}

}  // namespace

void refuse(std::string cause) { throw Failure{WEND_BAD_ARGUMENT, {std::move(cause)}}; }

wend_status report_exception(wend_error** error) noexcept {
  try {
    Failure failure = current_failure();
    if (error == nullptr) return failure.status;
    // The interface promises UTF-8, and a cause may quote any bytes of a file.
    std::string& cause = failure.error.message;
    if (valid_length(cause) < cause.size()) cause = printable(cause);
    auto* owned = new OwnedError{{}, failure.error, to_string(failure.error)};
    owned->status = failure.status;
    owned->line = owned->source.where.line;
    owned->column = owned->source.where.column;
    owned->file = owned->source.where.file.c_str();
    owned->cause = owned->source.message.c_str();
    owned->text = owned->whole.c_str();
    *error = owned;
    return failure.status;
  } catch (...) {
    if (error != nullptr) *error = const_cast<wend_error*>(&no_memory);
    return WEND_OUT_OF_MEMORY;
  }
}

void read_sized(const void* from, void* to, std::size_t size, std::size_t first_size,
                std::string_view name) {
  constexpr std::size_t largest = 4096;
  std::size_t claimed = 0;
  std::memcpy(&claimed, from, sizeof claimed);
  if (claimed < first_size || claimed > largest)
    refuse(cat(name, "->size is ", claimed, ", and must be the struct's sizeof"));
  size = std::min(size, claimed);
  const auto* bytes = static_cast<const unsigned char*>(from);
  if (std::any_of(bytes + size, bytes + claimed, [](unsigned char byte) { return byte != 0; })) {
    throw Failure{WEND_UNSUPPORTED,
                  {cat(name, " sets a field that wend ", wend_version(), " does not have")}};
  }
  std::memcpy(to, from, size);
}

void unsupported(std::string cause) { throw Failure{WEND_UNSUPPORTED, {std::move(cause)}}; }

void refuse_null(std::string_view name) { refuse(cat(name, " is null")); }

void refuse_number(std::string_view name) {
  refuse(cat(name, " must be a number of at most ", limits::coordinate, " in size"));
}

}  // namespace wend::capi

const char* wend_version() { return WEND_VERSION; }

void wend_error_free(wend_error* error) {
  if (error != &wend::capi::no_memory) delete static_cast<wend::capi::OwnedError*>(error);
}
