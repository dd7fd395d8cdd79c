#include "check/softlocks.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.hpp"
#include "check/plans.hpp"

namespace wend::solver {
namespace {

/// Each takes a search of its own, and nobody reads more.
constexpr std::size_t most_reported = 1000;

/// The thing to blame, the region that is entered if there is no such thing, and whether it kills.
using Blame = std::tuple<ThingId, std::uint32_t, bool>;

struct Trap {
  Finding finding;
  /// What the way in takes on trust.
  std::vector<std::string> assumes;
};

std::vector<bool> exit_regions(const Puzzle& puzzle) {
  std::vector<bool> exits(puzzle.regions());
  for (std::size_t node = 0; node < puzzle.region_of.size(); ++node) {
    if (puzzle.ends_play[node]) exits[puzzle.region_of[node]] = true;
  }
  return exits;
}

// Those from which a player can surely get to somewhere that kills.
std::vector<bool> deadly_regions(const Web& web, const Puzzle& puzzle) {
  std::vector<bool> deadly(puzzle.regions());
  std::vector<std::uint32_t> fresh;
  const auto mark = [&](std::uint32_t region) {
    if (!deadly[region]) fresh.push_back(region);
    deadly[region] = true;
  };
  for (std::size_t node = 0; node < web.nodes().size(); ++node) {
    if (web.nodes()[node].deadly) mark(puzzle.region_of[node]);
  }
  while (!fresh.empty()) {
    const std::uint32_t region = fresh.back();
    fresh.pop_back();
    for (const std::uint32_t e : puzzle.in[region]) {
      if (puzzle.edges[e].sure && puzzle.edges[e].guard.empty()) mark(puzzle.edges[e].from);
    }
  }
  return deadly;
}

std::map<Blame, std::vector<Target>> brinks_of(Inquiry& inquiry) {
  const Puzzle& puzzle = inquiry.puzzle();
  const std::vector<bool> deadly = deadly_regions(inquiry.web(), puzzle);
  std::map<Blame, std::vector<Target>> brinks;
  for (std::uint32_t e = 0; e < puzzle.edges.size(); ++e) {
    const Edge& edge = puzzle.edges[e];
    if (!edge.sure) continue;
    const StateSets::Set states =
        inquiry.explorer()->brink(edge, inquiry.explorer()->certain(edge.from));
    if (states == StateSets::none) continue;
    brinks[{edge.cause, edge.cause ? 0 : edge.to, deadly[edge.to]}].push_back(
        {edge.from, states, e});
  }
  return brinks;
}

// Whether any step that trust could make sure is ever fatal. Only a leg that forces something can
// be in doubt for what it assumes.
bool may_hide_more(Inquiry& inquiry) {
  Explorer& explorer = *inquiry.explorer();
  const std::vector<Edge>& edges = inquiry.puzzle().edges;
  return std::any_of(edges.begin(), edges.end(), [&](const Edge& edge) {
    return (edge.sure || !inquiry.web()[edge.step.leg].forces.empty()) &&
           explorer.brink(edge, explorer.possible(edge.from)) != StateSets::none;
  });
}

// Empty if the budget runs out before a way in is found.
std::optional<Trap> trap_at(Inquiry& inquiry, PlanWriter& writer, std::span<const Target> brinks,
                            bool kills) {
  const std::optional<Way> way = inquiry.way_to(brinks);
  if (!way) return {};
  const Target& last = *std::find_if(brinks.begin(), brinks.end(), [&](const Target& brink) {
    return brink.region == way->end.region &&
           inquiry.explorer()->sets().holds(brink.states, way->end.values);
  });
  writer.follow(way->edges);
  writer.follow_fatal(last.edge);
  Trap trap{.assumes = writer.assumes()};
  Plan witness = writer.finish();

  const Web& web = inquiry.web();
  const Edge& edge = inquiry.puzzle().edges[last.edge];
  Thing about;
  if (edge.cause) {
    about = web[edge.cause];
  } else {
    const NodeId node = web[edge.step.leg].to;
    about = {cat("node ", node.index()), "a way with no way back", {}, web[node].at};
    witness.events.push_back({cat("take ", about.label)});
  }
  trap.finding =
      make_finding(kills ? "death-trap" : "softlock", std::move(about),
                   cat(kills ? "a player can die trapped" : "a player can get stuck", ": after \"",
                       witness.events.back().text, "\" no exit can be reached"));
  trap.finding.witness = std::move(witness);
  return trap;
}

}  // namespace

bool Softlocks::search(Inquiry& inquiry, std::vector<Fate>& fates) {
  const Puzzle& puzzle = inquiry.puzzle();
  Explorer* explorer = inquiry.explorer();
  if (explorer == nullptr || !explorer->go_backward(exit_regions(puzzle))) return complete_ = false;

  // A region counts as a trap only on the terms on which a finding would: if sure legs lead in.
  StateSets& sets = explorer->sets();
  std::vector<Fate> by_region(puzzle.regions(), Fate::unreached);
  for (std::uint32_t region = 0; region < puzzle.regions(); ++region) {
    const StateSets::Set lost = sets.without(explorer->possible(region), explorer->winning(region));
    const StateSets::Set surely_lost = sets.both(lost, explorer->certain(region));
    if (surely_lost == StateSets::none) continue;
    by_region[region] = lost == explorer->possible(region) ? Fate::trapped : Fate::risky;
  }
  std::map<Blame, std::vector<Target>> brinks = brinks_of(inquiry);
  if (sets.spent()) return complete_ = false;
  for (std::size_t node = 0; node < fates.size(); ++node)
    fates[node] = std::max(fates[node], by_region[puzzle.region_of[node]]);

  for (const auto& [cause, kills] : blamed_) brinks.erase({cause, 0, kills});
  for (const auto& [node, kills] : entered_)
    brinks.erase({ThingId(), puzzle.region_of[node.index()], kills});

  PlanWriter writer(inquiry.web(), puzzle);
  std::size_t tried = findings_.size();
  for (const auto& [blame, targets] : brinks) {
    const auto [cause, region, kills] = blame;
    if (++tried > most_reported) return complete_ = false;
    std::optional<Trap> trap = trap_at(inquiry, writer, targets, kills);
    complete_ = complete_ && trap.has_value();
    if (!trap) continue;
    std::erase_if(trap->assumes, [&](const std::string& assumption) {
      return std::count(assumed_.begin(), assumed_.end(), assumption) > 0;
    });
    if (!trap->assumes.empty())
      trap->finding.message += cat(", assuming that ", join(trap->assumes, " and that "));
    if (cause) {
      blamed_.emplace_back(cause, kills);
    } else {
      entered_.emplace_back(inquiry.web()[puzzle.edges[targets.front().edge].step.leg].to, kills);
    }
    findings_.push_back(std::move(trap->finding));
  }
  return complete_ &&
         (by_region[puzzle.start] != Fate::unreached || may_hide_more(inquiry) || sets.spent());
}

}  // namespace wend::solver
