#include "check/planning/explorer.hpp"

#include <algorithm>
#include <deque>

#include "check/planning/hub_access.hpp"
#include "check/planning/ordering.hpp"
#include "search/heap.hpp"

namespace wend::solver {
namespace {

/// The steps after which a search first looks for a better order of the variables.
constexpr std::uint64_t first_reordering = 100'000;

}  // namespace

Explorer::Explorer(const Task& task, std::uint64_t budget, std::vector<bool> sought)
    : whole_(task), budget_(budget), sought_(std::move(sought)), sets_({}, 0) {}

Explorer::Set Explorer::grown_by(std::uint32_t e, std::size_t which) {
  const std::vector<Set>& table = tables_[which];
  const Edge& edge = searched().edges[e];
  const Set open = access(hub_edges, which == sure_legs ? Legs::sure : Legs::any, e);
  if (which >= to_exit) {
    return sets_.unite_intersection(table[edge.from], sets_.preimage(table[edge.to], edge),
                                    sets_.intersect(possible(edge.from), open));
  }
  // What comes in by a region's only edge holds all that came before.
  const bool has_one_way_in = searched().in[edge.to].size() == 1 && edge.to != searched().start;
  const Set kept = has_one_way_in ? StateSets::none : table[edge.to];
  const Set source = sets_.intersect(table[edge.from], open);
  if (edge.effects.empty()) return sets_.unite_intersection(kept, source, sets_.where(edge.guard));
  return transitions_[e] ? sets_.unite_image(kept, source, *transitions_[e])
                         : sets_.unite(kept, sets_.image(source, edge, edge.effects.size()));
}

void Explorer::propagate(std::size_t which) {
  std::vector<Set>& table = tables_[which];
  const bool forward = which < to_exit;
  // Each region keeps the edges whose far end has grown since it last drew on them.
  std::vector<std::vector<std::uint32_t>> pending(searched().regions());
  std::vector<bool> listed(searched().edges.size());
  std::deque<std::uint32_t> narrow;
  // What is new in `region` is known in `origin`, so only an edge that changes it need lead there.
  const auto enqueue_edges = [&](std::uint32_t region, std::uint32_t origin) {
    for (const std::uint32_t e : forward ? searched().out[region] : searched().in[region]) {
      const Edge& edge = searched().edges[e];
      const std::uint32_t far = forward ? edge.to : edge.from;
      if (listed[e] || (which == sure_legs && !edge.sure) ||
          (far == origin && edge.effects.empty()))
        continue;
      listed[e] = true;
      if (pending[far].empty() && searched().is_narrow[far]) narrow.push_back(far);
      pending[far].push_back(e);
    }
  };
  const std::uint64_t steps = sets_.steps_left();
  std::uint64_t reorder_at = first_reordering;
  const auto draw_on_pending = [&](std::uint32_t region) {
    bool grew = false;
    while (!pending[region].empty() && !sets_.spent()) {
      if (sets_.needs_collection()) sets_.collect_garbage(tables_);
      const std::uint32_t e = pending[region].back();
      pending[region].pop_back();
      listed[e] = false;
      const Set grown = grown_by(e, which);
      if (grown == table[region]) continue;
      table[region] = grown;
      const Edge& edge = searched().edges[e];
      enqueue_edges(region, !edge.effects.empty() ? region : forward ? edge.from : edge.to);
      grew = true;
      if (forward && steps - sets_.steps_left() > reorder_at && !sets_.spent()) {
        const bool helped = sets_.reorder(tables_, grown, reorder_at);
        reorder_at = (steps - sets_.steps_left()) * (helped ? 2 : 3);
      }
    }
    return grew;
  };
  for (std::uint32_t region = 0; region < table.size(); ++region) {
    if (table[region] != StateSets::none) enqueue_edges(region, region);
  }
  for (bool busy = true; busy && !sets_.spent();) {
    busy = false;
    sets_.charge(tour_.size());
    // Some keys are wanted in a branch that comes before their own.
    std::reverse(tour_.begin(), tour_.end());
    for (const std::uint32_t region : tour_) {
      busy = draw_on_pending(region) || busy;
      for (; !narrow.empty(); narrow.pop_front()) busy = draw_on_pending(narrow.front()) || busy;
    }
  }
}

bool Explorer::explore_forward() {
  if (!sought_.empty() && !whole_.has_story) hubs_ = find_hubs(whole_);
  if (sought_.empty() || !whole_.has_story) return run_forward(budget_);
  const std::uint64_t trial = budget_ / 200;
  if (run_forward(trial)) {
    sets_.grant(budget_ - trial);
    return true;
  }
  slice_ = slice_for(whole_, sought_, budget_ / 20);
  return run_forward(budget_ - trial);
}

Explorer::Set Explorer::only(Values values) {
  std::vector<Test> tests;
  tests.reserve(values.size());
  for (std::size_t v = values.size(); v-- > 0;) {
    if (!searched().variables[v].unknown && !searched().variables[v].is_sliced_off)
      tests.push_back(Test::is(VarId(v), values[v]));
  }
  return sets_.where(tests);
}

bool Explorer::run_forward(std::uint64_t budget) {
  sets_ = StateSets(searched().variables, budget);
  tables_ = {};
  std::fill_n(tables_.begin(), hub_regions, std::vector<Set>(whole_.regions(), StateSets::none));
  if (sets_.spent()) return false;
  if (hubs_) {
    auto [any, sure] = access_in(*hubs_, whole_, sets_);
    tables_[hub_regions] = std::move(any.regions);
    tables_[hub_regions + 1] = std::move(sure.regions);
    tables_[hub_edges] = std::move(any.edges);
    tables_[hub_edges + 1] = std::move(sure.edges);
  }
  tour_ = euler_tour(searched());
  transitions_.clear();
  for (const Edge& edge : searched().edges)
    transitions_.push_back(edge.effects.empty() ? std::nullopt : sets_.transition_for(edge));
  tables_[any_legs][whole_.start] = only(whole_.initial_values());
  if (!searched().all_sure) {
    tables_[sure_legs] = tables_[any_legs];
    propagate(sure_legs);
    tables_[any_legs] = tables_[sure_legs];
  }
  propagate(any_legs);
  for (std::uint32_t region = 0; hubs_ && region < whole_.regions(); ++region) {
    for (const Legs legs : {Legs::any, Legs::sure}) {
      std::vector<Set>& table = tables_[legs == Legs::any ? any_legs : sure_legs];
      table[region] = sets_.intersect(table[home(region)], access(hub_regions, legs, region));
    }
  }
  return !sets_.spent();
}

bool Explorer::run_backward(const std::vector<bool>& regions, std::size_t which) {
  std::vector<Set>& table = tables_[which];
  for (std::uint32_t region = 0; region < regions.size(); ++region) {
    if (regions[region])
      table[home(region)] =
          sets_.unite(table[home(region)], access(hub_regions, Legs::any, region));
  }
  propagate(which);
  for (std::uint32_t region = 0; hubs_ && region < regions.size(); ++region)
    table[region] = table[home(region)];
  return !sets_.spent();
}

bool Explorer::explore_backward(const std::vector<bool>& exits) {
  return run_backward(exits, to_exit);
}

bool Explorer::explore_toward(const std::vector<bool>& regions) {
  return run_backward(regions, to_other);
}

Coverage Explorer::coverage() {
  Coverage coverage;
  for (const Set set : tables_[any_legs]) coverage.regions.push_back(set != StateSets::none);
  for (std::uint32_t e = 0; e < whole_.edges.size(); ++e) {
    const Set guard = sets_.where(searched().edges[e].guard);
    coverage.edges.push_back(sets_.intersect(before(e, Legs::any), guard) != StateSets::none);
  }
  if (!slice_) return coverage;
  return Relaxation(whole_).reach_from(whole_.start, whole_.initial_values(),
                                       [&](const Edge& edge) {
                                         const std::size_t e = &edge - whole_.edges.data();
                                         return !slice_->kept[e] || coverage.edges[e];
                                       });
}

bool Explorer::may_have_effect(const Edge& edge, std::size_t index) {
  const Set before = sets_.image(possible(edge.from), edge, index);
  return sets_.intersect(before, sets_.where(edge.effects[index].guard)) != StateSets::none ||
         sets_.spent();
}

Explorer::Set Explorer::before(std::uint32_t e, Legs legs) {
  const std::uint32_t from = searched().edges[e].from;
  return sets_.intersect(legs == Legs::any ? possible(from) : certain(from),
                         access(hub_edges, legs, e));
}

Explorer::Set Explorer::ready_for(std::uint32_t e, Set set) {
  return hubs_ ? sets_.intersect(set, sets_.where(whole_.edges[e].guard)) : set;
}

Explorer::Set Explorer::fatal_states(std::uint32_t e, Legs legs) {
  const Edge& edge = searched().edges[e];
  if (edge.leaves_a_goal || (slice_ && !slice_->kept[e])) return StateSets::none;
  if (edge.from == edge.to && !edge.changes_something()) return StateSets::none;
  const Set lost = sets_.subtract(possible(edge.to), winning(edge.to));
  if (lost == StateSets::none) return StateSets::none;
  const Set fatal = sets_.intersect(sets_.intersect(before(e, legs), winning(edge.from)),
                                    sets_.preimage(lost, edge));
  return ready_for(e, fatal);
}

Explorer::Set Explorer::losing_states(std::uint32_t e, std::span<const Test> tests) {
  const Edge& edge = searched().edges[e];
  const std::vector<Set>& leading = tables_[to_other];
  const Set after =
      sets_.subtract(sets_.intersect(winning(edge.to), sets_.where(tests)), leading[edge.to]);
  return ready_for(e, sets_.intersect(sets_.intersect(before(e, Legs::sure), leading[edge.from]),
                                      sets_.preimage(after, edge)));
}

// Every state that is looked at can be reached, so where changes are for good no step is wasted.
std::optional<std::vector<std::uint32_t>> Explorer::trace_back(SearchState end) {
  struct Visit {
    SearchState state;
    std::uint32_t edge = 0;
    std::size_t next = 0;
  };
  const Task& task = searched();
  const std::vector<std::uint8_t> initial = task.initial_values();
  const auto changes_in = [&](Values values) {
    std::size_t changes = 0;
    for (std::size_t v = 0; v < values.size(); ++v)
      changes += values[v] != initial[v] && !task.variables[v].is_sliced_off ? 1 : 0;
    return changes;
  };
  std::vector<Visit> visits;
  std::vector<std::pair<std::size_t, std::size_t>> open;
  std::vector<Set> seen(task.regions(), StateSets::none);
  const auto offer = [&](Visit visit) {
    seen[visit.state.region] = sets_.unite(seen[visit.state.region], only(visit.state.values));
    sets_.charge(initial.size());
    search::push(open, {changes_in(visit.state.values), visits.size()});
    visits.push_back(std::move(visit));
  };
  end.region = home(end.region);
  offer({std::move(end)});
  while (!open.empty() && !sets_.spent()) {
    auto [changes, at] = search::pop(open);
    if (changes == 0 && visits[at].state.region == task.start) {
      std::vector<std::uint32_t> edges;
      for (; at != 0; at = visits[at].next) edges.push_back(visits[at].edge);
      return edges;
    }
    const Set state = only(visits[at].state.values);
    for (const std::uint32_t e : task.in[visits[at].state.region]) {
      const Edge& edge = task.edges[e];
      if (!edge.sure) continue;
      Set earlier = sets_.intersect(sets_.preimage(state, edge), certain(edge.from));
      earlier = sets_.intersect(earlier, access(hub_edges, Legs::sure, e));
      for (;;) {
        earlier = sets_.subtract(earlier, seen[edge.from]);
        if (earlier == StateSets::none || sets_.spent()) break;
        offer({{edge.from, sets_.cheapest_member(earlier)}, e, at});
      }
    }
  }
  return {};
}

}  // namespace wend::solver
