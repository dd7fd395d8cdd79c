#include "check/planning/hub_paths.hpp"

#include <algorithm>
#include <bit>

#include "base/ranges.hpp"
#include <wend/base/result.hpp>

namespace wend::solver {
namespace {

constexpr std::uint32_t unreached = ~0U;
/// In place of a gain, for a fact that holds already.
constexpr std::uint32_t at_hand = unreached - 1;

class Fetcher {
 public:
  Fetcher(const Hubs& hubs, const Task& whole)
      : hubs_(hubs),
        whole_(whole),
        path_{{}, {whole.start, whole.initial_values()}},
        came_by_(whole.regions(), unreached) {}

  void take(std::uint32_t e) {
    WEND_REQUIRE(whole_.take(whole_.edges[e], path_.end.values));
    path_.edges.push_back(e);
    path_.end.region = whole_.edges[e].to;
  }

  void go(std::uint32_t region, std::span<const Test> wanted) {
    if (!hubs_.is_in_hub[region]) return;
    for (const std::uint32_t g : gains_for(region, wanted)) {
      const Hubs::Gain& gain = hubs_.gains[g];
      // It may have lain on the way to another.
      if (has(gain.gives)) continue;
      walk_to(whole_.edges[gain.edge].from);
      if (!has(gain.gives)) take(gain.edge);
    }
    walk_to(region);
  }

  Path finish() && { return std::move(path_); }

 private:
  [[nodiscard]] bool has(std::uint32_t fact) const {
    if (fact < whole_.regions()) return fact == path_.end.region;
    return path_.end.values[fact - whole_.regions()] == hubs_.best[fact - whole_.regions()];
  }
  [[nodiscard]] bool passes(const Test& test) const {
    return test.passes(path_.end.values[test.var.index()]);
  }

  /// Lists all that can be had from here, nearest first, and notes the gain that gives each.
  std::vector<std::uint32_t> survey(std::vector<std::uint32_t>& given_by) const {
    const auto can_pass = [&](const Test& test) {
      return passes(test) ||
             (hubs_.is(test.var, Fetched::flag) && test.passes(hubs_.best[test.var.index()]) &&
              given_by[hubs_.fact_of(test.var)] != unreached);
    };
    std::vector<std::uint32_t> facts = {path_.end.region};
    given_by[path_.end.region] = at_hand;
    for (std::size_t next = 0; next < facts.size(); ++next) {
      for (const std::uint32_t g : hubs_.waiting[facts[next]]) {
        const Hubs::Gain& gain = hubs_.gains[g];
        const Edge& edge = whole_.edges[gain.edge];
        if (!edge.sure || given_by[gain.gives] != unreached || has(gain.gives) ||
            given_by[edge.from] == unreached || !ranges::all_of(gain.guard, can_pass))
          continue;
        given_by[gain.gives] = g;
        facts.push_back(gain.gives);
      }
    }
    return facts;
  }

  /// The gains of the flags that are needed, in an order in which each can be reached.
  [[nodiscard]] std::vector<std::uint32_t> gains_for(std::uint32_t region,
                                                     std::span<const Test> wanted) const {
    std::vector<std::uint32_t> given_by(hubs_.facts(), unreached);
    const std::vector<std::uint32_t> facts = survey(given_by);
    std::vector<bool> is_needed(hubs_.facts());
    const auto need = [&](const Test& test) {
      if (passes(test)) return;
      if (hubs_.is(test.var, Fetched::flag)) is_needed[hubs_.fact_of(test.var)] = true;
      const auto counter = ranges::find(hubs_.counters, test.var, &Hubs::Counter::var);
      if (counter == hubs_.counters.end()) return;
      int lacking = std::countr_zero(test.allowed) - path_.end.values[test.var.index()];
      for (const std::uint32_t fact : facts) {
        if (lacking == 0) break;
        if (fact < whole_.regions() ||
            !ranges::contains(counter->keys, VarId(fact - whole_.regions())))
          continue;
        is_needed[fact] = true;
        --lacking;
      }
    };
    is_needed[region] = true;
    for (const Test& test : wanted) need(test);
    std::vector<std::uint32_t> needed;
    for (std::size_t i = facts.size(); --i > 0;) {
      if (!is_needed[facts[i]]) continue;
      const Hubs::Gain& gain = hubs_.gains[given_by[facts[i]]];
      is_needed[whole_.edges[gain.edge].from] = true;
      for (const Test& test : gain.guard) need(test);
      if (facts[i] >= whole_.regions()) needed.push_back(given_by[facts[i]]);
    }
    std::reverse(needed.begin(), needed.end());
    return needed;
  }

  void walk_to(std::uint32_t region) {
    std::vector<std::uint32_t> seen = {path_.end.region};
    came_by_[seen[0]] = at_hand;
    for (std::size_t next = 0; came_by_[region] == unreached; ++next) {
      WEND_REQUIRE(next < seen.size());
      for (const std::uint32_t g : hubs_.waiting[seen[next]]) {
        const Hubs::Gain& gain = hubs_.gains[g];
        if (gain.gives >= whole_.regions() || came_by_[gain.gives] != unreached ||
            !whole_.edges[gain.edge].sure || !holds(gain.guard, path_.end.values))
          continue;
        came_by_[gain.gives] = gain.edge;
        seen.push_back(gain.gives);
      }
    }
    std::vector<std::uint32_t> edges;
    for (; region != seen[0]; region = whole_.edges[edges.back()].from)
      edges.push_back(came_by_[region]);
    for (const std::uint32_t each : seen) came_by_[each] = unreached;
    std::for_each(edges.rbegin(), edges.rend(), [&](std::uint32_t e) { take(e); });
  }

  const Hubs& hubs_;
  const Task& whole_;
  Path path_;
  std::vector<std::uint32_t> came_by_;
};

}  // namespace

Path whole_path_of(const Hubs& hubs, const Task& whole, std::span<const std::uint32_t> edges,
                   std::uint32_t region, std::span<const Test> wanted) {
  Fetcher fetcher(hubs, whole);
  for (const std::uint32_t e : edges) {
    fetcher.go(whole.edges[e].from, whole.edges[e].guard);
    fetcher.take(e);
  }
  fetcher.go(region, wanted);
  return std::move(fetcher).finish();
}

}  // namespace wend::solver
