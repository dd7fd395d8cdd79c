#include "check/monotone_softlocks.hpp"

#include <algorithm>

namespace wend::solver {

MonotoneSoftlocks::MonotoneSoftlocks(const Task& task, const Monotone& monotone,
                                     const std::vector<bool>& safe, std::uint64_t budget)
    : task_(task),
      monotone_(monotone),
      homing_(task, monotone, safe, budget),
      may_win_(task.regions()),
      may_lose_(task.regions()) {
  note_what_follows({task.start, task.initial_values()});
}

void MonotoneSoftlocks::note_what_follows(const SearchState& from) {
  StateSets& sets = homing_.bound().sets();
  const auto note = [&](std::uint32_t region, Values values) {
    (sets.holds(homing_.winning(region), values) ? may_win_ : may_lose_)[region] = true;
    return false;
  };
  if (!sets.spent())
    static_cast<void>(find_greedy_path(task_, {from, note, {}}, sets.steps_left() / 500));
}

std::optional<Path> MonotoneSoftlocks::path_into(std::uint32_t region, StateSets::Set states) {
  const int most_tries = is_complete_ ? 8 : 1;
  StateSets& sets = homing_.bound().sets();
  for (int tries = 0; tries < most_tries; ++tries) {
    states = homing_.bound().narrowed(region, states);
    if (sets.spent() || (states == StateSets::none && tries == 0)) return {};
    if (states == StateSets::none) break;
    const std::vector<std::uint8_t> end = sets.cheapest_member(states);
    const auto is_there = [&](std::uint32_t at, Values values) {
      return at == region && sets.holds(states, values);
    };
    const SearchQuery query{
        {task_.start, task_.initial_values()}, is_there, can_still_become(task_, end)};
    const std::uint64_t price = sets.steps_left() / 200;
    if (std::optional<Path> path = find_greedy_path(task_, query, price)) return path;
    sets.charge(price);
    std::vector<Test> alike;
    for (std::size_t v = end.size(); v-- > 0;) {
      if (task_.variables[v].irreversible) alike.push_back(Test::is(VarId(v), end[v]));
    }
    states = sets.subtract(states, sets.where(alike));
  }
  is_complete_ = false;
  return {};
}

std::optional<Path> MonotoneSoftlocks::lost_by(std::uint32_t e) {
  if (monotone_.is_harmless[e] || homing_.bound().sets().spent()) return {};
  const Edge& edge = task_.edges[e];
  std::optional<Path> path = path_into(edge.from, homing_.fatal_states(e));
  if (!path) return {};
  path->edges.push_back(e);
  path->end.region = edge.to;
  WEND_REQUIRE(task_.take(edge, path->end.values));
  note_what_follows(path->end);
  return path;
}

Fate MonotoneSoftlocks::fate_of(std::uint32_t region) {
  if (!may_win_[region] && !may_lose_[region]) {
    const std::optional<Path> path = path_into(region, homing_.bound().at(region));
    if (!path) return Fate::unreached;
    note_what_follows(path->end);
  }
  if (!may_lose_[region]) return Fate::reached;
  const bool is_lost = !may_win_[region] &&
                       homing_.bound().narrowed(region, homing_.winning(region)) == StateSets::none;
  return is_lost ? Fate::trapped : Fate::risky;
}

}  // namespace wend::solver
