#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "report/report.hpp"

namespace wend::report {

/// The findings and verdicts that a project already has, and that fail nothing.
class Baseline {
 public:
  static Result<Baseline> read(const std::filesystem::path& file);
  /// Replaces nothing but another baseline. Returns how many entries it wrote.
  static Result<std::size_t> write(const std::filesystem::path& file,
                                   std::span<const Checked> levels);

  /// Moves what it holds from the level's findings to `known`. An entry excuses one finding.
  void apply(Checked& checked) const;

  /// Holds nothing that an edit elsewhere would change, such as a line or a message.
  struct Entry {
    /// From the baseline's own folder.
    std::string file;
    std::string map;
    /// Or the name of a verdict.
    std::string rule;
    std::string subject = {};
    std::string label = {};
    std::string at = {};

    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

 private:
  std::filesystem::path folder_;
  /// By map.
  std::multimap<std::string, Entry> entries_;
};

}  // namespace wend::report
