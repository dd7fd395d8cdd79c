#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <wend/check/check.hpp>
#include <wend/level/level.hpp>
#include <wend/walk/walk.hpp>

// Results in every format. Whatever came from a level is escaped for where it goes.
namespace wend::report {

/// Whether text may use a terminal's colours.
enum class Colour : std::uint8_t { off, on };

/// A level and what checking it found.
struct Checked {
  /// Whether the search for softlocks was cut short, and no baseline excuses that.
  [[nodiscard]] bool cut_short() const {
    return report.softlock_search == SoftlockSearch::cut_short && !cut_short_known;
  }

  const Level* level = nullptr;
  Web web;
  Report report;
  /// What a baseline excuses: findings, which are then not in `report`, the verdict, and a search
  /// that was cut short.
  std::vector<Finding> known = {};
  bool verdict_known = false;
  bool cut_short_known = false;
  /// The indices of the baseline's entries that do so.
  std::vector<std::size_t> excuses = {};
  /// The baseline's entries for this level that no longer match anything.
  std::size_t mended = 0;
};

/// An entry of a baseline that no longer match anything. It fails nothing.
struct StaleEntry {
  /// The baseline.
  Location where;
  std::string message;
  /// As the entry has them.
  std::string file;
  std::string map;
  std::string rule;
  std::string subject;
};

/// The way into a softlock or a death trap, played.
struct Replayed {
  Finding finding;
  Walk walk;
};

/// A level and what came of walking it.
struct Walked {
  [[nodiscard]] bool walked() const {
    bool all = walk.walked();
    for (const Replayed& replayed : replays) all = all && replayed.walk.walked();
    return all;
  }
  /// Whether softlocks were to be replayed, and there may be some that were not found.
  [[nodiscard]] bool may_miss_softlocks() const {
    return softlock_search &&
           (softlock_search != SoftlockSearch::complete || !unknown_because.empty());
  }

  const Level* level = nullptr;
  Web web;
  Walk walk;
  std::vector<Replayed> replays;
  /// Set if softlocks were to be replayed.
  std::optional<SoftlockSearch> softlock_search = {};
  /// As in the `Report`, where an `unknown` bears on the walk or on its softlocks.
  std::vector<std::string> unknown_because = {};
  std::vector<ThingId> doubted = {};
  std::vector<Remedy> remedies = {};
};

/// Which of a walk's traces to show.
struct Traces {
  bool decisions = false;
  bool positions = false;
  bool ways = false;
};

struct Routed {
  Route route;
  /// For a row of a scenario file: where it is, the length that it lists, and whether the route
  /// bears that out.
  Location source = {};
  std::optional<double> expected = {};
  bool differs = false;
};

/// A map of a WAD that was given fresh nodes. With no segs, it was copied as it was.
struct RebuiltNodes {
  std::string name;
  std::size_t segs = 0;
  std::size_t subsectors = 0;
  std::size_t nodes = 0;
  bool extended = false;
  std::vector<std::string> notes;
};

[[nodiscard]] std::string_view name_of(Verdict verdict);
[[nodiscard]] std::string_view name_of(Severity severity);
[[nodiscard]] std::string_view name_of(RouteStatus status);
[[nodiscard]] std::string_view name_of(SoftlockSearch search);

/// One line, in the manner of a compiler.
[[nodiscard]] std::string error_text(const Error& error, Colour colour);

[[nodiscard]] std::string check_text(std::span<const Checked> levels, std::span<const Error> errors,
                                     std::span<const StaleEntry> stale, Colour colour);
/// The last line of that.
[[nodiscard]] std::string check_summary(std::span<const Checked> levels,
                                        std::span<const Error> errors,
                                        std::span<const StaleEntry> stale);
/// SARIF 2.1.0. `version` is wend's own.
[[nodiscard]] std::string check_sarif(std::span<const Checked> levels,
                                      std::span<const Error> errors,
                                      std::span<const StaleEntry> stale, std::string_view version);
/// The workflow commands that GitHub Actions turns into annotations, the worst first.
[[nodiscard]] std::string check_github(std::span<const Checked> levels,
                                       std::span<const Error> errors,
                                       std::span<const StaleEntry> stale);
[[nodiscard]] std::string check_json(std::span<const Checked> levels, std::span<const Error> errors,
                                     std::span<const StaleEntry> stale);

[[nodiscard]] std::string walk_text(std::span<const Walked> levels, Traces traces, Colour colour);
[[nodiscard]] std::string walk_json(std::span<const Walked> levels, std::span<const Error> errors,
                                    Traces traces);

/// The inputs of side-on walks, leg by leg, with their conditions.
[[nodiscard]] std::string inputs_json(std::span<const Walked> levels);
/// Whether a text begins as that does.
[[nodiscard]] bool is_inputs_json(std::string_view text);

[[nodiscard]] std::string info_text(std::span<const Level* const> levels, bool full);
[[nodiscard]] std::string info_json(std::span<const Level* const> levels,
                                    std::span<const Error> errors, bool full);

[[nodiscard]] std::string routes_text(std::span<const Routed> routes, int dimensions);
[[nodiscard]] std::string routes_json(std::span<const Routed> routes, int dimensions);

[[nodiscard]] std::string sight_text(const Sight& sight, int dimensions);
[[nodiscard]] std::string sight_json(const Sight& sight, int dimensions);
[[nodiscard]] std::string view_text(std::span<const Seen> seen, int dimensions);
[[nodiscard]] std::string view_json(std::span<const Seen> seen, int dimensions);

[[nodiscard]] std::string nodes_text(std::span<const RebuiltNodes> maps, std::string_view file);
[[nodiscard]] std::string nodes_json(std::span<const RebuiltNodes> maps,
                                     std::span<const Error> errors, std::string_view file);

/// What a command says when all that it did was to write a file.
[[nodiscard]] std::string written_json(std::string_view file, std::span<const Error> errors);

/// One level's part of the HTML report.
struct HtmlSection {
  std::string text;
  /// The files of the images that it draws from.
  std::set<std::string> images;
};

/// `walked` may be null, or else is for the same web.
[[nodiscard]] HtmlSection html_section(const Checked& checked, const Walked* walked, bool with_art);
/// A page that needs no other file. It reads the images.
[[nodiscard]] std::string html_page(std::span<const HtmlSection> sections,
                                    std::span<const Error> errors,
                                    std::span<const StaleEntry> stale);

/// The level with its floor coloured by fate, the plan numbered and the findings ringed.
/// `trails` are lines on its picture that a body went along.
[[nodiscard]] std::string svg(const Checked& checked,
                              std::span<const std::vector<Vec2>> trails = {});
/// One for each stretch of a walk without a warp. `sim` is one of the same level.
[[nodiscard]] std::vector<std::vector<Vec2>> trails_of(const Walk& walk, const Sim& sim);
/// What `wend draw` says of the file that it wrote.
[[nodiscard]] std::string drawn_json(const Checked& checked, std::string_view file);

}  // namespace wend::report
