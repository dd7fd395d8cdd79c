#include "rules/doom/machinery.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "base/text.hpp"

namespace wend::doom {
namespace {

constexpr std::size_t most_values = 64;
/// Of the parts that one part's targets are read from.
constexpr std::size_t most_mixes = 256;
/// Of one mechanism and one part. Past any of these limits a part is taken to go anywhere.
constexpr std::size_t most_cases = 64;
constexpr std::size_t most_joint_runs = 6;
/// Times that a mechanism is tried in some state.
constexpr std::size_t most_work = 300'000;
constexpr int shuts_by_clock = 10;
constexpr int opens_by_clock = 14;

double travel(const Motion& motion, int from, int to) {
  return std::abs(to - from) * static_cast<double>(one) / motion.speed;
}

double outward(const Stroke& stroke) {
  const int target = stroke.motion.target >> 16;
  const bool at_once = (target - stroke.from) * stroke.motion.direction < 0;
  return at_once ? 0 : travel(stroke.motion, stroke.from, target);
}

int& plane_of(Span& span, Plane plane) { return plane == Plane::floor ? span.floor : span.ceiling; }

void apply(const Motion& motion, Stance& stance) {
  const int target = motion.target >> 16;
  const int rest = motion.cycle == Cycle::once ? target : motion.rest >> 16;
  const bool forever = motion.cycle == Cycle::forever;
  plane_of(stance.low, motion.plane) = forever ? std::min(target, rest) : rest;
  plane_of(stance.high, motion.plane) = forever ? std::max(target, rest) : rest;
}

bool same_way(const Stroke& a, const Stroke& b) {
  return std::tie(a.motion.sector, a.from, a.motion.target, a.motion.rest) ==
         std::tie(b.motion.sector, b.from, b.motion.target, b.motion.rest);
}

bool admits(const Guard& guard, VarId var, unsigned value) {
  return std::all_of(guard.begin(), guard.end(),
                     [&](const Test& test) { return test.var != var || test.passes(value); });
}

}  // namespace

double Stroke::tics() const {
  if (motion.cycle != Cycle::and_back) return outward(*this);
  return outward(*this) + motion.wait + travel(motion, motion.target >> 16, motion.rest >> 16);
}

int Stroke::height_at(double tic) const {
  const auto toward = [&](int start, int end, double time) {
    const double moved = std::min<double>(time * motion.speed / one, std::abs(end - start));
    return start + static_cast<int>(end > start ? moved + 0.001 : -moved - 0.001);
  };
  const int target = motion.target >> 16;
  const double out = outward(*this);
  if (tic < out) return toward(from, target, tic);
  if (motion.cycle != Cycle::and_back || tic < out + motion.wait) return target;
  return toward(target, motion.rest >> 16, tic - out - motion.wait);
}

bool is_unknown(const Stage& stage, LineId line) {
  const std::int32_t number = stage.plan().lines[line.index()].special;
  return number != 0 && (stage.map().dialect == Dialect::foreign ||
                         special_of(number, stage.settings().compat).effect == Effect::unknown);
}

class MachineryBuilder {
 public:
  MachineryBuilder(const Stage& stage, Machinery& made) : stage_(stage), made_(made) {}

  void build() {
    read_sectors();
    gather_mechanisms();
    form_parts();
    for (bool grew = true; grew;) {
      grew_ = false;
      for (std::uint32_t m = 0; m < made_.mechanisms_.size(); ++m) work_out_cases(m);
      grew = grew_;
    }
    for (const Part& part : made_.parts_) {
      made_.variables_.push_back(
          {cat("sector ", part.sectors.front().index()),
           static_cast<std::uint8_t>(std::max<std::size_t>(2, part.stances.size()))});
    }
    add_keys();
    for (Mechanism& mechanism : made_.mechanisms_) {
      order_cases(mechanism.cases);
      note_extremes(mechanism);
      add_runs(mechanism);
      add_spent_flags(mechanism);
    }
  }

 private:
  struct Reach {
    std::vector<VarId> moves;
    std::vector<VarId> reads;
  };
  /// What a mechanism does to one part in one state.
  struct Outcome {
    std::vector<Stance> stances;
    std::vector<Stroke> strokes;
  };
  /// By mechanism, the fewest times that it must have been set off.
  using Uses = std::map<std::uint32_t, std::size_t>;

  void read_sectors() {
    const sectors::Map& plan = stage_.plan();
    const bool foreign = stage_.map().dialect == Dialect::foreign;
    bool anything_may_move = stage_.map().scripted;
    std::vector<SectorId> wild;
    for (std::uint32_t i = 0; i < plan.lines.size(); ++i) {
      if (!is_unknown(stage_, LineId(i))) continue;
      // Which argument of a foreign special is a tag is not known either.
      anything_may_move = anything_may_move || foreign;
      const std::int32_t tag = plan.lines[i].tag;
      if (tag != 0) wild.insert(wild.end(), stage_.tagged(tag).begin(), stage_.tagged(tag).end());
      if (tag == 0 && stage_.facing(LineId(i), 1)) wild.push_back(stage_.facing(LineId(i), 1));
    }
    for (const sectors::Sector& sector : plan.sectors) {
      Span span{static_cast<int>(std::floor(sector.floor)),
                static_cast<int>(std::floor(sector.ceiling))};
      Mobility mobility{.open = span.ceiling, .lowest = span.floor, .highest = span.floor};
      mobility.wild = anything_may_move && sector.tag != 0;
      if (!foreign && (sector.special == shuts_by_clock || sector.special == opens_by_clock)) {
        mobility.clocked = true;
        if (sector.special == opens_by_clock) {
          const auto heights = [&](SectorId other) {
            const sectors::Sector& near = plan.sectors[other.index()];
            return Heights{to_fixed(near.floor), to_fixed(near.ceiling)};
          };
          mobility.open = std::max(
              span.ceiling, open_height(stage_, SectorId(made_.first_.size()), heights) >> 16);
        }
        span.ceiling = span.floor;
      }
      made_.first_.push_back(span);
      made_.sectors_.push_back(mobility);
    }
    for (const SectorId sector : wild) made_.sectors_[sector.index()].wild = true;
  }

  void gather_mechanisms() {
    const std::vector<sectors::Line>& lines = stage_.plan().lines;
    made_.mechanism_of_.resize(lines.size());
    made_.spent_.resize(lines.size());
    if (stage_.map().dialect == Dialect::foreign) return;
    std::map<std::pair<std::int32_t, std::int64_t>, std::size_t> known;
    for (std::uint32_t i = 0; i < lines.size(); ++i) {
      if (lines[i].special == 0) continue;
      Special special = special_of(lines[i].special, stage_.settings().compat);
      if (special.trigger == Trigger::none || special.effect == Effect::nothing ||
          special.effect == Effect::unknown) {
        continue;
      }
      const std::int64_t target = special.trigger == Trigger::door
                                      ? std::int64_t{stage_.facing(LineId(i), 1).index()}
                                      : lines[i].tag;
      const auto [entry, fresh] = known.try_emplace({lines[i].special, target}, known.size());
      if (fresh) {
        const bool exit = special.effect == Effect::exit;
        made_.mechanisms_.push_back({.special = std::move(special), .ends_level = exit});
      }
      made_.mechanisms_[entry->second].lines.emplace_back(i);
      made_.mechanism_of_[i] = Id<Mechanism>(entry->second);
    }
    for (Boss& boss : bosses_of(stage_)) {
      const bool ends_level = boss.ends_level;
      made_.mechanisms_.push_back({.boss = std::move(boss), .ends_level = ends_level});
    }
    const auto brain = std::find_if(stage_.props().begin(), stage_.props().end(),
                                    [](const Prop& prop) { return prop.role == Role::brain; });
    if (brain == stage_.props().end()) return;
    made_.mechanisms_.push_back(
        {.boss = Boss{brain->type, "the brain is destroyed", true}, .ends_level = true});
  }

  [[nodiscard]] Stance stance_of(SectorId sector) const {
    const Mobility& mobility = made_[sector];
    if (!mobility.part) return {made_.at_first(sector), made_.at_first(sector)};
    const std::uint32_t part = mobility.part.index();
    return made_.parts_[part].stances[values_[part]][mobility.member];
  }

  // What the mechanism starts where the parts have `values_`.
  const std::vector<Motion>& motions(const Mechanism& mechanism, std::set<SectorId>* read) {
    const auto heights = [&](SectorId sector) {
      if (read != nullptr) read->insert(sector);
      const Span span = stance_of(sector).high;
      return Heights{span.floor * one, span.ceiling * one};
    };
    const auto busy = [&](SectorId sector) {
      return stance_of(sector).low != stance_of(sector).high;
    };
    motions_.clear();
    ++work_;
    if (mechanism.boss) {
      if (!mechanism.boss->ends_level)
        motions_of(stage_, *mechanism.boss, {heights, busy}, motions_);
    } else {
      motions_of(stage_, mechanism.lines.front(), {heights, busy}, motions_);
    }
    return motions_;
  }

  void form_parts() {
    std::vector<std::vector<std::uint32_t>> moved_by(made_.sectors_.size());
    std::vector<std::set<SectorId>> read(made_.mechanisms_.size());
    for (std::uint32_t m = 0; m < made_.mechanisms_.size(); ++m) {
      for (const Motion& motion : motions(made_.mechanisms_[m], &read[m])) {
        std::vector<std::uint32_t>& by = moved_by[motion.sector.index()];
        if (by.empty() || by.back() != m) by.push_back(m);
      }
    }
    reach_.resize(read.size());
    std::map<std::vector<std::uint32_t>, std::size_t> known;
    for (std::uint32_t s = 0; s < moved_by.size(); ++s) {
      Mobility& mobility = made_.sectors_[s];
      if (moved_by[s].empty() && !mobility.wild && !mobility.clocked) continue;
      const auto [entry, fresh] = known.try_emplace(moved_by[s], known.size());
      mobility.part = VarId(entry->second);
      if (fresh) {
        made_.parts_.push_back({{}, {{}}});
        uses_.push_back({{}});
        for (const std::uint32_t m : moved_by[s]) reach_[m].moves.push_back(mobility.part);
      }
      Part& part = made_.parts_[entry->second];
      mobility.member = static_cast<std::uint32_t>(part.sectors.size());
      part.sectors.emplace_back(s);
      part.stances[0].push_back({made_.first_[s], made_.first_[s]});
    }
    for (std::size_t m = 0; m < read.size(); ++m) {
      std::set<VarId> parts;
      for (const SectorId sector : read[m]) parts.insert(made_[sector].part);
      parts.erase(VarId());
      reach_[m].reads.assign(parts.begin(), parts.end());
    }
    values_.resize(made_.parts_.size());
  }

  [[nodiscard]] Axis axis(VarId part) const {
    return {part, static_cast<std::uint32_t>(made_.parts_[part.index()].stances.size())};
  }

  Outcome outcome(const Mechanism& mechanism, VarId part) {
    Outcome result{made_.parts_[part.index()].stances[values_[part.index()]], {}};
    for (const Motion& motion : motions(mechanism, nullptr)) {
      if (made_[motion.sector].part != part) continue;
      Stance& stance = result.stances[made_[motion.sector].member];
      // A floor that is raised again and again is no more of a wall for it.
      const bool walled_up = stance.high.floor >= stance.high.ceiling &&
                             motion.plane == Plane::floor && mechanism.special.repeats &&
                             motion.cycle == Cycle::once && motion.target >> 16 > stance.high.floor;
      const Stroke stroke{motion, plane_of(stance.high, motion.plane)};
      const bool idle = motion.target >> 16 == stroke.from &&
                        (motion.cycle == Cycle::once || motion.rest == motion.target);
      if (walled_up || idle) continue;
      apply(motion, stance);
      result.strokes.push_back(stroke);
    }
    return result;
  }

  static bool same(const Outcome& a, const Outcome& b) {
    return a.stances == b.stances && std::equal(a.strokes.begin(), a.strokes.end(),
                                                b.strokes.begin(), b.strokes.end(), same_way);
  }

  // Whether `other` changes what happens to `part`, with the rest all at their first or last value.
  bool bears_on(std::uint32_t m, VarId part, VarId other) {
    bool bears = false;
    for (const bool last : {false, true}) {
      for (const VarId read : reach_[m].reads) {
        values_[read.index()] = static_cast<std::uint8_t>(last ? axis(read).values - 1 : 0);
      }
      for (std::uint8_t own = 0; own < axis(part).values && !bears; ++own) {
        values_[part.index()] = own;
        values_[other.index()] = 0;
        const Outcome plain = outcome(made_.mechanisms_[m], part);
        for (std::uint8_t value = 1; value < axis(other).values && !bears; ++value) {
          values_[other.index()] = value;
          bears = !same(plain, outcome(made_.mechanisms_[m], part));
        }
      }
    }
    std::fill(values_.begin(), values_.end(), 0);
    return bears;
  }

  void give_up_on(VarId part) {
    for (const SectorId sector : made_.parts_[part.index()].sectors) {
      made_.sectors_[sector.index()].wild = true;
    }
  }

  // The value at which the part stands in these stances, which is added if it is new.
  std::uint8_t value_for(VarId var, const std::vector<Stance>& stances, std::uint8_t from,
                         std::uint32_t m) {
    std::vector<std::vector<Stance>>& known = made_.parts_[var.index()].stances;
    std::vector<Uses>& uses = uses_[var.index()];
    Uses spent = uses[from];
    ++spent[m];
    const auto value =
        static_cast<std::size_t>(std::find(known.begin(), known.end(), stances) - known.begin());
    if (value == most_values) {
      give_up_on(var);
      return from;
    }
    if (value == known.size()) {
      known.push_back(stances);
      uses.push_back(spent);
      grew_ = true;
    }
    for (auto& [mechanism, count] : uses[value]) {
      if (spent[mechanism] >= count) continue;
      count = spent[mechanism];
      grew_ = true;
    }
    return static_cast<std::uint8_t>(value);
  }

  void work_out_cases(std::uint32_t m) {
    Mechanism& mechanism = made_.mechanisms_[m];
    const std::size_t most_uses = std::max<std::size_t>(1, mechanism.lines.size());
    mechanism.cases.clear();
    for (const VarId part : reach_[m].moves) {
      std::vector<Axis> axes = {axis(part)};
      if (work_ > most_work) {
        give_up_on(part);
        continue;
      }
      for (const VarId other : reach_[m].reads) {
        if (other == part || axis(other).values == 1 || !bears_on(m, part, other)) continue;
        axes.push_back(axis(other));
        if (mixes_of(std::span(axes).subspan(1), most_mixes) <= most_mixes) continue;
        axes.pop_back();
        give_up_on(part);
      }
      std::vector<Outcome> outcomes;
      std::vector<Case> cases;
      const std::vector<Cube> cubes = tabulate(axes, [&](std::span<const std::uint8_t> mix) {
        if (!mechanism.special.repeats && uses_[part.index()][mix[0]][m] >= most_uses) {
          return std::size_t{0};
        }
        for (std::size_t i = 0; i < axes.size(); ++i) values_[axes[i].var.index()] = mix[i];
        Outcome result = outcome(mechanism, part);
        if (result.strokes.empty()) return std::size_t{0};
        const std::uint8_t becomes = value_for(part, result.stances, mix[0], m);
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
          if (same(outcomes[i], result) && cases[i].changes == (becomes != mix[0])) return i + 1;
        }
        cases.push_back({{}, part, becomes, becomes != mix[0], result.strokes});
        outcomes.push_back(std::move(result));
        return outcomes.size();
      });
      std::fill(values_.begin(), values_.end(), 0);
      if (cubes.size() > most_cases) give_up_on(part);
      for (const Cube& cube : std::span(cubes).first(std::min(cubes.size(), most_cases))) {
        mechanism.cases.push_back(cases[cube.answer - 1]);
        mechanism.cases.back().guard = cube.guard;
      }
    }
  }

  // The engine reads every height before it moves any, but a leg's actions are done in turn. So a
  // case goes before any whose result it would take for the state that it was set off in.
  static void order_cases(std::vector<Case>& cases) {
    const auto misleads = [](const Case& earlier, const Case& later) {
      if (&earlier == &later || !earlier.changes || !later.changes) return false;
      if (earlier.part == later.part) {
        return earlier.becomes != later.becomes && admits(later.guard, later.part, earlier.becomes);
      }
      return std::any_of(later.guard.begin(), later.guard.end(),
                         [&](const Test& test) { return test.var == earlier.part; });
    };
    for (auto rest = cases.begin(); rest != cases.end(); ++rest) {
      const auto safe = std::find_if(rest, cases.end(), [&](const Case& first) {
        return std::none_of(rest, cases.end(), [&](const Case& c) { return misleads(first, c); });
      });
      if (safe != cases.end()) std::rotate(rest, safe, safe + 1);
    }
  }

  void note_extremes(Mechanism& mechanism) {
    for (const Case& c : mechanism.cases) {
      mechanism.harmless = mechanism.harmless && !c.changes;
      for (const Stroke& stroke : c.strokes) {
        const Motion& motion = stroke.motion;
        Mobility& mobility = made_.sectors_[motion.sector.index()];
        for (const Fixed end :
             {motion.target, motion.cycle == Cycle::once ? motion.target : motion.rest}) {
          if (motion.plane == Plane::ceiling) {
            mobility.open = std::max(mobility.open, end >> 16);
          } else {
            mobility.lowest = std::min(mobility.lowest, end >> 16);
            mobility.highest = std::max(mobility.highest, end >> 16);
          }
        }
        if (motion.cycle == Cycle::and_back && motion.target >> 16 != stroke.from) {
          (motion.plane == Plane::floor ? mobility.floor_away : mobility.ceiling_away) =
              motion.target >> 16;
        }
        if (!motion.crushes) continue;
        mobility.crushes = true;
        for (const Prop& prop : stage_.props()) {
          if (prop.role == Role::brain && prop.sector == motion.sector) mechanism.ends_level = true;
        }
      }
    }
  }

  static void add_runs(Mechanism& mechanism) {
    std::map<VarId, std::vector<const Case*>> by_part;
    for (const Case& c : mechanism.cases) {
      if (c.strokes.front().motion.cycle != Cycle::forever) by_part[c.part].push_back(&c);
    }
    const auto with = [](Run run, const Case& c) -> std::optional<Run> {
      const std::optional<Guard> guard = both(run.guard, c.guard);
      if (!guard) return {};
      run.guard = *guard;
      run.after.push_back({c.part, c.becomes});
      for (const Stroke& stroke : c.strokes) {
        run.strokes.push_back(stroke);
        run.tics = std::max(run.tics, stroke.tics());
      }
      return run;
    };
    // All the parts at once, in their likeliest cases. Each part alone makes up for what that
    // omits.
    std::vector<Run> joint(by_part.empty() ? 0 : 1);
    bool whole = true;
    for (const auto& [part, cases] : by_part) {
      std::vector<Run> next;
      for (const Run& run : joint) {
        for (const Case* c : cases) {
          if (std::optional<Run> more = with(run, *c)) next.push_back(std::move(*more));
        }
      }
      whole = whole && cases.size() == 1 && cases.front()->guard.empty();
      next.resize(std::min(next.size(), most_joint_runs));
      joint = std::move(next);
    }
    if (by_part.size() > 1 || whole) mechanism.runs = std::move(joint);
    if (whole) return;
    for (const auto& [part, cases] : by_part) {
      for (const Case* c : cases) mechanism.runs.push_back(*with({}, *c));
    }
  }

  // Whether the mechanism might do something after it has been set off once, were it not used up.
  [[nodiscard]] bool could_act_again(const Mechanism& mechanism) {
    const Effect effect = mechanism.special.effect;
    if (effect == Effect::teleport || effect == Effect::line_teleport) return true;
    for (const Case& c : mechanism.cases) {
      // If it reads another part, it can be wasted while that part leaves it nothing to do.
      if (c.strokes.front().motion.cycle == Cycle::and_back || c.guard.size() > 1) return true;
      std::uint64_t later = std::uint64_t{1} << c.becomes;
      for (std::uint8_t value = 0; value < axis(c.part).values; ++value) {
        values_[c.part.index()] = value;
        if (outcome(mechanism, c.part).strokes.empty()) later |= std::uint64_t{1} << value;
      }
      values_[c.part.index()] = 0;
      for (const Mechanism& other : made_.mechanisms_) {
        if (&other == &mechanism && other.lines.size() < 2) continue;
        for (const Case& next : other.cases) {
          const bool follows = next.part == c.part && next.changes &&
                               both(next.guard, std::array{Test{c.part, later}});
          if (follows && admits(c.guard, c.part, next.becomes)) return true;
        }
      }
      const auto again = [&](const Case& next) {
        return next.part == c.part && admits(next.guard, c.part, c.becomes);
      };
      if (std::any_of(mechanism.cases.begin(), mechanism.cases.end(), again)) return true;
    }
    return false;
  }

  void add_spent_flags(Mechanism& mechanism) {
    if (mechanism.special.repeats || mechanism.ends_level || !could_act_again(mechanism)) return;
    for (const LineId line : mechanism.lines) made_.watch(line);
  }

  // A card and a skull of one colour are one variable, unless some lock tells them apart.
  void add_keys() {
    constexpr std::array colours = {"blue", "yellow", "red"};
    for (unsigned colour = 0; colour < colours.size(); ++colour) {
      const auto card = static_cast<Keys>(1U << colour);
      const auto skull = static_cast<Keys>(8U << colour);
      bool asked = false;
      bool apart = false;
      for (const Mechanism& mechanism : made_.mechanisms_) {
        for (const Keys lock : mechanism.special.locks) {
          asked = asked || (lock & (card | skull)) != 0;
          apart = apart || ((lock & card) != 0) != ((lock & skull) != 0);
        }
      }
      const auto add = [&](int keys, std::string_view kind) {
        made_.keys_.emplace_back(static_cast<Keys>(keys), VarId(made_.variables_.size()));
        made_.variables_.push_back({cat("the ", colours[colour], " ", kind)});
      };
      if (asked && !apart) add(card | skull, "key");
      if (apart) add(card, "card");
      if (apart) add(skull, "skull");
    }
  }

  const Stage& stage_;
  Machinery& made_;
  std::vector<Reach> reach_;
  /// By part, then by value.
  std::vector<std::vector<Uses>> uses_;
  std::vector<std::uint8_t> values_;
  std::vector<Motion> motions_;
  bool grew_ = false;
  std::size_t work_ = 0;
};

Machinery::Machinery(const Stage& stage) { MachineryBuilder(stage, *this).build(); }

const Mechanism* Machinery::mechanism_of(LineId line) const {
  const Id<Mechanism> id = mechanism_of_[line.index()];
  return id ? &mechanisms_[id.index()] : nullptr;
}

VarId Machinery::watch(LineId line) {
  if (!spent(line)) {
    mechanisms_[mechanism_of_[line.index()].index()].harmless = false;
    spent_[line.index()] = VarId(variables_.size());
    variables_.push_back({cat("line ", line.index(), " used up")});
  }
  return spent(line);
}

VarId Machinery::holding(Keys key) const {
  for (const auto& [keys, var] : keys_) {
    if ((keys & key) != 0) return var;
  }
  return {};
}

std::vector<Guard> Machinery::arming(LineId line) const {
  std::vector<Guard> ways(1);
  if (spent(line)) ways[0].push_back(Test::is(spent(line), 0));
  for (const Keys lock : mechanism_of(line)->special.locks) {
    std::vector<Guard> unlocked;
    for (const auto& [keys, var] : keys_) {
      if ((keys & lock) == 0) continue;
      for (const Guard& way : ways) unlocked.push_back(*both(way, std::array{Test::is(var, 1)}));
    }
    ways = std::move(unlocked);
  }
  return ways;
}

}  // namespace wend::doom
