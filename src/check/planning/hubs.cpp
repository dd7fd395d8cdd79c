#include "check/planning/hubs.hpp"

#include <algorithm>
#include <deque>

#include "base/ranges.hpp"
#include "check/planning/hub_variables.hpp"

namespace wend::solver {
namespace {

constexpr std::uint32_t no_region = ~0U;
/// Of what is known in each region: a bit for each variable.
constexpr std::size_t most_bits = std::size_t{1} << 29;
/// For each edge, on average, in the searches for ways back.
constexpr std::size_t steps_an_edge = 200;

/// By variable: whether it surely has its best value.
class Known {
 public:
  Known() = default;
  explicit Known(std::size_t variables) : words_(variables / 64 + 1) {}

  [[nodiscard]] bool is_made() const { return !words_.empty(); }
  [[nodiscard]] bool has(VarId var) const { return (words_[var.index() / 64] & bit(var)) != 0; }
  void add(VarId var) { words_[var.index() / 64] |= bit(var); }
  void remove(VarId var) { words_[var.index() / 64] &= ~bit(var); }
  /// Keeps what both know. True if that is a change.
  bool meet(const Known& other) {
    bool is_changed = !is_made();
    if (is_changed) words_ = other.words_;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      is_changed |= (words_[i] & ~other.words_[i]) != 0;
      words_[i] &= other.words_[i];
    }
    return is_changed;
  }

 private:
  static std::uint64_t bit(VarId var) { return std::uint64_t{1} << var.index() % 64; }

  std::vector<std::uint64_t> words_;
};

search::Components parts_of(const Task& task) {
  std::vector<search::Lists::Entry> links;
  links.reserve(task.edges.size());
  for (const Edge& edge : task.edges) links.emplace_back(edge.from, edge.to);
  return search::strong_components({task.regions(), links});
}

/// Those that a player could come to if every guard held.
std::vector<std::uint32_t> live_edges(const Task& task) {
  std::vector<std::uint32_t> live;
  std::vector<std::uint32_t> regions = {task.start};
  std::vector<bool> seen(task.regions());
  seen[task.start] = true;
  for (std::size_t next = 0; next < regions.size(); ++next) {
    for (const std::uint32_t e : task.out[regions[next]]) {
      live.push_back(e);
      if (!seen[task.edges[e].to]) regions.push_back(task.edges[e].to);
      seen[task.edges[e].to] = true;
    }
  }
  return live;
}

class HubFinder {
 public:
  explicit HubFinder(const Task& task)
      : task_(task),
        parts_(parts_of(task)),
        live_(live_edges(task)),
        variables_(task, parts_, live_),
        homes_(parts_.count, no_region),
        is_hub_(parts_.count),
        has_open_toggle_(parts_.count),
        moves_(task.edges.size()),
        known_(task.regions()),
        visited_by_(task.regions(), no_region),
        steps_left_(steps_an_edge * live_.size()) {}

  std::optional<Hubs> run() && {
    find_homes();
    for (const std::uint32_t e : live_) {
      if (is_within_hub(task_.edges[e])) moves_[e] = variables_.move_guard(task_.edges[e]);
    }
    find_what_is_known();
    for (const std::uint32_t e : live_) {
      const Edge& edge = task_.edges[e];
      if (edge.from == edge.to || !is_within_hub(edge)) continue;
      const Known known = known_after(edge);
      if (!can_be_done_again(edge, known) || !can_be_undone(e, known))
        is_hub_[parts_.of[edge.from]] = false;
    }
    if (!ranges::contains(is_hub_, true)) return {};
    return hubs();
  }

 private:
  [[nodiscard]] bool is_within_hub(const Edge& edge) const {
    return parts_.of[edge.from] == parts_.of[edge.to] && is_hub_[parts_.of[edge.from]];
  }

  void find_homes() {
    for (std::size_t v = 0; v < task_.variables.size(); ++v) {
      const VarId var(v);
      if (variables_.fetched(var) == Fetched::no) continue;
      is_hub_[variables_.part_of(var)] = true;
      if (variables_.is_toggle(var) && task_.variables[v].initial == variables_.best(var))
        has_open_toggle_[variables_.part_of(var)] = true;
    }
    homes_[parts_.of[task_.start]] = task_.start;
    for (const std::uint32_t e : live_) {
      const Edge& edge = task_.edges[e];
      const std::uint32_t part = parts_.of[edge.to];
      if (part == parts_.of[edge.from]) continue;
      if (homes_[part] != no_region && homes_[part] != edge.to) is_hub_[part] = false;
      homes_[part] = edge.to;
    }
  }

  [[nodiscard]] Known known_after(const Edge& edge) const {
    Known known = known_[edge.from];
    for (const VarId var : variables_.best_after(edge)) known.add(var);
    for (const ConditionalEffect& effect : edge.effects) {
      for (const Assign& assign : effect.assigns) {
        if (assign.change != Change::set) known.remove(assign.var);
      }
    }
    return known;
  }

  void find_what_is_known() {
    std::deque<std::uint32_t> changed;
    for (std::uint32_t part = 0; part < parts_.count; ++part) {
      if (!is_hub_[part]) continue;
      known_[homes_[part]] = Known(task_.variables.size());
      changed.push_back(homes_[part]);
    }
    for (; !changed.empty(); changed.pop_front()) {
      for (const std::uint32_t e : task_.out[changed.front()]) {
        const Edge& edge = task_.edges[e];
        if (is_within_hub(edge) && known_[edge.to].meet(known_after(edge)))
          changed.push_back(edge.to);
      }
    }
  }

  /// Whoever has taken the edge `taken`, and so has what is `known`, can take this one.
  [[nodiscard]] bool is_open_after(const Edge& taken, std::uint32_t e, const Known& known) const {
    const auto holds = [&](const Test& test) {
      return known.has(test.var) && test.passes(variables_.best(test.var));
    };
    return moves_[e] && (task_.edges[e].sure || !taken.sure) && ranges::all_of(*moves_[e], holds);
  }

  [[nodiscard]] bool can_be_done_again(const Edge& edge, const Known& known) const {
    return ranges::any_of(task_.in[edge.to], [&](std::uint32_t e) {
      return task_.edges[e].from == edge.from && is_open_after(edge, e, known);
    });
  }

  // The way home will do, unless the player may have shut a door that was open at first.
  bool can_be_undone(std::uint32_t taken, const Known& known) {
    const Edge& edge = task_.edges[taken];
    const std::uint32_t part = parts_.of[edge.from];
    const auto is_back = [&](std::uint32_t region) {
      return region == edge.from || (region == homes_[part] && !has_open_toggle_[part]);
    };
    const auto leads_back = [&](std::uint32_t e) {
      return task_.edges[e].from == edge.to && is_open_after(edge, e, known);
    };
    if (is_back(edge.to) || ranges::any_of(task_.in[edge.from], leads_back)) return true;
    std::vector<std::uint32_t> regions = {edge.to};
    for (std::size_t next = 0; next < regions.size(); ++next) {
      for (const std::uint32_t e : task_.out[regions[next]]) {
        const std::uint32_t to = task_.edges[e].to;
        if (steps_left_ == 0) return false;
        --steps_left_;
        if (visited_by_[to] == taken || !is_open_after(edge, e, known)) continue;
        if (is_back(to)) return true;
        visited_by_[to] = taken;
        regions.push_back(to);
      }
    }
    return false;
  }

  void add_gains(std::uint32_t e, Hubs& hubs) const {
    const Edge& edge = task_.edges[e];
    const std::optional<std::vector<Test>>& move = moves_[e];
    if (move && edge.from != edge.to) hubs.gains.push_back({e, *move, edge.to});
    if (variables_.is_choice(edge)) return;
    for (const ConditionalEffect& effect : edge.effects) {
      for (const Assign& assign : effect.assigns) {
        if (hubs.is(assign.var, Fetched::flag))
          hubs.gains.push_back({e, variables_.gain_guard(edge, effect), hubs.fact_of(assign.var)});
      }
    }
  }

  [[nodiscard]] Hubs hubs() const {
    Hubs hubs{task_};
    for (std::uint32_t region = 0; region < task_.regions(); ++region) {
      hubs.is_in_hub.push_back(is_hub_[parts_.of[region]]);
      hubs.home.push_back(hubs.is_in_hub.back() ? homes_[parts_.of[region]] : region);
    }
    std::vector<VarId> kept;
    for (std::size_t v = 0; v < task_.variables.size(); ++v) {
      const VarId var(v);
      const bool is_fetched =
          variables_.fetched(var) != Fetched::no && is_hub_[variables_.part_of(var)];
      hubs.fetched.push_back(is_fetched ? variables_.fetched(var) : Fetched::no);
      hubs.best.push_back(variables_.best(var));
      if (hubs.is(var, Fetched::counter)) hubs.counters.push_back(variables_.counter(var));
      hubs.task.variables[v].is_sliced_off = is_fetched;
      hubs.task.variables[v].irreversible &= !is_fetched;
      kept.push_back(is_fetched ? VarId() : var);
    }
    std::vector<bool> listed(task_.edges.size());
    for (const std::uint32_t e : live_) {
      listed[e] = !is_within_hub(task_.edges[e]) || variables_.is_choice(task_.edges[e]);
      if (is_within_hub(task_.edges[e])) add_gains(e, hubs);
    }
    const auto is_fetched = [&](const Test& test) { return !kept[test.var.index()]; };
    for (Edge& edge : hubs.task.edges) {
      edge.from = hubs.home[edge.from];
      edge.to = hubs.home[edge.to];
      std::erase_if(edge.guard, is_fetched);
      for (ConditionalEffect& effect : edge.effects) std::erase_if(effect.guard, is_fetched);
    }
    hubs.task.rename(kept);
    hubs.task.index_edges(listed);

    std::vector<search::Lists::Entry> waits;
    for (std::uint32_t g = 0; g < hubs.gains.size(); ++g) {
      waits.emplace_back(task_.edges[hubs.gains[g].edge].from, g);
      for (const Test& test : hubs.gains[g].guard) {
        if (is_fetched(test)) waits.emplace_back(hubs.fact_of(test.var), g);
      }
    }
    hubs.waiting = {hubs.facts(), waits};
    return hubs;
  }

  const Task& task_;
  search::Components parts_;
  std::vector<std::uint32_t> live_;
  HubVariables variables_;
  // By component.
  std::vector<std::uint32_t> homes_;
  std::vector<bool> is_hub_;
  std::vector<bool> has_open_toggle_;
  /// By edge, its `move_guard`.
  std::vector<std::optional<std::vector<Test>>> moves_;
  // By region.
  std::vector<Known> known_;
  std::vector<std::uint32_t> visited_by_;
  std::size_t steps_left_;
};

}  // namespace

std::optional<Hubs> find_hubs(const Task& task) {
  if (task.variables.empty() || task.regions() * task.variables.size() > most_bits) return {};
  return HubFinder(task).run();
}

}  // namespace wend::solver
