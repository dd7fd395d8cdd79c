#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <wend/level/finding.hpp>
#include <wend/level/level.hpp>
#include <wend/level/web.hpp>

namespace wend {

enum class Verdict : std::uint8_t {
  completable,      ///< There is a plan over sure legs.
  not_completable,  ///< There is no way, even over legs that are merely possible.
  unknown,
};

/// What can become of a body at a node.
enum class Fate : std::uint8_t {
  unreached,
  reached,
  risky,    ///< Reached in some state from which no exit can be.
  trapped,  ///< Reached only in such states.
};

enum class SoftlockSearch : std::uint8_t {
  complete,
  cut_short,  ///< The budget ran out: there may be softlocks and unreachable items not reported.
  not_run,    ///< The level has no start, or a doubt that bears on all of it.
};

struct CheckOptions {
  /// Steps of work that the solver may spend. The default is some seconds' worth, in at most about
  /// 250 MB. Running out can make a verdict `unknown`; it never makes one wrong.
  std::uint64_t budget = 200'000'000;
  /// Also look for items that a step can lose for good. Each item takes a search of its own.
  bool missable = false;
};

/// Which of the three ways of judging a story ran. The first always does: a pass in which nothing
/// is ever lost, which proves what is out of reach.
struct Tiers {
  /// A plan was found and replayed, which proves the goal.
  bool plan = false;
  /// Every state of the goal's slice was searched, which finds every softlock.
  bool exact = false;
  /// Of the whole web, and of that slice.
  std::uint32_t variables = 0;
  std::uint32_t sliced_variables = 0;
};

struct Report {
  Verdict verdict = Verdict::unknown;
  /// Why the verdict is not `completable`.
  std::vector<std::string> reasons;
  /// What the plan takes on trust.
  std::vector<std::string> assumes;
  /// To the exit or, in a level without one, to every item.
  Plan plan;
  std::vector<Finding> findings;
  /// Findings that a waiver covers. They do not count against the level.
  std::vector<Finding> waived;
  SoftlockSearch softlock_search = SoftlockSearch::not_run;

  /// By `NodeId`. Empty if the web was not solved.
  std::vector<Fate> fates;
  std::uint32_t items = 0;
  std::uint32_t items_reached = 0;
  /// Sums of `Node::size`. What is trapped is also counted as reached.
  std::uint64_t reached = 0;
  std::uint64_t trapped = 0;
  /// Stretches of floor that nothing joins to the start. They are scenery, and no fault.
  std::uint32_t sealed_pockets = 0;

  /// For an `unknown`: the things whose doubts decide it, and the edits that would settle it.
  std::vector<ThingId> doubted = {};
  std::vector<Remedy> remedies = {};
  /// The sources of the waivers that covered a finding or settled a doubt.
  std::vector<Location> waivers_used = {};
  /// Set for a level that has a story.
  std::optional<Tiers> tiers = {};
  /// The questions that were left open for want of budget, other than the search for softlocks
  /// itself. With any, that search counts as cut short.
  std::vector<std::string> unsearched = {};
  /// As `Level::notes`.
  std::vector<std::string> notes = {};
  /// By `NodeId`, like `fates`: only steps that are not sure lead there.
  std::vector<bool> in_doubt = {};
};

/// Decides whether a level can be finished, and finds its softlocks and unreachable items.
/// `web` must be `level.derive()`; the report's ids refer to it.
[[nodiscard]] Report check(const Level& level, const Web& web, const CheckOptions& options = {});

/// The same for a web that a game built itself.
[[nodiscard]] Report check(const Web& web, const CheckOptions& options = {});

}  // namespace wend
