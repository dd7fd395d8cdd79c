#pragma once

#include <memory>
#include <mutex>
#include <optional>

namespace wend {

/// Something that is made when it is first needed, by whichever thread, and that copies share.
template <class T>
class Lazy {
 public:
  template <class Make>
  const T& get(const Make& make) const {
    std::call_once(shared_->once, [&] { shared_->value.emplace(make()); });
    return *shared_->value;
  }

 private:
  struct Shared {
    std::once_flag once;
    std::optional<T> value;
  };
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
};

}  // namespace wend
