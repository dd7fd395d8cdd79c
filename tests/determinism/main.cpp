// Holds wend's results against stored hashes, and those of several threads against those of one.
// Run it from the root of the checkout.
#include <algorithm>
#include <fstream>
#include <future>
#include <iostream>
#include <map>
#include <sstream>

#include "parts.hpp"

namespace wend::determinism {
namespace {

constexpr const char* hashes_file = "tests/determinism/hashes.txt";
constexpr const char* usage = R"(usage: wend_determinism [--print] [PREFIX...]

Checks the subjects whose names begin with a PREFIX, or all. With --print it gives their hashes, as
tests/determinism/hashes.txt holds them: the part, its hash, and how many results went into that.
)";

/// The rest of each line, by the name of its part.
using Hashes = std::map<std::string, std::string>;

Hashes stored_hashes() {
  std::ifstream in(hashes_file);
  if (!in) throw std::runtime_error(std::string("cannot read ") + hashes_file);
  Hashes hashes;
  for (std::string name, hash, results; in >> name >> hash >> results;)
    hashes[name] = hash.append(" ").append(results);
  return hashes;
}

std::string text_of(const Digest& digest) {
  std::ostringstream text;
  text.fill('0');
  text.width(16);
  text << std::hex << digest.hash() << std::dec << ' ' << digest.results();
  return text.str();
}

Digest answer(const Part& part) {
  Dice dice(1);
  Digest digest;
  part.ask(dice, digest);
  return digest;
}

class Trial {
 public:
  void fail(const std::string& part, const std::string& fault) {
    std::cerr << "determinism: " << part << ": " << fault << '\n';
    passed_ = false;
  }

  void run(const Subject& subject, bool with_threads) {
    const std::vector<Part> alone = subject.make();
    // A second world, so that the threads race for whatever is made on first use.
    const std::vector<Part> together = with_threads ? subject.make() : std::vector<Part>();
    for (std::size_t i = 0; i < alone.size(); ++i) {
      const std::string name = subject.name + "/" + alone[i].name;
      const Digest digest = answer(alone[i]);
      found_[name] = text_of(digest);
      if (digest.results() == 0) fail(name, "it has no results to hash");
      if (!with_threads) continue;
      std::future<Digest> other = std::async(std::launch::async, answer, std::cref(together[i]));
      const Digest own = answer(together[i]);
      if (other.get() != digest || own != digest) fail(name, "two threads differ from one");
    }
  }

  void compare(const Hashes& stored, bool whole) {
    for (const auto& [name, text] : found_) {
      const auto expected = stored.find(name);
      if (expected == stored.end()) {
        fail(name, "no hash is stored");
      } else if (expected->second != text) {
        fail(name, "gives " + text + " and not " + expected->second);
      }
    }
    for (const auto& [name, text] : stored) {
      if (whole && !found_.contains(name)) fail(name, "a hash is stored, but none was made");
    }
  }

  [[nodiscard]] const Hashes& found() const { return found_; }
  [[nodiscard]] bool passed() const { return passed_; }

 private:
  Hashes found_;
  bool passed_ = true;
};

int run(std::vector<std::string> arguments) {
  const bool print = std::erase(arguments, "--print") > 0;
  const bool whole = arguments.empty();
  std::vector<Subject> subjects = spaces();
  for (Subject& level : levels()) subjects.push_back(std::move(level));
  for (Subject& level : c_interface()) subjects.push_back(std::move(level));
  std::vector<Subject> chosen = whole ? subjects : std::vector<Subject>();
  for (const std::string& prefix : arguments) {
    const std::size_t before = chosen.size();
    std::copy_if(subjects.begin(), subjects.end(), std::back_inserter(chosen),
                 [&](const Subject& subject) { return subject.name.starts_with(prefix); });
    if (chosen.size() > before) continue;
    std::cerr << usage;
    return 2;
  }

  Trial trial;
  for (const Subject& subject : chosen) {
    try {
      trial.run(subject, !print);
    } catch (const std::runtime_error& error) {
      trial.fail(subject.name, error.what());
    }
  }
  if (print) {
    for (const auto& [name, text] : trial.found()) std::cout << name << ' ' << text << '\n';
    return trial.passed() ? 0 : 1;
  }
  trial.compare(stored_hashes(), whole);
  if (whole) compare_jobs();
  if (!trial.passed()) {
    std::cerr << "determinism: if the results were meant to change, run ./dev hashes\n";
    return 1;
  }
  std::cout << "determinism: " << trial.found().size()
            << " hashes hold, on one thread and on two\n";
  return 0;
}

}  // namespace
}  // namespace wend::determinism

int main(int argc, char** argv) {
  try {
    return wend::determinism::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "determinism: " << error.what() << '\n';
    return 1;
  }
}
