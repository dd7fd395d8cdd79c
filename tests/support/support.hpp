#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <wend/base/result.hpp>

namespace wend::test {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;
using testing::UnorderedElementsAre;

/// The value, or else an exception that fails the test with the error's text.
template <class T>
T must(Result<T> result) {
  if (!result) throw std::runtime_error(to_string(result.error()));
  return std::move(*result);
}

/// The text of the error, or "" if there is none.
template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "" : to_string(result.error());
}

/// The same numbers from the same seed under every standard library.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  int below(int bound) { return static_cast<int>(engine_() % static_cast<unsigned>(bound)); }
  int between(int least, int most) { return least + below(most - least + 1); }
  bool percent(int chance) { return below(100) < chance; }
  double real(double least, double most) {
    return least + (most - least) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }

 private:
  std::mt19937_64 engine_;
};

/// Has RapidCheck run `property` on `cases` seeds, the same ones every time, and stops at the first
/// that fails an expectation. `size` runs from 0 to 100, and a failure is shrunk to the least size
/// that still shows it. WEND_SOAK multiplies the number of cases, and WEND_CASE=SEED,SIZE runs just
/// one. The `rare` cases are run as well: each shows a fault that only a soak would find again.
void for_all_seeds(int cases, const std::function<void(Dice& dice, int size)>& property,
                   std::initializer_list<std::pair<std::uint64_t, int>> rare = {});

/// A folder of its own, removed afterwards.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  std::filesystem::path write(const std::string& name, std::string_view text);

 private:
  std::filesystem::path path_;
};

[[nodiscard]] std::filesystem::path project(const std::string& relative);
[[nodiscard]] std::filesystem::path corpus(const std::string& relative);
[[nodiscard]] std::string contents(const std::filesystem::path& path);
/// With the first `from` replaced, which must be there.
[[nodiscard]] std::string replaced(std::string text, std::string_view from, std::string_view to);

/// For tests that read the corpus. Without it they are skipped, or in CI they fail.
class CorpusTest : public testing::Test {
 protected:
  void SetUp() override;
};

}  // namespace wend::test
