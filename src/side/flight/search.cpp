// The search of exact states.
//
// A state is three bodies that are given the same inputs, each with another resolution and a
// tick's travel apart, so that what is found tends to have its margins. An input is held for a few
// ticks, or until the body lands, meets a wall, bounces or takes a ladder. Buckets of position and
// speed only prune: no state is rounded, so every find can be played again. The queue is ordered by
// the guide's distance, plus a price for each state that the same cell has had, which keeps the
// search from filling a dead end (after Lipovetzky and Geffner, "Best-first width search", 2017).

#include <cmath>
#include <deque>
#include <queue>
#include <unordered_set>

#include "base/ranges.hpp"
#include "side/flight/guide.hpp"
#include "side/flight/rehearsal.hpp"

namespace wend::side {
namespace {

class FlightSearch {
 public:
  FlightSearch(Runner& runner, const Origin& origin, const PossibleLeg& leg, std::uint64_t budget,
               Wanted wanted, Found found)
      : runner_(runner),
        origin_(origin),
        leg_(leg),
        last_tick_(runner.ticks() + budget),
        wanted_(wanted),
        found_(found),
        guide_(runner.terrain(), window(), unit_ / 2, target()),
        visits_(guide_.cells()) {}

  void run() {
    add_starts();
    while (!queue_.empty() && !is_done_ && runner_.ticks() < last_tick_) {
      const std::uint32_t node = queue_.top().second;
      queue_.pop();
      const Flight& flight = nodes_[node].flights[0];
      for (const Keys keys : choices(flight, flight.form->controller)) try_keys(node, keys, {});
      for (const Form* form : fluid_forms_) {
        if (form->at_will == flight.form->at_will) continue;
        for (const Keys keys : choices(flight, form->controller))
          try_keys(node, keys, form->at_will);
      }
    }
  }

 private:
  static constexpr std::uint32_t no_parent = ~0U;

  struct Node {
    std::array<Flight, 3> flights;
    std::uint32_t parent = no_parent;
    /// What led here. The first has no ticks unless a key had to be let go.
    std::array<Hold, 2> holds = {};
  };

  /// The forms that the body may go between on the move. None if its own is not one.
  [[nodiscard]] std::vector<const Form*> fluid_forms() const {
    std::vector<const Form*> forms = runner_.forms().all_of(origin_.form->held);
    std::erase_if(forms, [&](const Form* form) {
      return form->at_will != Form::plain && !course_.abilities[form->at_will].in_air;
    });
    return ranges::contains(forms, origin_.form) ? forms : std::vector<const Form*>();
  }

  [[nodiscard]] Box target() const {
    const Box feet = runner_.survey().span_of(leg_.to) == nullptr
                         ? leg_.target
                         : Box{leg_.tight.to, leg_.tight.to};
    const Box box = leg_.kind == PossibleLeg::Kind::chain ? leg_.target : feet;
    const Vec2 half{0, c_.size.y / 2};
    return {box.low - half, box.high - half};
  }

  [[nodiscard]] Box window() const {
    const Vec2 from = runner_.survey().point_of(origin_.vertex);
    const Box own = origin_.span == nullptr ? Box{from, from} : origin_.span->box;
    const double margin = 24 * unit_;
    const Box& bounds = course_.rooms[runner_.survey().room_of(origin_.vertex)].bounds;
    const Box box =
        own.joined(target()).joined({leg_.tight.from, leg_.tight.from}).grown({margin, margin});
    Box window{{std::max(box.low.x, bounds.low.x), std::max(box.low.y, bounds.low.y)},
               {std::min(box.high.x, bounds.high.x), std::min(box.high.y, bounds.high.y)}};
    // The guide's cells are counted from behind the body.
    const double cells = std::ceil((window.high.x - window.low.x) * 2 / unit_);
    if (way_ < 0) window.low.x = window.high.x - cells * unit_ / 2;
    return window;
  }

  /// Of the moving platform that is nearest to the way, or 1.
  [[nodiscard]] std::uint32_t period() const {
    const Terrain& terrain = runner_.terrain();
    std::uint32_t found = 1;
    double least = unlimited;
    if (!terrain.has_moving_parts() || origin_.span == nullptr) return found;
    terrain.for_each_zone(
        origin_.span->box.joined(leg_.target).grown({6 * unit_, 6 * unit_}), [&](PartId id) {
          const double distance = length(terrain[id].box.centre() - leg_.tight.from);
          if (!terrain[id].moves() || distance >= least) return;
          least = distance;
          found = period_of(terrain[id], c_.rate);
        });
    return found;
  }

  void add_start(double along, std::uint32_t clock) {
    constexpr std::array resolutions = {Resolution::sweep, Resolution::x_then_y,
                                        Resolution::y_then_x};
    constexpr std::array shifts = {0, -1, 1};
    const int way = leg_.target.centre().x >= along ? 1 : -1;
    const SensorId sensor = runner_.survey().sensor_of(leg_.to) == nullptr
                                ? SensorId()
                                : SensorId(runner_.survey()[leg_.to].index);
    Node node;
    for (std::size_t i = 0; i < node.flights.size(); ++i) {
      std::optional<Body> body =
          runner_.body_on(origin_, along + way * shifts[i] * origin_.form->stride());
      if (!body) return;
      body->clock = clock;
      node.flights[i] = runner_.begin(*origin_.form, *body, sensor, resolutions[i]);
    }
    if (!node.flights[0].is_over() && !seen_.contains(bucket_of(node.flights[0]))) add(node);
  }

  void add_starts() {
    if (origin_.span == nullptr) return add_start(0, 0);
    const double low = origin_.along(origin_.span->box.low);
    const double high = origin_.along(origin_.span->box.high);
    const double inset = std::min(1.2 * origin_.form->stride(), (high - low) / 2);
    // Spans are often whole tiles long, give or take rounding.
    const int count = static_cast<int>(std::min((high - low) / unit_ * 2 + 1e-6, 200.0)) + 1;
    std::vector<double> places;
    for (int i = 0; i <= count; ++i) {
      const double along = low + inset + (high - low - 2 * inset) * i / count;
      const std::optional<Body> body = period_ > 1 ? runner_.body_on(origin_, along) : std::nullopt;
      if (!body || runner_.can_wait(*origin_.form, *body, period_)) places.push_back(along);
    }
    if (way_ < 0 && !origin_.is_ladder()) std::reverse(places.begin(), places.end());
    const std::uint32_t phases = std::min<std::uint32_t>(period_, 12);
    for (std::uint32_t phase = 0; phase < phases; ++phase) {
      for (const double along : places) add_start(along, period_ / phases * phase);
    }
  }

  [[nodiscard]] std::uint64_t bucket_of(const Flight& flight) const {
    const Body& body = flight.body;
    const double fall = std::max(c_.jump, c_.gravity / 4) / 3;
    std::uint64_t hash = 0;
    const auto mix = [&](double value) {
      hash = (hash ^ static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(value)))) *
             0x9E37'79B9'7F4A'7C15;
      hash ^= hash >> 29;
    };
    mix(way_ * body.at.x * 4 / unit_);
    mix(body.at.y * 4 / unit_);
    mix(way_ * body.velocity.x * 2 / c_.run + 0.5);
    mix(body.velocity.y / fall + 0.5);
    for (const bool flag :
         {body.is_grounded(), body.climbing, body.dash_left > 0, flight.has_touched,
          body.jump_held && body.velocity.y < 0 && c_.jump_cut < 1})
      mix(flag ? 1 : 0);
    mix(body.air_jumps + 32 * body.air_dashes + 1024 * body.wall + 4096 * flight.last_wall);
    mix(flight.met.count + 8.0 * flight.form->at_will);
    mix(32.0 * (body.clock % period_) / period_);
    return hash;
  }

  void add(const Node& node) {
    const Flight& flight = node.flights[0];
    const std::optional<std::size_t> cell = guide_.cell_at(flight.body.at - Vec2{0, c_.size.y / 2});
    if (!cell) return;
    seen_.insert(bucket_of(flight));
    const std::uint32_t distance = flight.has_touched ? 0 : guide_.steps_from(*cell);
    queue_.emplace(distance + 2 * visits_[*cell]++, static_cast<std::uint32_t>(nodes_.size()));
    nodes_.push_back(node);
  }

  [[nodiscard]] std::vector<Keys> choices(const Flight& flight, const Controller& c) const {
    const Body& body = flight.body;
    const Terrain& terrain = runner_.terrain();
    const bool swims = flight.last.has(Events::swam);
    const bool can_jump =
        body.climbing ? c.ladder_jump > 0
        : swims       ? c.water_jump > 0
        : body.is_grounded() || body.coyote_left > 0
            ? c.jump > 0
            : (body.wall != 0 && c.wall_jump.y > 0) || body.air_jumps < c.air_jumps;
    const bool can_dash = c.dash.speed > 0 && body.dash_left == 0 && !body.dash_held &&
                          (body.is_grounded() || body.air_dashes < c.dash.in_air);
    bool by_ladder = false;
    if (terrain.has(Part::Kind::ladder))
      terrain.for_each_zone(box_of(body.at, c.size).grown({unit_ / 2, 1}), [&](PartId id) {
        by_ladder = by_ladder || terrain[id].kind == Part::Kind::ladder;
      });
    const bool keeps_jump = body.jump_held && body.velocity.y < 0 && c.jump_cut < 1;
    std::vector<Keys> all;
    for (const int x : {way_, -way_, 0}) {
      all.push_back({x});
      if (can_jump || keeps_jump) all.push_back({x, 0, true});
      if (can_dash && x != 0) all.push_back({x, 0, false, true});
      if (swims || by_ladder) all.insert(all.end(), {{x, -1}, {x, 1}});
    }
    if (c.drop_through && body.is_grounded() && !by_ladder) all.push_back({0, 1});
    return all;
  }

  /// Plays the keys with the first body, and says what the others are to do.
  Hold lead(Flight& flight, Keys keys, std::optional<int> form) {
    const Body& body = flight.body;
    const std::uint64_t first_bucket = bucket_of(flight);
    const Input input = keys.input();
    std::uint32_t ticks = 0;
    while (!flight.is_over()) {
      const Body before = body;
      runner_.tick(flight, input, ticks++ == 0 ? form : std::nullopt);
      const Hold::Until until = flight.last.has(Events::bounced)              ? Hold::Until::bounce
                                : body.is_grounded() && !before.is_grounded() ? Hold::Until::floor
                                : body.climbing && !before.climbing           ? Hold::Until::ladder
                                : body.wall != 0 && before.wall == 0 && !body.is_grounded()
                                    ? Hold::Until::wall
                                    : Hold::Until::time;
      if (until != Hold::Until::time) return {keys, ticks + shortest_, until, 0, form};
      // A slow body keeps its input until it has got somewhere.
      if (ticks >= 4 * shortest_ || (ticks >= shortest_ && bucket_of(flight) != first_bucket))
        break;
    }
    return {.keys = keys, .ticks = ticks + (flight.is_over() ? 2 * shortest_ : 0), .form = form};
  }

  [[nodiscard]] bool keeps_to_its_gates(const Flight& flight) const {
    const GateSets& sets = runner_.survey().sets;
    return ranges::all_of(flight.gates, [&](Setting setting) {
      return setting.shut || sets.has(leg_.gates, setting) ||
             nodes_.front().flights[0].gates.contains(setting);
    });
  }

  void try_keys(std::uint32_t parent, Keys keys, std::optional<int> form) {
    if (is_done_) return;
    Flight first = nodes_[parent].flights[0];
    const Body& body = first.body;
    Hold letting_go{.ticks = 0};
    const bool keeps_jump = body.velocity.y < 0 && c_.jump_cut < 1 && body.wall == 0;
    if (keys.jump && body.jump_held && !keeps_jump) {
      letting_go = {{body.wall != 0 ? body.wall : keys.x}, 1};
      runner_.play(first, letting_go);
    }
    const Hold hold = lead(first, keys, form);
    if (first.end == Flight::End::failure || !keeps_to_its_gates(first)) return;
    if (first.is_over() ? !runner_.end_of(first) || !wanted_(first)
                        : seen_.contains(bucket_of(first)))
      return;
    Node node{nodes_[parent].flights, parent, {letting_go, hold}};
    node.flights[0] = first;
    for (std::size_t i = 1; i < node.flights.size(); ++i) {
      Flight& other = node.flights[i];
      runner_.play(other, letting_go);
      runner_.play(other, hold);
      const bool has_parted =
          length(other.body.at - body.at) > 2 * unit_ ||
          (hold.until != Hold::Until::time && !hold.is_met(other.body, other.last));
      if (first.is_over() ? other.end != first.end : other.is_over() || has_parted) return;
    }
    if (first.is_over() || body.is_grounded() || body.climbing) try_to_end(node);
    if (!first.is_over()) add(node);
  }

  void try_to_end(const Node& node) {
    Flight resting = node.flights[0];
    resting.body.velocity = {};
    if (!runner_.end_of(resting) || !wanted_(resting)) return;
    Pilot pilot(runner_, node.flights[0]);
    if (!pilot.flight.is_over()) pilot.stop();
    if (!runner_.end_of(pilot.flight) || !wanted_(pilot.flight)) return;

    std::vector<Hold> backward(pilot.script.holds.rbegin(), pilot.script.holds.rend());
    const Node* step = &node;
    for (; step->parent != no_parent; step = &nodes_[step->parent])
      backward.insert(backward.end(), step->holds.rbegin(), step->holds.rend());
    Script script{.start = step->flights[0].body, .wanted = resting.wanted};
    for (auto hold = backward.rbegin(); hold != backward.rend(); ++hold) {
      Hold* last = script.holds.empty() ? nullptr : &script.holds.back();
      if (last != nullptr && last->keys == hold->keys && last->until == Hold::Until::time &&
          hold->until == Hold::Until::time && !hold->form) {
        last->ticks += hold->ticks;
      } else if (hold->ticks > 0) {
        script.holds.push_back(*hold);
      }
    }
    const Flight flight = runner_.play(*origin_.form, script, script.start);
    // The time at which a body is put down is not the player's to choose.
    if (!runner_.are_alike(flight, pilot.flight) || (flight.has_ridden && origin_.span == nullptr))
      return;
    if (flight.platform) script.period = period_of(runner_.terrain()[flight.platform], c_.rate);
    is_done_ = runner_.has_margin(origin_, script, flight) && found_({script, flight});
  }

  Runner& runner_;
  const Origin& origin_;
  const PossibleLeg& leg_;
  std::uint64_t last_tick_;
  Wanted wanted_;
  Found found_;
  const Controller& c_ = origin_.form->controller;
  const Course& course_ = runner_.survey().course();
  /// Toward the target. Ties are broken by it, so that a mirror image is searched alike.
  int way_ = leg_.target.centre().x < runner_.survey().point_of(origin_.vertex).x ? -1 : 1;
  /// What cells and buckets scale with: a tile, unless the body is large beside one.
  double unit_ = std::max(course_.tile, c_.size.x);
  std::uint32_t shortest_ = static_cast<std::uint32_t>(std::max(2.0, std::round(c_.rate / 15)));
  std::uint32_t period_ = period();
  std::vector<const Form*> fluid_forms_ = fluid_forms();
  Guide guide_;
  std::vector<std::uint32_t> visits_;
  std::deque<Node> nodes_;
  std::unordered_set<std::uint64_t> seen_;
  /// The price of each node and its number, the least first.
  using Entry = std::pair<std::uint32_t, std::uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  bool is_done_ = false;
};

}  // namespace

void search_flights(Runner& runner, const Origin& origin, const PossibleLeg& leg,
                    std::uint64_t budget, Wanted wanted, Found found) {
  FlightSearch(runner, origin, leg, budget, wanted, found).run();
}

}  // namespace wend::side
