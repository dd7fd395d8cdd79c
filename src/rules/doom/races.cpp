#include "rules/doom/races.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <queue>
#include <set>

namespace wend::doom {
namespace {

/// Units a tic: what a runner keeps up round corners, and what nobody can beat. The second allows
/// for ways through cells being longer than the shortest.
constexpr double sure_pace = 14;
constexpr double best_pace = 26;
/// Tics to get up to speed from standing or turning round, and from crossing a line that was put on
/// the way to its lift or door.
constexpr double standing_start = 8;
constexpr double flying_start = 3;
constexpr double frozen_by_teleport = 18;
constexpr std::size_t labels_a_cell = 3;
constexpr std::size_t most_alike = 4;
/// Steps of work, each about one label looked at: for any map, and more for each of its cells.
constexpr std::size_t least_work = 1'500'000;
constexpr std::size_t work_a_cell = 500;
/// A race against something that moves for good strays no further than this from where it moves.
constexpr double widest_detour = 640;
constexpr std::uint64_t small_region = 128 * 128;
constexpr std::uint32_t none = ~0U;

/// A gate that the run opens for a while.
struct Target {
  GateId gate;
  Vec2 at;
  double deadline = 0;
  bool done = false;
};

/// When a sure runner and the best of all get somewhere, in tics since the run began.
struct Clock {
  double sure = 0;
  double best = 0;

  [[nodiscard]] Clock after(double distance) const {
    return {sure + distance / sure_pace, best + distance / best_pace};
  }
};

struct Label {
  CellId cell;
  Vec2 at;
  Clock clock;
  /// The last gate taken, as an index into the trail.
  std::uint32_t trail = none;
  /// A bit for each guard, change of state or doubt that the way here depends on.
  std::uint64_t needs = 0;

  bool operator<(const Label& other) const {
    return std::pair(clock.sure, cell) > std::pair(other.clock.sure, other.cell);
  }
};

Vec2 place_of(const Gate& gate, const Crossing& crossing) {
  return gate.kind == Gate::Kind::step ? (crossing.a + crossing.b) / 2 : crossing.a;
}

class Racer {
 public:
  explicit Racer(const Survey& survey)
      : survey_(survey), seen_(survey.lattice.cells().size()), races_from_(survey.gates.size()) {
    std::vector<search::Lists::Entry> by_sector;
    std::vector<search::Lists::Entry> by_line;
    std::vector<search::Lists::Entry> by_region;
    for (std::uint32_t g = 0; g < survey.gates.size(); ++g) {
      const Gate& gate = survey.gates[g];
      for (const SectorId sector : survey.conditions.sectors_of(gate.condition)) {
        by_sector.emplace_back(sector.index(), g);
      }
      for (const LineId line : gate.lines) by_line.emplace_back(line.index(), g);
      if (gate.to && gate.to != gate.from) by_region.emplace_back(gate.from.index(), g);
      if (gate.crossings.front().to != gate.crossings.front().beyond) warps_.emplace_back(g);
    }
    gates_by_sector_ = {survey.stage.plan().sectors.size(), by_sector};
    gates_by_region_ = {survey.regions.size(), by_region};
    settled_.resize(survey.regions.size());
    undone_.resize(survey.machinery.parts().size());
    for (const Mechanism& mechanism : survey.machinery.mechanisms()) {
      for (const Case& c : mechanism.cases)
        undone_[c.part.index()] = undone_[c.part.index()] || (c.changes && c.becomes == 0);
    }
    gates_by_line_ = {survey.stage.plan().lines.size(), by_line};
  }

  Races all() {
    // A way to one timed door may lead through another, so those that fell short are run again
    // with the first round's races as moves.

    for (const bool again : {false, true}) {
      hops_ = races_.size();
      for (const Mechanism& mechanism : survey_.machinery.mechanisms()) {
        mechanism_ = &mechanism;
        if (!mechanism.runs.empty()) find_approaches();
        for (const Run& run : mechanism.runs) race_against(run, again);
      }
    }
    std::vector<Race> races = at_the_start();
    return {std::move(races), work_ <= most_work_};
  }

 private:
  struct Seen {
    std::uint32_t search = 0;
    std::uint32_t count = 0;
    std::array<std::uint64_t, labels_a_cell> needs{};
  };
  struct Trail {
    std::uint32_t before = none;
    Act act;
  };

  void race_against(const Run& run, bool again) {
    bool aimed = false;
    std::set<std::tuple<RegionId, RegionId, bool>> leapt;
    // Small regions from which nothing was in reach. Another way into one will do no better.
    std::set<RegionId> barren;
    for (const LineId line : mechanism_->lines) {
      for (const std::uint32_t g : gates_by_line_[line.index()]) {
        const Gate& gate = survey_.gates[g];
        const bool known = gate.kind == Gate::Kind::leap &&
                           !leapt.emplace(gate.from, gate.to, gate.sure && !gate.daring).second;
        if (work_ > most_work_ || known || !gate.to || !approached_[gate.from.index()] ||
            is_roundabout(gate, line) || barren.contains(gate.to) ||
            (again && !fell_short_.contains({&run, GateId(g)}))) {
          continue;
        }
        if (!std::exchange(aimed, true)) aim(run);
        arrivals_.clear();
        if (!race_from(GateId(g), line)) fell_short_.insert({&run, GateId(g)});
        if (arrivals_.empty() && gate.moves() && !starts_.empty() &&
            survey_[gate.to].area < small_region)
          barren.insert(gate.to);
      }
    }
  }

  // Adds the guard of each race's first gate as it stands at rest, and goes on from a last gate
  // that starts races of its own.
  std::vector<Race> at_the_start() {
    std::vector<Race> all;
    for (const Race& race : races_) {
      const Gate& first = survey_[race.acts.front().gate];
      for (const Opening& opening : survey_.conditions.openings(first.condition)) {
        Race whole = race;
        if (!narrow(whole.acts.front(), opening.guard, opening.sure)) continue;
        all.push_back(whole);
        work_ += 20 * races_from_[race.acts.back().gate.index()].size();
        if (work_ > most_work_) continue;
        for (const std::uint32_t next : races_from_[race.acts.back().gate.index()]) {
          if (races_[next].mechanism == race.mechanism || !races_[next].returns) continue;
          Race longer = whole;
          const std::vector<Act>& more = races_[next].acts;
          if (!narrow(longer.acts.back(), more.front().guard, more.front().sure)) continue;
          longer.acts.insert(longer.acts.end(), more.begin() + 1, more.end());
          all.push_back(std::move(longer));
        }
      }
    }
    return all;
  }

  static bool narrow(Act& act, const Guard& guard, bool sure) {
    const std::optional<Guard> narrower = both(act.guard, guard);
    if (narrower) act = {act.gate, *narrower, act.sure && sure};
    return narrower.has_value();
  }

  // Marks the regions from which the mechanism might be set off. One that can move only once must
  // be come to without crossing its own lines.
  void find_approaches() {
    const bool only_once =
        std::all_of(mechanism_->cases.begin(), mechanism_->cases.end(), [&](const Case& c) {
          return c.changes && survey_.machinery.parts()[c.part.index()].stances.size() == 2 &&
                 c.becomes == 1 && !undone_[c.part.index()];
        });
    approached_.assign(survey_.regions.size(), !survey_.start || !only_once ||
                                                   mechanism_->special.trigger != Trigger::walk);
    if (approached_.empty() || approached_.front()) return;
    std::vector<RegionId> open = {survey_.region_of(survey_.lattice.at(*survey_.start))};
    approached_[open.front().index()] = true;
    while (!open.empty()) {
      const RegionId region = open.back();
      open.pop_back();
      for (const std::uint32_t g : gates_by_region_[region.index()]) {
        const Gate& gate = survey_.gates[g];
        const auto own = [&](LineId line) {
          return survey_.machinery.mechanism_of(line) == mechanism_;
        };
        if (approached_[gate.to.index()] ||
            (mechanism_->special.locks.empty() &&
             std::any_of(gate.lines.begin(), gate.lines.end(), own)))
          continue;
        approached_[gate.to.index()] = true;
        open.push_back(gate.to);
      }
    }
  }

  // Whether the gate leaps over a line that can be walked over, to much the same end.
  [[nodiscard]] bool is_roundabout(const Gate& gate, LineId line) const {
    const std::span<const std::uint32_t> others = gates_by_line_[line.index()];
    return gate.kind == Gate::Kind::leap &&
           std::any_of(others.begin(), others.end(), [&](std::uint32_t g) {
             const Gate& other = survey_.gates[g];
             return other.kind == Gate::Kind::step && survey_.leads_to(gate.from, other.from);
           });
  }

  [[nodiscard]] double tic_of(int moment) const { return run_->tics * moment / (moments - 1); }

  void aim(const Run& run) {
    run_ = &run;
    timed_.clear();
    all_targets_.clear();
    std::vector<GateId> gates;
    for (const Stroke& stroke : run.strokes) {
      for (const std::uint32_t g : gates_by_sector_[stroke.motion.sector.index()])
        gates.emplace_back(g);
    }
    std::sort(gates.begin(), gates.end());
    gates.erase(std::unique(gates.begin(), gates.end()), gates.end());
    for (const GateId id : gates) {
      const Gate& gate = survey_[id];
      const auto [entry, fresh] = timed_.try_emplace(gate.condition);
      if (fresh) entry->second = survey_.conditions.openings(gate.condition, run);
      work_ += fresh ? 40 * survey_.conditions.states_of(gate.condition) : 1;
      if (work_ > most_work_) return;
      std::uint64_t when = 0;
      for (const Opening& opening : entry->second) when |= opening.lasts() ? 0 : opening.when;
      if (when == 0 || gate.kind == Gate::Kind::kill) continue;
      all_targets_.push_back(
          {id, place_of(gate, gate.crossings.front()), tic_of(moments - std::countl_zero(when))});
    }
  }

  // Whether it sets off anything but the mechanism that is already at work.
  [[nodiscard]] bool does_more(const Gate& gate) const {
    return std::any_of(gate.lines.begin(), gate.lines.end(), [&](LineId line) {
      const Mechanism* mechanism = survey_.machinery.mechanism_of(line);
      return mechanism != mechanism_ && !mechanism->cases.empty();
    });
  }

  [[nodiscard]] bool is_pointless(const Gate& gate) const {
    return gate.moves() && gate.to && settled_[gate.to.index()] == search_ && !does_more(gate);
  }

  // Marks where plain moves lead from a region, once the run is over.
  void settle_in(RegionId start) {
    const auto left_open = [&](const Opening& opening) {
      return opening.sure &&
             std::all_of(opening.guard.begin(), opening.guard.end(), [&](const Test& test) {
               return std::any_of(run_->after.begin(), run_->after.end(), [&](const Assign& a) {
                 return a.var == test.var && test.passes(a.value);
               });
             });
    };
    const auto harmless = [&](LineId line) {
      const Mechanism* mechanism = survey_.machinery.mechanism_of(line);
      return mechanism->harmless || (mechanism == mechanism_ && !run_->returns());
    };
    settled_[start.index()] = search_;
    for (std::vector<RegionId> open = {start}; !open.empty();) {
      const RegionId region = open.back();
      open.pop_back();
      for (const std::uint32_t g : gates_by_region_[region.index()]) {
        const Gate& gate = survey_.gates[g];
        const std::span<const Opening> openings = survey_.conditions.openings(gate.condition);
        if (settled_[gate.to.index()] == search_ || gate.kind != Gate::Kind::step || !gate.sure ||
            !gate.guard.empty() || std::none_of(openings.begin(), openings.end(), left_open) ||
            !std::all_of(gate.lines.begin(), gate.lines.end(), harmless)) {
          continue;
        }
        settled_[gate.to.index()] = search_;
        open.push_back(gate.to);
      }
    }
  }

  // The discs that a runner must stay within to meet some target in time.
  void draw_discs() {
    discs_.clear();
    const auto add = [&](Vec2 at, double deadline) {
      for (auto& [centre, latest] : discs_) {
        const double apart = length(centre - at);
        if (apart > 64) continue;
        latest = std::max(latest, deadline + apart / best_pace);
        return;
      }
      discs_.emplace_back(at, deadline);
    };
    for (const Target& target : targets_) {
      const Gate& gate = survey_[target.gate];
      for (const Crossing& crossing : gate.crossings) {
        const double slack =
            gate.kind == Gate::Kind::step ? length(crossing.b - crossing.a) / 2 / best_pace : 0;
        add(place_of(gate, crossing), target.deadline + slack);
      }
    }
    const std::size_t direct = discs_.size();
    for (const GateId id : warps_) {
      const Crossing& crossing = survey_[id].crossings.front();
      double latest = 0;
      for (std::size_t i = 0; i < direct; ++i) {
        const double far = length(discs_[i].first - survey_.lattice[crossing.to].middle);
        latest = std::max(latest, discs_[i].second - far / best_pace + 8 - frozen_by_teleport);
      }
      if (latest > 0) add(crossing.a, latest);
    }
  }

  // False if some target that may be within reach was not met by a way with no strings attached.
  bool race_from(GateId id, LineId line) {
    const Gate& gate = survey_[id];
    targets_.clear();
    starts_.clear();
    if (all_targets_.empty()) return true;
    work_ += all_targets_.size();
    ++search_;
    settle_in(gate.to);
    for (const Target& target : all_targets_) {
      if (!is_pointless(survey_[target.gate])) targets_.push_back(target);
    }
    if (targets_.empty()) return true;
    draw_discs();
    for (const Guard& arming :
         gate.moves() ? survey_.machinery.arming(line) : std::vector<Guard>(1)) {
      Act act{id, gate.guard, gate.sure};
      if (narrow(act, arming, true) && narrow(act, run_->guard, true))
        starts_.push_back(std::move(act));
    }
    if (starts_.empty()) return true;
    trail_.clear();
    strings_.clear();
    open_ = {};
    left_ = targets_.size();
    met_a_race_ = false;
    goal_ = discs_.front().first;
    leash_ = widest_detour;
    for (const auto& disc : discs_) {
      leash_ =
          std::max(leash_, length(disc.first - survey_.lattice[gate.crossings.front().to].middle) +
                               widest_detour);
    }
    if (run_->returns()) leash_ = run_->tics * best_pace + widest_detour;
    for (const Crossing& crossing : gate.crossings) {
      const bool warps = crossing.to != crossing.beyond;
      const Vec2 at = warps ? survey_.lattice[crossing.to].middle
                      : gate.kind == Gate::Kind::step
                          ? on_the_way(crossing.a, crossing.b, goal_, goal_)
                      : gate.kind == Gate::Kind::leap ? crossing.b
                                                      : crossing.a;
      const double frozen = warps ? frozen_by_teleport : 0;
      offer({crossing.to,
             at,
             {frozen + (gate.moves() && !warps && run_->returns() ? flying_start : standing_start),
              frozen}});
    }
    while (!open_.empty() && left_ > 0 && ++work_ <= most_work_) {
      const Label label = open_.top();
      open_.pop();
      if (!is_news(label)) continue;
      Seen& seen = seen_[label.cell.index()];
      if (seen.search != search_) seen = {search_};
      seen.needs[seen.count++] = label.needs;
      go_on_from(label);
    }
    return left_ == 0 || !met_a_race_;
  }

  [[nodiscard]] bool is_news(const Label& label) const {
    const Seen& seen = seen_[label.cell.index()];
    if (seen.search != search_) return true;
    // The last place is kept for a way with no strings attached.
    if (seen.count + (label.needs == 0 ? 0 : 1) >= labels_a_cell) return false;
    return std::none_of(seen.needs.begin(), seen.needs.begin() + seen.count,
                        [&](std::uint64_t needs) { return (needs & ~label.needs) == 0; });
  }

  void offer(const Label& label) {
    const auto in_time = [&](const std::pair<Vec2, double>& disc) {
      const double reach = std::min(leash_, (disc.second - label.clock.best) * best_pace);
      return reach >= 0 && dot(disc.first - label.at, disc.first - label.at) <= reach * reach;
    };
    if (is_news(label) && std::any_of(discs_.begin(), discs_.end(), in_time)) open_.push(label);
  }

  void go_on_from(const Label& label) {
    for (const Survey::Link& link : survey_.links_of(label.cell)) {
      const Portal& portal = survey_.lattice.portals()[link.portal];
      const Vec2 at = on_the_way(portal.p, portal.q, label.at, goal_);
      offer({link.to, at, label.clock.after(length(at - label.at)), label.trail, label.needs});
    }
    for (const Survey::Exit& exit : survey_.exits_of(label.cell)) {
      const Gate& gate = survey_[exit.gate];
      const Crossing& crossing = gate.crossings[exit.crossing];
      const Vec2 at = gate.kind == Gate::Kind::step
                          ? on_the_way(crossing.a, crossing.b, label.at, goal_)
                          : crossing.a;
      const auto timed = timed_.find(gate.condition);
      met_a_race_ = met_a_race_ || survey_.conditions.openings(gate.condition).empty();
      for (const Opening& opening :
           timed != timed_.end() ? timed->second : survey_.conditions.openings(gate.condition)) {
        Label there = label;
        there.clock = label.clock.after(length(at - label.at));
        there.at = at;
        take(there, exit.gate, crossing, opening);
      }
    }
  }

  // The first tic from `tic` on at which the opening stands open, if any.
  [[nodiscard]] std::optional<double> next_chance(const Opening& opening, double tic) const {
    if (tic >= run_->tics) return opening.lasts() ? std::optional(tic) : std::nullopt;
    const int moment = static_cast<int>(tic / run_->tics * (moments - 1));
    if ((opening.when >> moment & 3) == 3) return tic;
    const std::uint64_t later = opening.when >> (moment + 1);
    return later == 0 ? std::nullopt : std::optional(tic_of(moment + 1 + std::countr_zero(later)));
  }

  std::uint64_t string_for(const Guard& guard) {
    const auto known = std::find(strings_.begin(), strings_.end(), guard);
    const auto index = static_cast<std::size_t>(known - strings_.begin());
    if (known == strings_.end()) strings_.push_back(guard);
    return std::uint64_t{2} << std::min<std::size_t>(index, 62);
  }

  // Appends an act to the label's trail, noting what it depends on.
  void append(Label& label, Act act) {
    const Gate& gate = survey_[act.gate];
    if (!act.sure || gate.daring) label.needs |= 1;
    if (!act.guard.empty()) label.needs |= string_for(act.guard);
    for (const LineId line : gate.lines) {
      const Mechanism* other = survey_.machinery.mechanism_of(line);
      if (other != mechanism_ && !other->harmless)
        label.needs |= string_for({{VarId(other->lines.front().index()), 0}});
    }
    trail_.push_back({label.trail, std::move(act)});
    label.trail = static_cast<std::uint32_t>(trail_.size() - 1);
  }

  void take(Label label, GateId id, const Crossing& crossing, const Opening& opening) {
    const Gate& gate = survey_[id];
    const bool fleeting = !opening.lasts();
    const std::vector<std::uint32_t>& hops = races_from_[id.index()];
    const bool may_hop = !hops.empty() && hops.front() < hops_ && id != starts_.front().gate;
    if (!fleeting && !may_hop && (!gate.to || (!gate.moves() && crossing.to == crossing.from)))
      return;
    ++work_;
    if (!fleeting && !may_hop && !is_news({.cell = crossing.to, .needs = label.needs})) return;
    if (gate.kind == Gate::Kind::leap)
      label.clock.sure += standing_start + crossing.run_up / sure_pace;
    const double slack = run_->tics / (moments - 1);
    const std::optional<double> sure = next_chance(opening, label.clock.sure);
    const std::optional<double> best =
        next_chance(opening, label.clock.best - std::min(label.clock.best, slack));
    Act act{id, gate.guard, gate.sure && sure.has_value()};
    if ((!best && !sure) || !narrow(act, opening.guard, opening.sure)) return;
    label.clock = {sure.value_or(label.clock.sure), std::max(label.clock.best, best.value_or(0))};
    if (may_hop) hop(label, act);

    const bool plain = label.needs == 0;
    append(label, act);
    if (fleeting) arrive(label, crossing, plain);
    if (!gate.to || (!gate.moves() && crossing.to == crossing.from)) return;
    label.cell = crossing.to;
    if (crossing.to != crossing.beyond) {
      label.at = survey_.lattice[crossing.to].middle;
      label.clock = {label.clock.sure + frozen_by_teleport + standing_start,
                     label.clock.best + frozen_by_teleport};
    } else if (gate.kind == Gate::Kind::leap) {
      label.at = crossing.b;
      label.clock = label.clock.after(length(crossing.b - crossing.a));
    }
    offer(label);
  }

  void hop(const Label& from, const Act& first) {
    for (const std::uint32_t index : races_from_[first.gate.index()]) {
      if (index >= hops_) break;
      const Race& race = races_[index];
      Label label = from;
      Act act = first;
      if (!race.returns || race.mechanism == mechanism_ ||
          !survey_[race.acts.back().gate].moves() || !survey_[race.acts.back().gate].to ||
          !narrow(act, race.acts.front().guard, race.acts.front().sure)) {
        continue;
      }
      append(label, act);
      for (std::size_t i = 1; i < race.acts.size(); ++i) append(label, race.acts[i]);
      label.cell = race.finish.to;
      label.at = survey_.lattice[label.cell].middle;
      label.clock = {label.clock.sure + race.tics + standing_start,
                     label.clock.best + race.tics / 2};
      offer(label);
    }
  }

  // A race is kept unless one that needs no more has come to the same.
  bool is_worth_keeping(GateId id, std::uint64_t needs) {
    const Gate& gate = survey_[id];
    std::size_t alike = 0;
    for (const auto& [earlier, needed] : arrivals_) {
      const Gate& other = survey_[earlier];
      const bool same_deed = gate.moves()
                                 ? other.moves() && (!does_more(gate) || gate.lines == other.lines)
                                 : gate.kind == other.kind && gate.subject == other.subject &&
                                       gate.lines == other.lines;
      if (!same_deed ||
          (gate.to && other.to ? !survey_.leads_to(other.to, gate.to) : gate.to != other.to))
        continue;
      if ((needed & ~needs) == 0) return false;
      if (gate.to == other.to && ++alike == most_alike && needs != 0) return false;
    }
    arrivals_.emplace_back(id, needs);
    return true;
  }

  void arrive(const Label& label, const Crossing& crossing, bool plain) {
    const Act& last = trail_[label.trail].act;
    const Gate& gate = survey_[last.gate];
    const auto own = std::find_if(targets_.begin(), targets_.end(),
                                  [&](const Target& t) { return t.gate == last.gate; });
    if (own == targets_.end() || own->done) return;
    if (label.needs == 0 && gate.moves() && gate.to) settle_in(gate.to);
    for (Target& target : targets_) {
      const bool met =
          is_pointless(survey_[target.gate]) ||
          (target.gate == last.gate && plain && last.sure && timed_.at(gate.condition).size() == 1);
      if (met && !std::exchange(target.done, true)) --left_;
    }
    if (!is_worth_keeping(last.gate, label.needs)) return;
    Race race{{}, mechanism_, run_->returns(), crossing, label.clock.sure};
    for (std::uint32_t at = label.trail; at != none; at = trail_[at].before)
      race.acts.push_back(trail_[at].act);
    race.acts.emplace_back();
    std::reverse(race.acts.begin(), race.acts.end());
    for (const Act& start : starts_) {
      race.acts.front() = start;
      if (!known_.insert(race.acts).second) continue;
      races_from_[start.gate.index()].push_back(static_cast<std::uint32_t>(races_.size()));
      races_.push_back(race);
    }
  }

  const Survey& survey_;
  search::Lists gates_by_sector_;
  search::Lists gates_by_line_;
  search::Lists gates_by_region_;
  /// By region: the last search in which it was found to need no hurry.
  std::vector<std::uint32_t> settled_;
  std::vector<bool> approached_;
  /// By part: something can put it back as it began.
  std::vector<bool> undone_;
  std::vector<GateId> warps_;
  std::vector<Seen> seen_;
  std::vector<Race> races_;
  std::set<std::vector<Act>> known_;
  std::vector<std::vector<std::uint32_t>> races_from_;
  /// The races that may be used as moves are those before this.
  std::size_t hops_ = 0;
  std::set<std::pair<const Run*, GateId>> fell_short_;
  std::size_t work_ = 0;
  std::size_t most_work_ = least_work + work_a_cell * survey_.lattice.cells().size();
  double leash_ = 0;

  const Mechanism* mechanism_ = nullptr;
  const Run* run_ = nullptr;
  std::map<ConditionId, std::vector<Opening>> timed_;
  std::vector<Target> all_targets_;

  std::uint32_t search_ = 0;
  std::vector<Act> starts_;
  std::vector<Target> targets_;
  std::size_t left_ = 0;
  bool met_a_race_ = false;
  /// A centre, and the last tic at which to be there.
  std::vector<std::pair<Vec2, double>> discs_;
  Vec2 goal_;
  std::vector<Trail> trail_;
  std::vector<Guard> strings_;
  std::vector<std::pair<GateId, std::uint64_t>> arrivals_;
  std::priority_queue<Label> open_;
};

}  // namespace

Vec2 on_the_way(Vec2 p, Vec2 q, Vec2 from, Vec2 to) {
  const Vec2 along = q - p;
  const double squared = dot(along, along);
  if (squared == 0) return p;
  const double before = std::abs(cross(along, from - p));
  const double after = std::abs(cross(along, to - p));
  const Vec2 meeting =
      before + after == 0 ? from : from + (to - from) * (before / (before + after));
  return p + along * std::clamp(dot(meeting - p, along) / squared, 0.0, 1.0);
}

Races find_races(const Survey& survey) { return Racer(survey).all(); }

}  // namespace wend::doom
