#include "check/planning/hub_access.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/ranges.hpp"
#include "search/worklist.hpp"

namespace wend::solver {
namespace {

using Set = StateSets::Set;

class AccessFinder {
 public:
  AccessFinder(const Hubs& hubs, const Task& whole, StateSets& sets)
      : hubs_(hubs), whole_(whole), sets_(sets), tables_(first_counter + hubs.counters.size()) {}

  std::array<HubAccess, 2> run() && {
    std::vector<Set>& facts = tables_[all_facts];
    for (std::uint32_t region = 0; region < whole_.regions(); ++region)
      facts.push_back(hubs_.home[region] == region ? StateSets::all : StateSets::none);
    for (std::size_t v = 0; v < whole_.variables.size(); ++v)
      facts.push_back(whole_.variables[v].initial == hubs_.best[v] ? StateSets::all
                                                                   : StateSets::none);
    find(true);
    tables_[sure_facts] = facts;
    tables_[sure_edges] = tables_[all_edges];
    if (!whole_.all_sure) find(false);
    tables_[sure_facts].resize(whole_.regions());
    facts.resize(whole_.regions());
    return {HubAccess{facts, tables_[all_edges]}, {tables_[sure_facts], tables_[sure_edges]}};
  }

 private:
  enum Table : std::uint8_t { all_facts, all_edges, sure_facts, sure_edges, first_counter };

  void find(bool sure_only) {
    close(sure_only);
    for (std::size_t c = 0; c < hubs_.counters.size(); ++c) count(c);
    tables_[all_edges].clear();
    for (const Edge& edge : whole_.edges) {
      const Set open = hubs_.is_in_hub[edge.from] ? where(edge.from, edge.guard) : StateSets::all;
      tables_[all_edges].push_back(open);
      tidy();
    }
  }

  void tidy() {
    if (sets_.needs_collection()) sets_.collect_garbage(tables_);
  }

  Set where(const Test& test) {
    if (hubs_.is(test.var, Fetched::no)) return sets_.where({&test, 1});
    if (test.passes(whole_.variables[test.var.index()].initial)) return StateSets::all;
    if (hubs_.is(test.var, Fetched::flag)) {
      return test.passes(hubs_.best[test.var.index()]) ? tables_[all_facts][hubs_.fact_of(test.var)]
                                                       : StateSets::none;
    }
    const std::size_t c =
        ranges::find(hubs_.counters, test.var, &Hubs::Counter::var) - hubs_.counters.begin();
    const std::vector<Set>& at_least = tables_[first_counter + c];
    const std::size_t sum = hubs_.counters[c].doors.size() + std::countr_zero(test.allowed);
    return sum < at_least.size() ? at_least[sum] : StateSets::none;
  }

  Set where(std::uint32_t region, std::span<const Test> guard) {
    Set set = tables_[all_facts][region];
    for (const Test& test : guard) set = sets_.intersect(set, where(test));
    return set;
  }

  void close(bool sure_only) {
    std::vector<Set>& facts = tables_[all_facts];
    search::Worklist grown(facts.size());
    for (std::uint32_t region = 0; region < whole_.regions(); ++region) {
      if (facts[region] != StateSets::none) grown.add(region);
    }
    while (!grown.empty() && !sets_.spent()) {
      for (const std::uint32_t g : hubs_.waiting[grown.take()]) {
        const Hubs::Gain& gain = hubs_.gains[g];
        const Edge& edge = whole_.edges[gain.edge];
        if (sure_only && !edge.sure) continue;
        tidy();
        sets_.charge(1);
        const Set set = sets_.unite(facts[gain.gives], where(edge.from, gain.guard));
        if (std::exchange(facts[gain.gives], set) != set) grown.add(gain.gives);
      }
    }
  }

  // The keys in hand are those within reach, and the doors that are shut, less all the doors. Entry
  // n of the table is where the sum of the first two is at least n.
  void count(std::size_t c) {
    const Hubs::Counter& counter = hubs_.counters[c];
    const auto term = [&](VarId var) {
      if (hubs_.is(var, Fetched::flag)) return tables_[all_facts][hubs_.fact_of(var)];
      return where(Test::is(var, whole_.variables[var.index()].initial));
    };
    // A term that begins at the top of the diagram is cheap to add to those below it.
    std::vector<VarId> terms = counter.keys;
    terms.insert(terms.end(), counter.doors.begin(), counter.doors.end());
    std::stable_sort(terms.begin(), terms.end(), [&](VarId a, VarId b) {
      return sets_.first_level(term(a)) > sets_.first_level(term(b));
    });
    std::vector<Set>& at_least = tables_[first_counter + c];
    at_least.assign(terms.size() + 1, StateSets::none);
    at_least[0] = StateSets::all;
    for (std::size_t added = 1; added <= terms.size() && !sets_.spent(); ++added) {
      // A lower sum cannot come to a key in hand any more.
      const std::size_t lowest = added > counter.keys.size() ? added - counter.keys.size() : 0;
      for (std::size_t sum = added; sum > lowest; --sum) {
        tidy();
        at_least[sum] =
            sets_.unite_intersection(at_least[sum], at_least[sum - 1], term(terms[added - 1]));
      }
    }
  }

  const Hubs& hubs_;
  const Task& whole_;
  StateSets& sets_;
  std::vector<std::vector<Set>> tables_;
};

}  // namespace

std::array<HubAccess, 2> access_in(const Hubs& hubs, const Task& whole, StateSets& sets) {
  return AccessFinder(hubs, whole, sets).run();
}

}  // namespace wend::solver
