#include "check/planning/state_sets.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <unordered_map>

namespace wend::solver {
namespace {

constexpr std::uint32_t leaf = ~0U;
constexpr std::size_t first_collection = std::size_t{1} << 18;
constexpr std::size_t most_words = std::size_t{1} << 24;
// More would save less work than they cost in misses of the cache.
constexpr std::size_t most_memos = std::size_t{1} << 17;
// Operations recurse once for each variable, and must fit the smallest stack that threads are
// given.
constexpr std::size_t most_variables = 1000;
// Together these make a key for a memo that is neither a set nor an `Op`.
constexpr std::uint32_t most_transitions = 1U << 22;
constexpr std::uint32_t most_mappings = 256;

std::uint32_t tag_of(std::uint64_t hash) {
  return static_cast<std::uint32_t>(hash >> 4) & ~static_cast<std::uint32_t>(most_words - 1);
}

bool is_in_use(const StateVariable& variable) { return !variable.is_sliced_off; }

using Branches = std::array<StateSets::Set, 64>;

}  // namespace

StateSets::StateSets(std::span<const StateVariable> variables, std::uint64_t budget)
    : variables_(variables.begin(), variables.end()),
      variable_at_(variables.size()),
      pool_{leaf, leaf},
      unique_(256),
      memos_(256),
      collect_at_(first_collection),
      budget_(std::count_if(variables.begin(), variables.end(), is_in_use) >
                      std::ptrdiff_t{most_variables}
                  ? -1
                  : static_cast<std::int64_t>(std::min(budget, std::uint64_t{1} << 62))) {
  std::iota(variable_at_.begin(), variable_at_.end(), 0);
  level_of_ = variable_at_;
}

std::uint64_t StateSets::hash_of(std::uint32_t level, const Set* branches) const {
  std::uint64_t hash = level * golden;
  for (unsigned value = 0; value < variables_[level].values; ++value) {
    hash = (hash + branches[value]) * golden;
  }
  return hash;
}

template <class Work>
StateSets::Set StateSets::memoized(std::uint32_t a, std::uint32_t b, std::uint32_t c, Work&& work) {
  const std::uint64_t hash = ((std::uint64_t{a} << 32 | b) * golden + c) * golden >> 40;
  const Memo& known = memos_[hash & (memos_.size() - 1)];
  if (known.keys[0] == a && known.keys[1] == b && known.keys[2] == c) return known.result;
  if (--budget_ < 0) return none;
  const Set result = work();
  memos_[hash & (memos_.size() - 1)] = {{a, b, c}, result};
  return result;
}

void StateSets::grow() {
  unique_.assign(unique_.size() * 2, none);
  for (Set set = 2; set < pool_.size(); set += 1U + variables_[pool_[set]].values) {
    const std::uint64_t hash = hash_of(pool_[set], &pool_[set + 1]);
    std::size_t at = hash >> 36 & (unique_.size() - 1);
    while (unique_[at] != none) at = (at + 1) & (unique_.size() - 1);
    unique_[at] = set | tag_of(hash);
  }
  memos_.assign(std::min(unique_.size() / 2, most_memos), {});
}

StateSets::Set StateSets::node(std::uint32_t level, const Set* branches) {
  const unsigned values = variables_[level].values;
  const auto same = [values](const Set* a, const Set* b, unsigned skip) {
    for (unsigned i = skip; i < values; ++i) {
      if (a[i] != b[i - skip]) return false;
    }
    return true;
  };
  if (same(branches, branches, 1)) return branches[0];
  const std::uint64_t hash = hash_of(level, branches);
  std::size_t at = hash >> 36 & (unique_.size() - 1);
  for (; unique_[at] != none; at = (at + 1) & (unique_.size() - 1)) {
    const Set known = unique_[at] ^ tag_of(hash);
    if (known >= most_words) continue;
    if (pool_[known] == level && same(&pool_[known + 1], branches, 0)) return known;
  }
  if (pool_.size() + 1 + values > most_words) {
    budget_ = -1;
    return none;
  }
  const auto made = static_cast<Set>(pool_.size());
  pool_.push_back(level);
  for (unsigned value = 0; value < values; ++value) pool_.push_back(branches[value]);
  unique_[at] = made | tag_of(hash);
  if (++nodes_ * 2 > unique_.size()) grow();
  return made;
}

StateSets::Set StateSets::node_like(Set likely, std::uint32_t level, const Set* branches) {
  bool same = pool_[likely] == level;
  for (unsigned value = 0; same && value < variables_[level].values; ++value) {
    same = pool_[likely + 1 + value] == branches[value];
  }
  return same ? likely : node(level, branches);
}

StateSets::Set StateSets::unite_intersection(Set base, Set a, Set b) {
  if (a < b) std::swap(a, b);
  if (b == none || base == all || base == a || base == b) return base;
  if (a == b) b = all;
  if (a == all || (b == all && base == none)) return a;
  return memoized(base, a, b, [&] {
    const std::uint32_t level = std::min({pool_[base], pool_[a], pool_[b]});
    Branches branches;
    for (unsigned value = 0; value < variables_[level].values; ++value) {
      branches[value] = unite_intersection(branch(base, level, value), branch(a, level, value),
                                           branch(b, level, value));
    }
    return node_like(base == none ? a : base, level, branches.data());
  });
}

StateSets::Set StateSets::subtract(Set a, Set b) {
  if (a == none || a == b || b == all) return none;
  if (b == none) return a;
  return memoized(a, b, static_cast<std::uint32_t>(Op::subtract), [&] {
    const std::uint32_t level = std::min(pool_[a], pool_[b]);
    Branches branches;
    for (unsigned value = 0; value < variables_[level].values; ++value) {
      branches[value] = subtract(branch(a, level, value), branch(b, level, value));
    }
    return node_like(a, level, branches.data());
  });
}

template <StateSets::Op op>
StateSets::Set StateSets::apply(Set set, const Assign& assign) {
  if (set == none) return none;
  const std::uint32_t target = level_of_[assign.var.index()];
  const std::uint32_t key =
      target << 8 | std::uint32_t{assign.value} << 2 | static_cast<std::uint32_t>(assign.change);
  return memoized(set, key, static_cast<std::uint32_t>(op), [&] {
    const std::uint32_t level = std::min(pool_[set], target);
    const unsigned values = variables_[level].values;
    Branches branches;
    std::fill_n(branches.begin(), values, none);
    for (unsigned value = 0; value < values; ++value) {
      if (level != target) {
        branches[value] = apply<op>(branch(set, level, value), assign);
      } else if constexpr (op == Op::preimage) {
        branches[value] = branch(set, level, assign.applied(value, values));
      } else {
        Set& into = branches[assign.applied(value, values)];
        into = unite(into, branch(set, level, value));
      }
    }
    return node_like(set, level, branches.data());
  });
}
template StateSets::Set StateSets::apply<StateSets::Op::image>(Set, const Assign&);
template StateSets::Set StateSets::apply<StateSets::Op::preimage>(Set, const Assign&);

StateSets::Set StateSets::image(Set set, const Edge& edge, std::size_t effects) {
  set = intersect(set, where(edge.guard));
  for (const ConditionalEffect& effect : std::span(edge.effects).first(effects)) {
    const Set guard = where(effect.guard);
    Set changed = intersect(set, guard);
    for (const Assign& assign : effect.assigns) changed = image(changed, assign);
    set = unite(changed, subtract(set, guard));
  }
  return set;
}

std::optional<StateSets::Transition> StateSets::transition_for(const Edge& edge) {
  std::vector<Mapping> mappings;
  // Passes on each value that the variable may have by now.
  const auto compose = [&](VarId var, auto&& becomes) {
    const unsigned values = variables_[level_of_[var.index()]].values;
    auto mapping = std::find_if(mappings.begin(), mappings.end(),
                                [&](const Mapping& each) { return each.var == var; });
    if (mapping == mappings.end()) {
      mapping = mappings.insert(mapping, {var});
      std::iota(mapping->to.begin(), mapping->to.begin() + values, 0);
    }
    for (std::uint8_t& value : std::span(mapping->to).first(values)) {
      if (value != Mapping::barred) value = becomes(value, values);
    }
  };
  for (const Test& test : edge.guard) {
    compose(test.var, [&](std::uint8_t value, unsigned /*values*/) {
      return test.passes(value) ? value : Mapping::barred;
    });
  }
  for (const ConditionalEffect& effect : edge.effects) {
    for (const Assign& assign : effect.assigns) {
      const auto is_own = [&](const Test& test) { return test.var == assign.var; };
      if (!effect.guard.empty() &&
          (effect.assigns.size() > 1 || !ranges::all_of(effect.guard, is_own)))
        return {};
      compose(assign.var, [&](std::uint8_t value, unsigned values) {
        const auto passes = [&](const Test& test) { return test.passes(value); };
        return ranges::all_of(effect.guard, passes) ? assign.applied(value, values) : value;
      });
    }
  }
  if (mappings.size() >= most_mappings || transitions_.size() >= most_transitions) return {};
  const auto [entry, fresh] =
      known_transitions_.try_emplace(mappings, Transition(transitions_.size()));
  if (fresh) sort_by_level(transitions_.emplace_back(std::move(mappings)));
  return entry->second;
}

void StateSets::sort_by_level(std::vector<Mapping>& mappings) const {
  std::sort(mappings.begin(), mappings.end(), [&](const Mapping& a, const Mapping& b) {
    return level_of_[a.var.index()] < level_of_[b.var.index()];
  });
}

StateSets::Set StateSets::unite_image(Set base, Set set, Transition transition,
                                      std::uint32_t first) {
  if (set == none || base == all) return base;
  const auto index = static_cast<std::uint32_t>(transition);
  if (first == transitions_[index].size()) return unite(base, set);
  return memoized(base, set, (most_transitions + index) * most_mappings + first, [&] {
    const Mapping& mapping = transitions_[index][first];
    const std::uint32_t target = level_of_[mapping.var.index()];
    const std::uint32_t level = std::min({pool_[base], pool_[set], target});
    const unsigned values = variables_[level].values;
    Branches branches;
    for (unsigned value = 0; value < values; ++value) branches[value] = branch(base, level, value);
    for (unsigned value = 0; value < values; ++value) {
      const unsigned to = level == target ? mapping.to[value] : value;
      if (to == Mapping::barred) continue;
      branches[to] = unite_image(branches[to], branch(set, level, value), transition,
                                 level == target ? first + 1 : first);
    }
    return node_like(base == none ? set : base, level, branches.data());
  });
}

StateSets::Set StateSets::preimage(Set set, const Edge& edge) {
  for (auto effect = edge.effects.rbegin(); effect != edge.effects.rend(); ++effect) {
    const Set guard = where(effect->guard);
    Set earlier = set;
    for (auto assign = effect->assigns.rbegin(); assign != effect->assigns.rend(); ++assign)
      earlier = preimage(earlier, *assign);
    set = unite(intersect(earlier, guard), subtract(set, guard));
  }
  return intersect(set, where(edge.guard));
}

StateSets::Set StateSets::where(std::span<const Test> guard) {
  Set set = all;
  for (const Test& test : guard) {
    const std::uint32_t level = level_of_[test.var.index()];
    Branches branches;
    for (unsigned value = 0; value < variables_[level].values; ++value) {
      branches[value] = test.passes(value) ? all : none;
    }
    set = intersect(set, node(level, branches.data()));
  }
  return set;
}

bool StateSets::holds(Set set, Values values) const {
  while (set > all) set = pool_[set + 1 + values[variable_at_[pool_[set]]]];
  return set == all;
}

std::vector<std::uint8_t> StateSets::cheapest_member(Set set) const {
  constexpr std::uint64_t never = ~std::uint64_t{0} / 2;
  struct Choice {
    std::uint64_t changes = never;
    std::uint8_t value = 0;
  };
  std::unordered_map<Set, Choice> best = {{none, {}}, {all, {0}}};
  const auto choose = [&](const auto& self, Set at) -> Choice {
    if (const auto known = best.find(at); known != best.end()) return known->second;
    const StateVariable& variable = variables_[pool_[at]];
    Choice choice;
    for (std::uint8_t value = 0; value < variable.values; ++value) {
      const std::uint64_t price = value == variable.initial ? 0
                                  : variable.irreversible   ? most_variables + 1
                                                            : 1;
      const std::uint64_t changes = self(self, pool_[at + 1 + value]).changes + price;
      if (changes < choice.changes) choice = {changes, value};
    }
    return best[at] = choice;
  };
  std::vector<std::uint8_t> values;
  values.reserve(variables_.size());
  for (const std::uint32_t level : level_of_) values.push_back(variables_[level].initial);
  while (set > all) {
    const std::uint8_t value = values[variable_at_[pool_[set]]] = choose(choose, set).value;
    set = pool_[set + 1 + value];
  }
  return values;
}

// A node that has moved is marked as a leaf, with its new number in its first branch.
StateSets::Set StateSets::copy(std::vector<std::uint32_t>& old_pool,
                               std::span<const std::uint32_t> moved_to, Set set) {
  if (set <= all) return set;
  if (old_pool[set] == leaf) return old_pool[set + 1];
  const std::uint32_t level = moved_to[old_pool[set]];
  const std::span branches(&old_pool[set + 1], variables_[level].values);
  bool is_on_top = true;
  for (Set& branch : branches) {
    branch = copy(old_pool, moved_to, branch);
    is_on_top = is_on_top && level < pool_[branch];
  }
  Set made = is_on_top ? node(level, branches.data()) : none;
  for (std::size_t value = 0; !is_on_top && value < branches.size(); ++value) {
    Branches only{};
    only[value] = all;
    made = unite_intersection(made, node(level, only.data()), branches[value]);
  }
  old_pool[set] = leaf;
  return old_pool[set + 1] = made;
}

void StateSets::collect_garbage(std::span<std::vector<Set>> tables) {
  std::vector<std::uint32_t> unmoved(variables_.size());
  std::iota(unmoved.begin(), unmoved.end(), 0);
  rebuild(tables, unmoved);
}

void StateSets::rebuild(std::span<std::vector<Set>> tables,
                        std::span<const std::uint32_t> moved_to) {
  const std::vector<StateVariable> old_variables = variables_;
  for (std::uint32_t variable = 0; variable < level_of_.size(); ++variable) {
    const std::uint32_t level = moved_to[level_of_[variable]];
    variables_[level] = old_variables[level_of_[variable]];
    variable_at_[level] = variable;
    level_of_[variable] = level;
  }
  for (std::vector<Mapping>& mappings : transitions_) sort_by_level(mappings);
  std::vector<std::uint32_t> old_pool = {leaf, leaf};
  old_pool.reserve(pool_.size());
  old_pool.swap(pool_);
  std::fill(unique_.begin(), unique_.end(), none);
  std::fill(memos_.begin(), memos_.end(), Memo{});
  nodes_ = 0;
  for (std::vector<Set>& table : tables) {
    for (Set& set : table) set = copy(old_pool, moved_to, set);
  }
  charge(nodes_);
  collect_at_ =
      std::max(first_collection, std::min(pool_.size() * 3, (pool_.size() + most_words) / 2));
}

}  // namespace wend::solver
