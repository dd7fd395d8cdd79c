#include "side/flight/rehearsal.hpp"

#include <cmath>
#include <map>

#include "base/ranges.hpp"

namespace wend::side {
namespace {

using Until = Hold::Until;

/// Where to steer to, and what to do once there.
struct Aim {
  enum class Then : std::uint8_t { stop, go_on, turn_back };

  double x = 0;
  bool anticipates = false;
  Then then = Then::stop;
};

/// One way to jump. Times are shares of the time to the top of a full jump.
struct Style {
  bool runs = false;
  /// Before steering begins.
  double delay = 0;
  /// For how long jump is held, if not throughout.
  double held = 0;
  /// The body first goes out past the end of the target.
  bool goes_round = false;
  /// The time to each air jump, and from the last jump to a dash. 0 for none.
  double air_jump = 0;
  double dash = 0;
  bool dashes_first = false;
};

class Fan {
 public:
  Fan(Runner& runner, const Origin& origin, const PossibleLeg& leg, const Envelope& plain,
      Wanted wanted, Found found)
      : runner_(runner),
        origin_(origin),
        leg_(leg),
        plain_(plain),
        wanted_(wanted),
        found_(found),
        c_(origin.form->controller),
        course_(runner.survey().course()),
        landing_(runner.survey().span_of(leg.to)),
        sensor_(runner.survey().sensor_of(leg.to) == nullptr
                    ? SensorId()
                    : SensorId(runner.survey()[leg.to].index)) {}

  bool run() {
    if (leg_.kind == PossibleLeg::Kind::change_of_form) return change_form();
    if (leg_.kind == PossibleLeg::Kind::chain) return ride();
    if (sensor_ && stand()) return true;
    if (origin_.is_ladder()) return from_ladder();
    if (origin_.span == nullptr) return from_arrival();
    const std::vector<int> ways = ways_to_go();
    const auto any_way = [&](bool (Fan::*attempt)(int)) {
      return ranges::any_of(ways, [&](int way) { return (this->*attempt)(way); });
    };
    return take_ladder() || any_way(&Fan::walk) || drop_through() || any_way(&Fan::drop) ||
           any_way(&Fan::jump) || any_way(&Fan::jump_again);
  }

 private:
  [[nodiscard]] bool is_ladder() const { return landing_ != nullptr && landing_->ladder; }
  [[nodiscard]] std::uint32_t ticks_of(double share) const {
    return static_cast<std::uint32_t>(std::max(1.0, std::round(share * to_apex_)));
  }

  std::optional<Pilot> pilot_at(double along) {
    std::optional<Body> body = runner_.body_on(origin_, along);
    if (!body) return {};
    body->clock = clock_;
    std::optional<Pilot> pilot(std::in_place, runner_, *origin_.form, *body, sensor_);
    pilot->hopeless_below = std::max(leg_.target.high.y, body->at.y) + course_.tile / 2;
    const double far = std::abs(near_.x - body->at.x) + std::abs(near_.y - body->at.y);
    pilot->patience = static_cast<std::uint32_t>(std::min(
        4 * far / std::min(stride_, c_.climb.value_or(c_.run / 2) / c_.rate) + 6 * c_.rate, 1e5));
    return pilot;
  }

  /// Says whether the fan is done.
  bool judge(Pilot& pilot) {
    const Flight& flight = pilot.flight;
    const bool is_chain = leg_.kind == PossibleLeg::Kind::chain;
    if (!runner_.end_of(flight) || flight.has_ridden != is_chain || !wanted_(flight)) return false;
    if (flight.platform)
      pilot.script.period = period_of(runner_.terrain()[flight.platform], c_.rate);
    return runner_.has_margin(origin_, pilot.script, flight) && found_({pilot.script, flight});
  }

  /// Keeps a point a tick's travel from the ends of the origin, where there is room.
  [[nodiscard]] double inside(double x) const {
    const Box& box = origin_.span->box;
    const double inset = std::min(stride_ + Slabs::hair, (box.high.x - box.low.x) / 2);
    return std::min(std::max(x, box.low.x + inset), box.high.x - inset);
  }

  [[nodiscard]] std::vector<int> ways_to_go() const {
    const double tolerance = 2 * course_.skin();
    if (std::abs(near_.x - from_) > tolerance) return {near_.x > from_ ? 1 : -1};
    const Box& own = origin_.span->box;
    const Box& target = leg_.target;
    if (near_.x < target.low.x + tolerance || from_ > own.high.x - tolerance) return {1};
    if (near_.x > target.high.x - tolerance || from_ < own.low.x + tolerance) return {-1};
    return {1, -1};
  }

  [[nodiscard]] std::vector<Aim> aims(int way) const {
    const Box& target = leg_.target;
    const auto within = [&](double inset) {
      inset = std::min(inset, (target.high.x - target.low.x) / 2);
      return std::min(std::max(near_.x + way * inset, target.low.x + inset), target.high.x - inset);
    };
    const double x = within(std::max(2.5 * stride_, c_.size.x * (sensor_ ? 1 : 0.5)));
    const bool slides =
        std::min({c_.brake, c_.air_brake.value_or(c_.brake)}) < c_.run * c_.rate / 2;
    std::vector<Aim> all = {{x, sensor_ || is_ladder()}};
    if (slides && !is_ladder()) all.push_back({x, !all.front().anticipates});
    if (sensor_ && !course_[sensor_].may_end && course_[sensor_].kind != Sensor::Kind::ending) {
      all.push_back({x, true, Aim::Then::turn_back});
      all.push_back({x, false, Aim::Then::go_on});
    } else if (const double edge = within(stride_); !sensor_ && std::abs(edge - x) > stride_) {
      all.push_back({edge, true});
    }
    return all;
  }

  void board_ladder(Pilot& pilot, Keys keys) const {
    const Box& box = landing_->box;
    if (!pilot.flight.body.climbing) pilot.hold(keys, Until::ladder);
    const double inset = std::min(course_.tile / 4, (box.high.y - box.low.y) / 2);
    if (pilot.at().y > box.high.y - inset) pilot.hold({0, -1}, Until::above, box.high.y - inset);
    if (pilot.at().y < box.low.y + inset / 2)
      pilot.hold({0, 1}, Until::below, box.low.y + inset / 2);
    pilot.stop();
  }

  /// The rest of a flight, from where steering begins. `keys` are held throughout.
  bool finish(Pilot pilot, const Aim& aim, Keys keys) {
    const double take_off = pilot.script.start.at.x;
    const int way = aim.x > take_off ? 1 : -1;
    if (is_ladder()) {
      keys.y = -1;
      keys.x = std::abs(aim.x - pilot.at().x) > c_.size.x / 4 ? (aim.x > pilot.at().x ? 1 : -1) : 0;
      board_ladder(pilot, keys);
      return judge(pilot);
    }
    pilot.steer_to(aim.x, keys, aim.anticipates);
    if (aim.then != Aim::Then::stop && pilot.flight.body.is_grounded() && !pilot.flight.has_touched)
      return false;
    if (aim.then == Aim::Then::turn_back) {
      if (!pilot.flight.has_touched) return false;
      pilot.steer_to(origin_.span == nullptr || origin_.is_ladder()
                         ? take_off
                         : inside(take_off) - way * stride_,
                     keys, true);
    } else if (aim.then == Aim::Then::go_on && !pilot.flight.body.is_grounded()) {
      pilot.hold({way, 0, keys.jump}, Until::floor);
    }
    pilot.stop(keys);
    return judge(pilot);
  }

  bool finish(const Pilot& pilot, int way, Keys keys) {
    if (pilot.flight.is_over()) {
      Pilot ended = pilot;
      return judge(ended);
    }
    return ranges::any_of(aims(way), [&](const Aim& aim) { return finish(pilot, aim, keys); });
  }

  /// The middle of what the origin and the target have in common.
  [[nodiscard]] double shared() const {
    const Box& own = origin_.span->box;
    return (std::max(origin_.along(own.low), origin_.along(leg_.target.low)) +
            std::min(origin_.along(own.high), origin_.along(leg_.target.high))) /
           2;
  }

  bool change_form() {
    for (const Form* form : runner_.forms().all_of(origin_.form->held)) {
      if (form == origin_.form) continue;
      for (const double along : {shared(), origin_.along(near_)}) {
        std::optional<Pilot> pilot = pilot_at(along);
        if (!pilot) continue;
        runner_.play(pilot->flight, pilot->script.holds.emplace_back(Hold{.form = form->at_will}));
        pilot->stop();
        if (judge(*pilot)) return true;
      }
    }
    return false;
  }

  bool stand() {
    std::optional<Pilot> pilot = origin_.span == nullptr ? std::nullopt : pilot_at(shared());
    return pilot && pilot->flight.has_touched && judge(*pilot);
  }

  bool from_arrival() {
    const std::optional<Pilot> pilot = pilot_at(0);
    if (!pilot) return false;
    const int way = near_.x >= pilot->at().x ? 1 : -1;
    Pilot idle = *pilot;
    idle.stop();
    if (judge(idle) || finish(*pilot, way, {})) return true;
    // It may have to fall past something first.
    for (const double share : {0.5, 0.8}) {
      Pilot late = *pilot;
      if (near_.y > late.at().y + course_.tile)
        late.hold({}, Until::below, late.at().y + (near_.y - late.at().y) * share);
      if (!late.script.holds.empty() && finish(late, way, {})) return true;
    }
    return pilot->flight.body.is_grounded() && fly(*pilot, way, {});
  }

  bool climb(int way) {
    const Box& own = origin_.span->box;
    std::optional<Pilot> pilot =
        pilot_at(way < 0 ? own.low.y + course_.tile / 4 : own.high.y - course_.tile / 4);
    if (!pilot) return false;
    if (is_ladder()) {
      board_ladder(*pilot, {0, way});
    } else {
      pilot->hold({0, way}, Until::floor);
      pilot->stop();
    }
    return judge(*pilot);
  }

  bool from_ladder() {
    const Box& own = origin_.span->box;
    const bool is_in_line = leg_.target.low.x <= own.low.x && own.low.x <= leg_.target.high.x;
    if (is_in_line && climb(near_.y < own.centre().y ? -1 : 1)) return true;
    const int way = near_.x >= own.low.x ? 1 : -1;
    std::vector<double> tried;
    for (const double above : {0.25, 0.6, 1.2, 2.5, 0.05, -0.5, -1.5, 1e6}) {
      const double y = std::clamp(near_.y - above * course_.tile, own.low.y, own.high.y);
      const std::optional<Pilot> pilot = ranges::contains(tried, y) ? std::nullopt : pilot_at(y);
      tried.push_back(y);
      if (!pilot) continue;
      Pilot dropping = *pilot;
      dropping.hold({way}, 1);
      if (y < leg_.target.high.y && finish(dropping, way, {})) return true;
      Pilot jumping = *pilot;
      jumping.hold({way, 0, true}, 1);
      if (c_.ladder_jump > 0 && finish(jumping, way, {.jump = true})) return true;
    }
    return false;
  }

  bool take_ladder() {
    const double x = leg_.target.low.x;
    if (!is_ladder() || x < origin_.span->box.low.x || x > origin_.span->box.high.x) return false;
    return ranges::any_of(std::array{-1, 1}, [&](int way) {
      std::optional<Pilot> pilot = pilot_at(x);
      if (pilot) board_ladder(*pilot, {0, way});
      return pilot && judge(*pilot);
    });
  }

  bool walk(int way) {
    const std::optional<Pilot> pilot = pilot_at(inside(from_ - way * 2 * stride_));
    return pilot && leg_.target.high.y >= pilot->at().y - c_.step_up - course_.tile / 2 &&
           finish(*pilot, way, {});
  }

  bool drop_through() {
    std::optional<Pilot> pilot = c_.drop_through ? pilot_at(inside(from_)) : std::nullopt;
    if (!pilot || leg_.target.high.y <= pilot->at().y) return false;
    pilot->hold({0, 1}, 1);
    return !pilot->flight.body.is_grounded() &&
           finish(*pilot, near_.x >= pilot->at().x ? 1 : -1, {});
  }

  /// Runs from rest so that a tick ends just at `x`.
  std::optional<Pilot> run_up_to(double x, int way, double longest) {
    const Box& own = origin_.span->box;
    const double room =
        std::min(longest, way > 0 ? x - own.low.x : own.high.x - x) - 2 * course_.skin();
    double distance = 0;
    double step = 0;
    // The speed is worked out here, since the ground that the run needs is not yet known.
    for (int ticks = 0, steady = 0; ticks < 2000 && steady < 3; ++ticks) {
      const double next = std::min(stride_, step * c_.drag.x + c_.accel / c_.rate / c_.rate);
      if (distance + next > room) break;
      steady += next < step * 1.002 || next == stride_ ? 1 : 0;
      distance += step = next;
    }
    std::optional<Pilot> pilot = distance > 0 ? pilot_at(x - way * distance) : std::nullopt;
    if (!pilot) return {};
    pilot->script.has_run_up = true;
    pilot->hold({way}, way > 0 ? Until::right_of : Until::left_of, x - way * step / 2);
    return pilot;
  }

  bool drop(int way) {
    const double end = way > 0 ? origin_.span->box.high.x : origin_.span->box.low.x;
    const double y = origin_.space->floor_at(*origin_.span, end);
    if (leg_.target.high.y <= y || std::abs(end - from_) > course_.tile) return false;
    const double past = end + way * (2 * course_.skin() + stride_ / 8);
    for (const double longest : {unlimited, 2 * stride_ + course_.skin() * 4}) {
      std::optional<Pilot> pilot = run_up_to(past, way, longest);
      if (!pilot || (longest < unlimited && c_.accel == unlimited)) continue;
      // Wherever it began, it must go all the way off.
      pilot->script.has_run_up = false;
      if (!pilot->script.holds.empty())
        pilot->script.holds.back().value = end + way * 1.1 * course_.skin();
      for (const double share : {0.0, 0.5, 0.85}) {
        Pilot falling = *pilot;
        falling.hold({}, Until::below, y + course_.tile / 16 + (near_.y - y) * share);
        if (finish(falling, way, {})) return true;
      }
    }
    return false;
  }

  /// The jump itself, for a body that is at its take-off.
  bool fly(Pilot pilot, int way, const Style& style) {
    const int early = style.delay > 0 ? 0 : way;
    Keys keys{early, 0, true};
    if (style.dashes_first) pilot.hold({way, 0, false, true}, 2);
    if (style.goes_round) {
      const double out = near_.x + way * (2 * course_.skin() + stride_ / 2);
      pilot.hold({way, 0, true}, way > 0 ? Until::right_of : Until::left_of, out);
    }
    if (style.held > 0) {
      pilot.hold(keys, ticks_of(style.held));
      keys.jump = false;
    } else if (style.air_jump == 0 && style.dash == 0) {
      pilot.hold(keys, style.delay > 0 ? ticks_of(style.delay) : 1);
    }
    for (int i = 0; style.air_jump > 0 && i < c_.air_jumps; ++i) {
      pilot.hold(keys, ticks_of(style.air_jump));
      pilot.hold({early}, 1);
      if (i + 1 == c_.air_jumps && style.dash == 0) pilot.hold(keys, ticks_of(style.delay));
    }
    for (int i = 0; style.dash > 0 && i < c_.dash.in_air; ++i) {
      pilot.hold(keys,
                 i == 0 ? ticks_of(style.dash) : origin_.form->mover.ticks_in(c_.dash.time) + 1U);
      pilot.hold({way, 0, true, true}, 1);
    }
    return finish(pilot, way, keys);
  }

  [[nodiscard]] std::vector<double> take_offs_for(int way) const {
    const double step = std::max(2 * stride_, to_apex_ * stride_ / 5);
    const double end = way > 0 ? origin_.span->box.high.x : origin_.span->box.low.x;
    std::vector<double> take_offs;
    for (const double back : {1.0, 0.0, 2.0, 3.5, 5.0, 8.0}) {
      const double x = inside(from_ - way * back * step);
      const bool is_first = back == 0 && std::abs(end - from_) < stride_;
      if (!ranges::contains(take_offs, x))
        take_offs.insert(is_first ? take_offs.begin() : take_offs.end(), x);
    }
    if (const int late = origin_.form->mover.ticks_in(c_.coyote);
        late > 0 && std::abs(end - from_) < stride_)
      take_offs.push_back(inside(end) + way * late * stride_);
    // The bound may like a rise far back, but a player jumps from near the end.
    if (way * (near_.x - end) > 0 && way * (end - from_) > 2 * step)
      take_offs.push_back(inside(end - way * step));
    return take_offs;
  }

  bool jump_in(std::span<const Style> styles, int way, bool is_plain) {
    const std::vector<double> take_offs = take_offs_for(way);
    for (const Style& style : styles) {
      for (const double x : take_offs) {
        const double y = origin_.space->floor_at(*origin_.span, inside(x));
        const double across = way * (near_.x - x);
        const double reach = plain_.travel_at(y - near_.y - c_.step_up).value_or(-unlimited);
        if ((is_plain && across > reach + 2 * stride_) || (!style.runs && x != inside(x))) continue;
        const std::optional<Pilot> pilot = style.runs ? run_up_to(x, way, unlimited) : pilot_at(x);
        if (pilot && fly(*pilot, way, style)) return true;
      }
    }
    return false;
  }

  bool jump(int way) {
    if (c_.jump == 0) return false;
    std::vector<Style> styles = {{.runs = true}, {.delay = 0.5}, {}, {.delay = 0.9}};
    if (c_.jump_cut < 1)
      styles.insert(
          styles.end(),
          {{.runs = true, .held = 0.3}, {.runs = true, .held = 0.05}, {.delay = 1, .held = 0.3}});
    styles.push_back({.delay = 1.4});
    const bool is_overhang = landing_ != nullptr && way * (aims(way).front().x - near_.x) < 0;
    if (is_overhang)
      styles.insert(styles.begin(), {{.delay = 0.3, .goes_round = true},
                                     {.delay = 0.05, .goes_round = true},
                                     {.delay = 0.6, .goes_round = true}});
    return jump_in(styles, way, true);
  }

  bool jump_again(int way) {
    std::vector<Style> styles;
    const bool dashes = c_.dash.speed > 0;
    for (const double time : {1.0, 1.7, 2.1, 0.6}) {
      if (c_.air_jumps > 0) styles.push_back({.runs = true, .air_jump = time});
      if (c_.air_jumps > 0 && time <= 1) styles.push_back({.delay = 0.6, .air_jump = time});
      if (dashes) styles.push_back({.runs = true, .dash = time});
      if (dashes && c_.air_jumps > 0)
        styles.push_back({.runs = true, .air_jump = time, .dash = time});
    }
    if (dashes) styles.push_back({.runs = true, .dashes_first = true});
    return jump_in(styles, way, false);
  }

  [[nodiscard]] Box box_at(const Part& platform, std::uint32_t clock) const {
    const Vec2 offset = offset_of(platform, clock, c_.rate);
    return {platform.box.low + offset, platform.box.high + offset};
  }

  [[nodiscard]] bool is_in_reach(Vec2 from, const Box& to) const {
    const double across = std::max({to.low.x - from.x, from.x - to.high.x, 0.0});
    return across <= plain_.travel_at(from.y - to.high.y).value_or(-1) + c_.size.x;
  }

  /// The flights that come to rest on a moving platform, those nearest to its middle first.
  std::multimap<double, Pilot> boardings_of(PartId id, std::uint32_t step) {
    const Part& platform = runner_.terrain()[id];
    std::multimap<double, Pilot> boarded;
    for (clock_ = 0; clock_ < period_of(platform, c_.rate); clock_ += step) {
      const Box then = box_at(platform, clock_ + ticks_of(2));
      const double x = inside(then.centre().x);
      const int way = then.centre().x >= origin_.span->box.centre().x ? 1 : -1;
      if (!is_in_reach({x, origin_.space->floor_at(*origin_.span, x)}, then)) continue;
      for (const auto& [back, runs] : {std::pair(0.0, true),
                                       {0.0, false},
                                       {c_.size.x, false},
                                       {2 * c_.size.x + then.high.x - then.low.x, false}}) {
        std::optional<Pilot> pilot =
            runs ? run_up_to(x, way, unlimited) : pilot_at(inside(x - way * back));
        if (!pilot) continue;
        pilot->hopeless_below = std::max(pilot->at().y, then.high.y) + 2 * course_.tile;
        const Keys keys{.jump = c_.jump > 0};
        pilot->steer_to(box_at(platform, pilot->flight.body.clock + ticks_of(2)).centre().x, keys,
                        true);
        pilot->stop(keys);
        const Body& body = pilot->flight.body;
        if (!pilot->flight.is_over() && body.floor == id)
          boarded.emplace(std::abs(body.at.x - box_at(platform, body.clock).centre().x), *pilot);
      }
    }
    clock_ = 0;
    return boarded;
  }

  /// Rides for a round, and tries to leave for the target wherever that is in reach.
  bool alight(const Pilot& rider, std::uint32_t period, std::uint32_t step) {
    const Box& target = leg_.target;
    for (std::uint32_t wait = 1; wait <= period; wait += step) {
      Pilot pilot = rider;
      pilot.hold({}, wait);
      if (pilot.flight.is_over()) return judge(pilot);
      if (!is_in_reach(pilot.at(), target)) continue;
      near_ = {std::clamp(pilot.at().x, target.low.x, target.high.x), target.high.y};
      pilot.hopeless_below = std::max(target.high.y, pilot.at().y) + course_.tile / 2;
      const int way = target.centre().x >= pilot.at().x ? 1 : -1;
      if (finish(pilot, way, {}) ||
          (c_.jump > 0 && (fly(pilot, way, {}) || fly(pilot, way, {.delay = 0.5}))))
        return true;
    }
    return false;
  }

  bool ride() {
    if (origin_.span == nullptr || origin_.is_ladder()) return false;
    const Terrain& terrain = runner_.terrain();
    const Vec2 reach{plain_.travel_at(-plain_.apex()).value_or(0) + c_.size.x, 2 * plain_.apex()};
    std::vector<PartId> by_target;
    terrain.for_each_zone(leg_.target.grown(reach), [&](PartId id) { by_target.push_back(id); });
    std::vector<PartId> platforms;
    terrain.for_each_zone(origin_.span->box.grown(reach), [&](PartId id) {
      if (terrain[id].moves() && ranges::contains(by_target, id)) platforms.push_back(id);
    });
    for (const PartId id : platforms) {
      const std::uint32_t period = period_of(terrain[id], c_.rate);
      const std::uint32_t step = period / 32 + 1;
      int tries = 0;
      for (const auto& entry : boardings_of(id, step)) {
        if (++tries <= 4 && alight(entry.second, period, step)) return true;
      }
    }
    return false;
  }

  Runner& runner_;
  const Origin& origin_;
  const PossibleLeg& leg_;
  const Envelope& plain_;
  Wanted wanted_;
  Found found_;
  const Controller& c_;
  const Course& course_;
  /// What the target is, if it is a span or a sensor.
  const Span* landing_;
  SensorId sensor_;
  /// The take-off and the point of the target that the bound found best.
  double from_ = leg_.tight.from.x;
  Vec2 near_ = leg_.tight.to;
  /// At which flights set out.
  std::uint32_t clock_ = 0;
  double stride_ = origin_.form->stride();
  double to_apex_ = std::max(2.0, plain_.travel_at(plain_.apex() * 0.999).value_or(0) / stride_);
};

}  // namespace

void rehearse(Runner& runner, const Origin& origin, const PossibleLeg& leg, const Envelope& plain,
              Wanted wanted, Found found) {
  Fan(runner, origin, leg, plain, wanted, found).run();
}

}  // namespace wend::side
