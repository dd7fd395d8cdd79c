#include "support/support.hpp"

#include <cstdlib>

#include <gtest/gtest-spi.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "text/parse.hpp"

namespace wend::test {
namespace fs = std::filesystem;

void for_all_seeds(int cases, const std::function<void(Dice& dice, int size)>& property,
                   std::initializer_list<std::pair<std::uint64_t, int>> rare) {
  if (const char* chosen = std::getenv("WEND_CASE")) {
    const std::vector<std::string_view> parts = split(chosen, ",");
    Dice dice(std::stoull(std::string(parts.at(0))));
    return property(dice, std::stoi(std::string(parts.at(1))));
  }
  for (const auto& [seed, size] : rare) {
    Dice dice(seed);
    property(dice, size);
  }
  const auto trial = [&] {
    const auto seed =
        *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
    const int size = *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 101));
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter catcher(&failures);
      Dice dice(seed);
      property(dice, size);
    }
    if (failures.size() == 0) return;
    const testing::TestPartResult& first = failures.GetTestPartResult(0);
    RC_FAIL(cat("line ", first.line_number(), ": ", first.message()));
  };
  const char* soak = std::getenv("WEND_SOAK");
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess =
      cases * static_cast<int>(parse_number(soak != nullptr ? soak : "").value_or(1));
  rc::detail::TestListenerAdapter quiet;
  const rc::detail::TestResult result =
      rc::detail::checkTestable(trial, rc::detail::TestMetadata(), params, quiet,
                                std::unordered_map<std::string, rc::detail::Reproduce>());
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

Folder::Folder() {
  std::string name = (fs::temp_directory_path() / "wend-test-XXXXXX").string();
  WEND_REQUIRE(mkdtemp(name.data()) != nullptr);
  path_ = name;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(const std::string& name, std::string_view text) {
  fs::create_directories((path_ / name).parent_path());
  EXPECT_EQ(refusal(write_file(path_ / name, text)), "");
  return path_ / name;
}

fs::path project(const std::string& relative) { return fs::path(WEND_SOURCE_DIR) / relative; }

fs::path corpus(const std::string& relative) {
  const char* given = std::getenv("WEND_CORPUS");
  return (given != nullptr ? fs::path(given) : project("../shared/corpus")) / relative;
}

std::string contents(const fs::path& path) { return must(read_file(path)); }

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  const std::size_t at = text.find(from);
  if (at == std::string::npos) throw std::runtime_error(cat("the text has no ", from));
  return text.replace(at, from.size(), to);
}

void CorpusTest::SetUp() {
  if (fs::is_directory(corpus(""))) return;
  if (std::getenv("CI") != nullptr) FAIL() << "CI needs the corpus at " << corpus("");
  GTEST_SKIP() << "no corpus at " << corpus("") << "; set WEND_CORPUS";
}

}  // namespace wend::test
