#include "check/ways.hpp"

#include <algorithm>
#include <queue>
#include <string>
#include <tuple>
#include <unordered_map>

namespace wend::solver {
namespace {

constexpr std::size_t most_bytes = std::size_t{96} << 20;
// Storing a state costs about as much as this many steps on a set of states.
constexpr std::uint64_t price_of_a_state = 20;
// A few thousand states.
constexpr std::uint64_t small_puzzle = 100'000;

enum class Strategy : std::uint8_t { shortest, eager };

class Searcher {
 public:
  Searcher(const Puzzle& puzzle, const Quest& quest, Strategy strategy)
      : puzzle_(puzzle), quest_(quest), eager_(strategy == Strategy::eager) {}

  std::optional<Way> run(std::uint64_t budget) {
    offer({quest_.from.region}, quest_.from.values);
    std::vector<std::uint8_t> values;
    while (!open_.empty() && work_ <= budget && bytes_ <= most_bytes) {
      const std::uint32_t index = std::get<3>(open_.top());
      open_.pop();
      const Visit visit = visits_[index];
      if (!is_news(visit)) continue;
      const Values held = values_of(visit);
      if (quest_.arrived(visit.region, held)) return way_to(index);
      for (const std::uint32_t e : puzzle_.out[visit.region]) {
        const Edge& edge = puzzle_.edges[e];
        ++work_;
        values.assign(held.begin(), held.end());
        if (!edge.sure || !puzzle_.take(edge, values)) continue;
        if (quest_.allowed && !quest_.allowed(edge.to, values)) continue;
        const bool changed = !std::equal(held.begin(), held.end(), values.begin());
        offer({edge.to, index, e, visit.changes + (changed ? 1 : 0), visit.edges + 1}, values);
      }
    }
    return {};
  }

 private:
  struct Visit {
    std::uint32_t region = 0;
    std::uint32_t parent = 0;
    std::uint32_t edge = 0;
    std::uint32_t changes = 0;
    std::uint32_t edges = 0;
    std::uint32_t state = 0;
  };
  struct Known {
    const std::string* values;
    /// The state with its enablers as they began.
    std::uint32_t rest;
    std::int32_t gains;
  };

  [[nodiscard]] Values values_of(const Visit& visit) const {
    const std::string& bytes = *states_[visit.state].values;
    return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  }

  std::uint32_t number(Values values) {
    const auto index = static_cast<std::uint32_t>(states_.size());
    const auto [entry, fresh] = numbers_.try_emplace({values.begin(), values.end()}, index);
    if (!fresh) return entry->second;
    bytes_ += values.size() + 128;
    states_.push_back({&entry->first, index, 0});
    if (!eager_) return index;
    std::vector<std::uint8_t> rest(values.begin(), values.end());
    for (std::size_t i = 0; i < rest.size(); ++i) {
      const Slot& slot = puzzle_.slots[i];
      if (slot.lasting && rest[i] != slot.initial) ++states_[index].gains;
      if (slot.enabler) rest[i] = slot.initial;
    }
    const std::uint32_t without_enablers = number(rest);
    states_[index].rest = without_enablers;
    return index;
  }

  void offer(Visit visit, Values values) {
    visit.state = number(values);
    work_ += price_of_a_state;
    bytes_ += 96;
    open_.emplace(-states_[visit.state].gains, visit.changes, visit.edges, visits_.size());
    visits_.push_back(visit);
  }

  // Records the visit unless one at least as good was made.
  bool is_news(const Visit& visit) {
    std::vector<Values>& rivals =
        tried_[std::uint64_t{states_[visit.state].rest} << 32 | visit.region];
    const Values held = values_of(visit);
    for (const Values rival : rivals) {
      ++work_;
      std::size_t i = 0;
      while (i < held.size() && (held[i] == rival[i] || held[i] == puzzle_.slots[i].initial)) ++i;
      if (i == held.size()) return false;
    }
    rivals.push_back(held);
    return true;
  }

  [[nodiscard]] Way way_to(std::uint32_t index) const {
    const Values values = values_of(visits_[index]);
    Way way{{}, {visits_[index].region, {values.begin(), values.end()}}};
    for (; index != 0; index = visits_[index].parent) way.edges.push_back(visits_[index].edge);
    std::reverse(way.edges.begin(), way.edges.end());
    return way;
  }

  using Rank = std::tuple<std::int32_t, std::uint32_t, std::uint32_t, std::uint32_t>;

  const Puzzle& puzzle_;
  const Quest& quest_;
  bool eager_;
  std::unordered_map<std::string, std::uint32_t> numbers_;
  std::vector<Known> states_;
  std::vector<Visit> visits_;
  std::unordered_map<std::uint64_t, std::vector<Values>> tried_;
  std::priority_queue<Rank, std::vector<Rank>, std::greater<>> open_;
  std::uint64_t work_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace

Predicate may_come_to(const Puzzle& puzzle, std::vector<std::uint8_t> end) {
  return [&puzzle, end = std::move(end)](std::uint32_t /*region*/, Values values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      const Slot& slot = puzzle.slots[i];
      if (slot.lasting && values[i] != slot.initial && values[i] != end[i]) return false;
    }
    return true;
  };
}

std::optional<Way> find_shortest_way(const Puzzle& puzzle, const Quest& quest,
                                     std::uint64_t budget) {
  return Searcher(puzzle, quest, Strategy::shortest).run(std::min(budget, small_puzzle));
}

std::optional<Way> find_eager_way(const Puzzle& puzzle, const Quest& quest, std::uint64_t budget) {
  return Searcher(puzzle, quest, Strategy::eager).run(budget);
}

}  // namespace wend::solver
