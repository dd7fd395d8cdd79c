#include "rules/doom/driver.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/text.hpp"

namespace wend::doom {
namespace {

/// What a tic at full stick adds to the speed, and the same for running and sidestepping at once.
constexpr double thrust = 50.0 / 32;
constexpr double diagonal = 1.28;
constexpr double flat_out = 30;
/// A little less than what stick and friction together take off the speed in a tic.
constexpr double braking = 1.6;
/// How far ahead a point may be steered for.
constexpr double horizon = 320;
/// Tics without headway: with nothing moving, and at all.
constexpr int patience = 70;
constexpr int longest_wait = 3000;
constexpr int longest_flight = 200;
/// A body that would be crushed goes back this many tics before the crusher, and waits longer.
constexpr std::size_t hindsight = 14;
constexpr int most_rewinds = 160;

Vec3 in_space(Vec2 v) { return {v.x, v.y, 0}; }

Vec2 unit(Vec2 v) { return length(v) > 0 ? v / length(v) : Vec2{1, 0}; }

// The input that brings the next move nearest to `wanted`.
Intent toward(const Game& game, Vec2 wanted, bool hasty = false) {
  Vec2 push = (wanted - velocity_of(game)) / thrust;
  const double most = hasty ? diagonal : 1;
  if (length(push) > most) push = push * (most / length(push));
  Intent intent{in_space(push)};
  if (length(push) > 1.01) {
    // Facing so far to the left, a run and a sidestep add up to the push.
    intent.face = in_space(push + Vec2{-push.y, push.x} * 0.8);
  } else if (length(wanted) > 1.5) {
    intent.face = in_space(wanted);
  }
  return intent;
}

bool is_still(const Game& game) { return on_the_ground(game) && length(velocity_of(game)) < 0.06; }

bool is_over(const Game& game) { return game.exited() || game.dead(); }

bool has_fired(const Game& game, LineId line) {
  return std::find(game.fired().begin(), game.fired().end(), line) != game.fired().end();
}

class Driver {
 public:
  Driver(const Survey& survey, std::span<const Passage> passages, const Manner& manner, Take& take)
      : survey_(survey),
        passages_(passages),
        manner_(manner),
        take_(take),
        game_(take.game),
        track_(survey, position_of(game_), cell_of(survey, game_), passages),
        ahead_(game_),
        exact_(game_.doubt().empty() && survey.stage.settings().compat == Compat::vanilla) {}

  std::optional<Mishap> run() {
    for (int tic = 0; tic < manner_.delay; ++tic) brake();
    if (manner_.patient) wait_while([&] { return anything_moves(); });
    for (begin_stretch(0); why_.empty() && !game_.exited(); begin_stretch(deed_ + 1)) {
      if (!track_[deed_].deed) {
        approach([&] { return is_still(game_) && has_arrived(); });
        break;
      }
      perform(passage());
      if (!passage().gate || survey_[passage().gate].kind != Gate::Kind::step || game_.teleported())
        fired_.clear();
      if (!why_.empty()) break;
    }
    if (why_.empty()) return {};
    return Mishap{std::min(track_[std::min(aim_ + 1, deed_)].passage, passages_.size() - 1), why_};
  }

 private:
  [[nodiscard]] const Passage& passage() const { return passages_[track_[deed_].passage]; }
  [[nodiscard]] double distance_to(std::size_t point) const {
    return length(track_[point].at - position_of(game_));
  }

  // A stretch runs up to the next deed, or the end.
  void begin_stretch(std::size_t first) {
    first_ = near_ = aim_ = deed_ = first;
    while (deed_ + 1 < track_.size() && !track_[deed_].deed) ++deed_;
    lines_ = {};
    if (track_[deed_].deed && passage().gate) lines_ = survey_[passage().gate].lines;
    held_ = false;
    memories_.clear();
    if (first > 0 && on_the_ground(game_)) find_the_track();
  }

  // After a teleport or a leap the body is not quite where the track takes up again.
  void find_the_track() {
    for (std::size_t i = first_; i <= std::min(deed_, first_ + 24); ++i) {
      if (sees(game_, i) && (!sees(game_, aim_) || distance_to(i) < distance_to(aim_)))
        near_ = aim_ = i;
    }
  }

  [[nodiscard]] bool has_arrived() const {
    return region_of(survey_, game_) == survey_.region_of(track_[deed_].cell) && aim_ == deed_ &&
           (distance_to(deed_) < 24 || deed_ == first_);
  }

  [[nodiscard]] bool may_hurt(std::size_t point) const {
    return track_[point].hurts > (near_ == 0 ? 0 : track_[near_ - 1].hurts);
  }

  [[nodiscard]] bool sees(const Game& game, std::size_t point) const {
    return track_.is_clear(game, track_[point].at,
                           &game == &game_ ? lines_to(point) : std::span<const LineId>(),
                           may_hurt(point)) ||
           (&game != &game_ && !lines_to(point).empty() &&
            track_.is_clear(game, track_[point].at, lines_, may_hurt(point)));
  }

  // Those that must be crossed on the way to a point.
  [[nodiscard]] std::span<const LineId> lines_to(std::size_t point) const {
    const bool crosses =
        point == deed_ && !lines_.empty() && survey_[passage().gate].kind == Gate::Kind::step;
    return crosses ? lines_ : std::span<const LineId>();
  }

  [[nodiscard]] bool anything_moves() const {
    return std::any_of(game_.movers().begin(), game_.movers().end(), [](const Mover& mover) {
      return !mover.done && mover.motion.cycle != Cycle::forever &&
             (mover.phase != Phase::waiting || mover.wait < 500);
    });
  }

  [[nodiscard]] bool touches(SectorId sector) const {
    const CellId cell = cell_of(survey_, game_);
    if (!cell) return false;
    const std::vector<SectorId>& moving = survey_.conditions[survey_.lattice[cell].footing].moving;
    return std::binary_search(moving.begin(), moving.end(), sector);
  }

  // A mover that would make a mechanism ignore its line, or that is still changing a height from
  // which a target is read.
  [[nodiscard]] const Mover* in_the_way_of(const Mechanism& mechanism) const {
    for (const Mover& mover : game_.movers()) {
      if (mover.done || mover.motion.cycle == Cycle::forever) continue;
      for (const Case& c : mechanism.cases) {
        for (const Stroke& stroke : c.strokes) {
          if (stroke.motion.sector == mover.motion.sector) return &mover;
          if (!c.changes || stroke.motion.plane != mover.motion.plane || passage().timed) continue;
          for (const LineId line : survey_.stage.lines_of(mover.motion.sector)) {
            if (survey_.stage.beyond(line, mover.motion.sector) == stroke.motion.sector)
              return &mover;
          }
        }
      }
    }
    return nullptr;
  }

  void play(const Intent& intent) {
    take_.play(intent);
    fired_.insert(fired_.end(), game_.fired().begin(), game_.fired().end());
    if (game_.dead()) why_ = "the body dies on the way";
    if (exact_ && !game_.doubt().empty())
      why_ = cat("the engine may play it otherwise: ", game_.doubt());
  }

  void brake() { play(toward(game_, {})); }

  template <class Condition>
  void wait_while(const Condition& condition) {
    for (int tic = 0; tic < longest_wait && why_.empty() && !is_over(game_) && condition(); ++tic)
      brake();
  }

  // Whether what the last tic set off was meant.
  [[nodiscard]] bool is_innocent(const Game& game) const {
    if (game.dead() || (exact_ && !game.doubt().empty())) return false;
    return std::all_of(game.fired().begin(), game.fired().end(), [&](LineId line) {
      const Mechanism* mechanism = survey_.machinery.mechanism_of(line);
      const bool idle = mechanism == nullptr ||
                        (mechanism->cases.empty() && !game.teleported() && !game.exited());
      return idle || (!held_ && is_meant(line));
    });
  }

  // The deed's own lines, and those of the next few, which the body may run on over.
  [[nodiscard]] bool is_meant(LineId line) const {
    for (std::size_t i = deed_;
         i < track_.size() && (i == deed_ || length(track_[i].at - track_[deed_].at) < 96); ++i) {
      const GateId gate = passages_.empty() ? GateId() : passages_[track_[i].passage].gate;
      if (!track_[i].deed || !gate) continue;
      if (std::find(survey_[gate].lines.begin(), survey_[gate].lines.end(), line) !=
          survey_[gate].lines.end())
        return true;
      if (survey_[gate].kind != Gate::Kind::step) break;
    }
    return false;
  }

  // Brakes `ahead_` to a stop. False if something goes wrong on the way.
  bool comes_to_rest(bool& did_the_deed) {
    for (int tic = 0; tic < longest_flight && is_innocent(ahead_); ++tic) {
      did_the_deed = did_the_deed || std::any_of(lines_.begin(), lines_.end(), [&](LineId line) {
                       return has_fired(ahead_, line);
                     });
      if (ahead_.exited() || ahead_.teleported() ||
          (on_the_ground(ahead_) && length(velocity_of(ahead_)) < 1))
        return true;
      ahead_.tick(command_for(ahead_, toward(ahead_, {})));
    }
    return false;
  }

  [[nodiscard]] bool can_go_on(std::size_t from, std::size_t to) const {
    for (std::size_t i = to + 1, stride = 1; i > from; i -= std::min(stride++, i - from)) {
      if (length(track_[i - 1].at - position_of(ahead_)) < 2 * horizon && sees(ahead_, i - 1))
        return true;
    }
    return sees(ahead_, from);
  }

  [[nodiscard]] std::size_t next_deed() const {
    std::size_t next = std::min(deed_ + 1, track_.size() - 1);
    while (next + 1 < track_.size() && !track_[next].deed && next < deed_ + 16) ++next;
    return next;
  }

  bool is_safe(const Intent& intent) {
    ahead_ = game_;
    ahead_.tick(command_for(ahead_, intent));
    bool did_the_deed = false;
    if (!comes_to_rest(did_the_deed)) return false;
    if (ahead_.exited() || ahead_.teleported()) return true;
    if (did_the_deed && passage().timed_after) return true;
    if (did_the_deed) return can_go_on(deed_, next_deed());
    return can_go_on(near_, std::min(aim_ + 2, limit())) ||
           (track_[deed_].deed && !held_ && aim_ == deed_ && can_go_on(deed_, next_deed()));
  }

  [[nodiscard]] std::size_t limit() const { return held_ ? std::max(first_, deed_ - 1) : deed_; }

  // Whether the passage that leads to a point stands open just now.
  [[nodiscard]] bool is_open(std::size_t point) const {
    const Span from = span_now(survey_, game_, track_[point - 1].cell);
    const Span to = span_now(survey_, game_, track_[point].cell);
    return to.floor - from.floor <= survey_.build.step &&
           to.ceiling - std::max(from.floor, to.floor) >= survey_.build.height;
  }

  // A patient body keeps off what is still moving, unless it is racing it or riding it.
  [[nodiscard]] bool is_unsettled(std::size_t point) const {
    if (!manner_.patient || passages_.empty() || passages_[track_[point].passage].timed)
      return false;
    const std::vector<SectorId>& moving =
        survey_.conditions[survey_.lattice[track_[point].cell].footing].moving;
    return std::any_of(moving.begin(), moving.end(), [&](SectorId sector) {
      const Mover* mover = game_.mover(sector);
      return mover != nullptr && mover->motion.cycle != Cycle::forever && !touches(sector);
    });
  }

  // The body has lost sight of its point. It may have run past it, and off a ledge.
  void aim_anew() {
    for (std::size_t i = aim_; i-- > std::max(first_ + 4, near_) - 4;) {
      if (!sees(game_, i)) continue;
      aim_ = i;
      near_ = std::min(near_, i);
      return;
    }
    for (std::size_t i = aim_ + 1; i <= std::min(limit(), aim_ + 24); ++i) {
      if (!sees(game_, i)) continue;
      near_ = aim_ = i;
      return;
    }
  }

  void choose_aim() {
    aim_ = std::min(aim_, limit());
    near_ = std::min(near_, aim_);
    for (std::size_t i = near_ + 1; i <= aim_; ++i) {
      if (distance_to(i) <= distance_to(near_)) near_ = i;
    }
    if (!on_the_ground(game_)) return;
    if ((distance_to(aim_) > 4 || (distance_to(aim_) < 1 && !lines_to(aim_).empty())) &&
        !sees(game_, aim_))
      aim_anew();
    for (std::size_t i = aim_ + 1, misses = 0; i <= limit() && misses < 3 && !is_unsettled(i);
         ++i) {
      const bool next = i == aim_ + 1;
      if (distance_to(i) > horizon && !next) break;

      const double left = distance_to(aim_);
      if (track_.is_wide(game_, track_[i].at, lines_to(i), may_hurt(i)) ||
          (next && left < 20 && sees(game_, i)) || (next && left < 1 && is_open(i))) {
        aim_ = i;
        misses = 0;
      } else {
        ++misses;
      }
    }
  }

  // The speed at which to get to the point that is aimed at.
  [[nodiscard]] double speed_at_aim() const {
    const bool crossing =
        track_[deed_].deed && passage().gate && survey_[passage().gate].kind == Gate::Kind::step;
    if (aim_ == limit() && (held_ || !crossing)) return 0;
    if (aim_ == deed_ && passage().crossing.to != passage().crossing.beyond) return flat_out;
    std::size_t later = aim_;
    while (later + 1 < track_.size() && length(track_[later].at - track_[aim_].at) < 40) {
      if (!is_open(++later)) return 0;
    }
    const double straightness =
        dot(unit(track_[aim_].at - position_of(game_)), unit(track_[later].at - track_[aim_].at));
    return later == aim_ ? 1 : 3 + 14 * std::max(0.0, straightness) * straightness * straightness;
  }

  Intent steer() {
    choose_aim();
    const bool racing = !passages_.empty() && passages_[track_[aim_].passage].timed;
    const double far = distance_to(aim_);
    const double end = speed_at_aim();
    const double speed =
        std::min({racing ? flat_out : manner_.pace, std::sqrt(end * end + 2 * braking * far),
                  end > 0 ? std::max(far, 2.0) + end : far});
    const Vec2 direction = unit(track_[aim_].at - position_of(game_));
    const Intent best = toward(game_, direction * speed, racing && manner_.hasty);
    if (!on_the_ground(game_) || game_.player().frozen > 0 || is_safe(best)) return best;
    const double now = length(velocity_of(game_));
    for (const double slower : {now * 0.9, now * 0.5, std::min(far, 0.5)}) {
      const Intent intent = toward(game_, direction * std::min(slower, speed));
      if (slower >= std::min(far, 0.5) && is_safe(intent)) return intent;
    }
    // Where no move looks safe, the only way to find out is to creep on.
    return toward(game_, now > 1.5 ? Vec2{} : direction * std::min(far, 1.0));
  }

  struct Memory {
    Game game;
    std::size_t intents = 0;
    std::size_t near = 0;
    std::size_t aim = 0;
  };

  [[nodiscard]] bool is_under_a_crusher() const {
    return std::any_of(game_.movers().begin(), game_.movers().end(), [&](const Mover& mover) {
      return mover.motion.crushes && touches(mover.motion.sector);
    });
  }

  // Plays one tic. If that gets the body crushed, goes back to before the crusher and waits.
  void advance() {
    const bool crushers = std::any_of(game_.movers().begin(), game_.movers().end(),
                                      [](const Mover& mover) { return mover.motion.crushes; });
    const bool under = crushers && is_under_a_crusher();
    if (crushers && !under) {
      if (memories_.size() == hindsight) memories_.pop_front();
      memories_.push_back({game_, take_.intents.size(), near_, aim_});
    }
    const int health = game_.player().health;
    play(steer());
    const bool squeezed = game_.player().ceiling - game_.player().floor < Player::height;
    if (!under || !squeezed || game_.player().health == health || memories_.empty() ||
        ++rewinds_ > most_rewinds)
      return;
    const Memory memory = memories_.front();
    memories_.clear();
    why_.clear();
    game_ = memory.game;
    take_.intents.resize(memory.intents);
    near_ = memory.near;
    aim_ = memory.aim;
    for (int tic = 0; tic < 5; ++tic) brake();
  }

  // Goes along the stretch until `done`, which may play some tics itself.
  template <class Done>
  void approach(const Done& done) {
    std::size_t furthest = near_;
    double nearest = distance_to(aim_);
    for (int idle = 0, waited = 0; why_.empty() && !is_over(game_) && !done() && why_.empty();) {
      const int rewinds = rewinds_;
      advance();
      if (game_.teleported() && !std::any_of(lines_.begin(), lines_.end(),
                                             [&](LineId line) { return has_fired(game_, line); })) {
        why_ = "the body strays into a teleport";
      }
      if (aim_ > furthest || (aim_ == furthest && distance_to(aim_) < nearest - 2) ||
          rewinds_ != rewinds) {
        furthest = aim_;
        nearest = distance_to(aim_);
        idle = waited = 0;
      }
      const bool cycling =
          !game_.movers().empty() && waited < 600 && aim_ < deed_ && !is_open(aim_ + 1);
      if ((!anything_moves() && !cycling && ++idle > patience) || ++waited > longest_wait)
        why_ = "the body is stuck";
    }
  }

  void perform(const Passage& passage) {
    if (passage.rests) {
      approach([&] { return aim_ == deed_ && distance_to(deed_) < 4; });
      return wait_while([&] { return anything_moves(); });
    }
    const Gate& gate = survey_[passage.gate];
    switch (gate.kind) {
      case Gate::Kind::step:
        cross(gate);
        break;
      case Gate::Kind::leap:
        leap(passage.crossing);
        break;
      case Gate::Kind::press:
        press(gate, passage.crossing);
        break;
      case Gate::Kind::shoot:
        shoot(gate, passage.crossing);
        break;
      case Gate::Kind::touch:
        touch(survey_.prizes[gate.subject]);
        break;
      case Gate::Kind::kill:
        return approach([&] { return is_near_the_deed(gate, 16); });
    }
    if (!gate.to) wait_for_the_end();
  }

  // A crusher takes its time over a brain, and so does the last sector over the player.
  void wait_for_the_end() {
    wait_while([] { return true; });
    if (!game_.exited() && why_.empty()) why_ = "the level does not end";
  }

  void cross(const Gate& gate) {
    const sectors::Map& plan = survey_.stage.plan();
    const sectors::Line& line = plan.lines[gate.lines.back().index()];
    const Vec2 from = plan.vertices[line.from.index()];
    const Vec2 along = plan.vertices[line.to.index()] - from;
    const auto side = [&](Vec2 point) { return wend::cross(along, point - from) >= 0; };
    const bool warps = passage().crossing.to != passage().crossing.beyond;
    const int began = game_.tics();
    approach([&] {
      if (warps) return game_.teleported() && game_.tics() > began;
      // A line may have been run over along with the last deed's.
      if (std::erase_if(fired_,
                        [&](LineId id) {
                          return std::count(gate.lines.begin(), gate.lines.end(), id) > 0;
                        }) > 0 &&
          gate.to)
        return true;
      const bool there = side(position_of(game_)) == side(track_[deed_].at) &&
                         distance_to(deed_) < 40 && (aim_ == deed_ || first_ + 4 > deed_);
      const bool idle = std::all_of(gate.lines.begin(), gate.lines.end(), [&](LineId id) {
        const Mechanism& mechanism = *survey_.machinery.mechanism_of(id);
        return game_.spent(id) ||
               (!passage().changes && !mechanism.ends_level &&
                (!passage().timed_after || passage().timed || in_the_way_of(mechanism) != nullptr));
      });
      if (there && idle) return true;
      held_ = std::any_of(gate.lines.begin(), gate.lines.end(), [&](LineId id) {
        const Mechanism& mechanism = *survey_.machinery.mechanism_of(id);
        const Mover* mover =
            game_.spent(id) || passage().timed ? nullptr : in_the_way_of(mechanism);
        const bool matters =
            !mechanism.harmless ||
            (passage().timed_after &&
             (manner_.patient || (mover != nullptr && mover->phase == Phase::returning)));
        return mover != nullptr && matters;
      });
      return false;
    });
  }

  [[nodiscard]] bool is_near_the_deed(const Gate& gate, double range) const {
    return aim_ == deed_ && distance_to(deed_) < range && on_the_ground(game_) &&
           region_of(survey_, game_) == gate.from;
  }

  void press(const Gate& gate, const Crossing& crossing) {
    const LineId line = gate.lines.front();
    const Mechanism& mechanism = *survey_.machinery.mechanism_of(line);
    approach([&] {
      if (!is_near_the_deed(gate, 64)) return false;
      if (const Mover* mover = in_the_way_of(mechanism)) {
        const bool door = mechanism.special.trigger == Trigger::door && mechanism.harmless;
        const bool serves = mover->phase == Phase::going ||
                            (mover->phase == Phase::waiting && (door || mover->wait > 60));
        if (mechanism.harmless && serves && (!manner_.patient || door)) return true;
        if (!door) return false;
      }
      const int straight = nearest_heading(crossing.b - position_of(game_));
      for (int tries = 0; tries < (distance_to(deed_) < 1 ? 25 : 1); ++tries) {
        Intent intent = toward(game_, {});
        intent.face = in_space(heading(straight + (tries + 1) / 2 * (tries % 2 == 0 ? 2 : -2)));
        intent.use = true;
        ahead_ = game_;
        ahead_.tick(command_for(ahead_, intent));
        bool pressed = false;
        if (!has_fired(ahead_, line) || !comes_to_rest(pressed)) continue;
        if (!mechanism.harmless && !passage().timed_after && !ahead_.exited() &&
            !ahead_.teleported() && region_of(survey_, ahead_) != gate.from)
          continue;
        play(intent);
        return true;
      }
      return false;
    });
  }

  void shoot(const Gate& gate, const Crossing& crossing) {
    const LineId line = gate.lines.front();
    approach([&] { return is_near_the_deed(gate, 0.5) && is_still(game_); });
    wait_while([&] {
      return in_the_way_of(*survey_.machinery.mechanism_of(line)) != nullptr ||
             (!passage().timed && anything_moves());
    });
    for (int tic = 0; tic < patience && !game_.can_fire(); ++tic) play({.fire = true});
    const int straight = nearest_heading(crossing.b - position_of(game_));
    for (int tries = 0; tries < 9 && why_.empty(); ++tries) {
      const Intent aim{
          .face = in_space(heading(straight + (tries + 1) / 2 * (tries % 2 == 0 ? 1 : -1)))};
      Take shot{game_};
      shot.play({.face = aim.face, .fire = true});
      while (shot.intents.size() < 8 && !has_fired(shot.game, line)) shot.play(aim);
      if (!has_fired(shot.game, line) || !is_innocent(shot.game)) continue;
      for (const Intent& intent : shot.intents) play(intent);
      return;
    }
    if (why_.empty()) why_ = "the shot misses";
  }

  void touch(const Prize& prize) {
    if (prize.kind == Prize::Kind::last_sector) {
      approach([&] { return aim_ == deed_ && distance_to(deed_) < 1; });
      return wait_for_the_end();
    }
    approach([&] {
      if (has_touched(game_, prize) && aim_ == deed_) return true;
      // The last half unit is not on the lattice.
      if (aim_ == deed_ && distance_to(deed_) < 0.3 && prize.kind == Prize::Kind::prop)
        play(toward(game_, unit(prize.at - position_of(game_))));
      return has_touched(game_, prize) && aim_ == deed_;
    });
  }

  // Runs for the brink from where the body is, and brakes on landing.
  bool try_leap(const Crossing& crossing, double speed, double first_push, bool hasty) {
    const Vec2 direction = unit(crossing.b - crossing.a);
    Take flight{game_};
    Game& game = flight.game;
    const auto past = [&](Vec2 point) { return dot(position_of(game) - point, direction) >= 0; };
    while (flight.intents.size() < longest_flight && !past(crossing.b) && !game.teleported() &&
           !game.exited()) {
      const double aside = wend::cross(direction, position_of(game) - crossing.a);
      const Vec2 course = unit(direction * 40 + Vec2{direction.y, -direction.x} * aside);
      Intent intent = toward(game, course * speed, hasty);
      if (flight.intents.empty()) intent.wish = intent.wish * first_push;
      flight.play(intent);
      if (!is_innocent(game) || (game.blocked() && length(velocity_of(game)) < 1)) return false;
    }
    while (flight.intents.size() < 2 * longest_flight && !game.teleported() && !game.exited() &&
           !(on_the_ground(game) && length(velocity_of(game)) < 1)) {
      flight.play(toward(game, {}));
      if (!is_innocent(game)) return false;
    }
    ahead_ = game;
    if (game.teleported() != (crossing.to != crossing.beyond)) return false;
    if (!game.exited() && !game.teleported() && !can_go_on(deed_ + 1, next_deed())) return false;
    for (const Intent& intent : flight.intents) play(intent);
    return true;
  }

  bool try_leaps(const Crossing& crossing, int phases) {
    const double planned = crossing.speed;
    for (const bool hasty : {false, true}) {
      for (const double speed : {planned, flat_out, planned * 0.85, planned * 0.7, planned * 0.55,
                                 planned * 0.4, planned * 1.3}) {
        for (int phase = 0; phase < phases; ++phase) {
          if (try_leap(crossing, speed, 1 - 1.0 * phase / phases, hasty)) return true;
        }
      }
    }
    return false;
  }

  void leap(const Crossing& crossing) {
    const Vec2 direction = unit(crossing.b - crossing.a);
    approach([&] {
      return aim_ == deed_ && on_the_ground(game_) &&
             distance_to(deed_) < std::max(24.0, 1.0 * crossing.run_up);
    });
    if (!passage().timed) wait_while([&] { return manner_.patient && anything_moves(); });
    if (!why_.empty() || try_leaps(crossing, 1)) return;
    double tried = -1;
    for (const double wanted : {64.0, 160.0, 1000.0}) {
      const double run_up = std::min<double>(wanted, crossing.run_up);
      const Vec2 start = crossing.a - direction * (run_up + 1);
      if (std::exchange(tried, run_up) == run_up) continue;
      approach([&] {
        return track_.is_clear(game_, start, {}, true) ||
               (is_still(game_) && distance_to(deed_) < 1);
      });
      for (int tic = 0; tic < longest_flight && why_.empty() &&
                        !(is_still(game_) && length(start - position_of(game_)) < 0.5);
           ++tic) {
        const double far = length(start - position_of(game_));
        play(toward(game_, unit(start - position_of(game_)) *
                               std::min({far, 10.0, std::sqrt(braking * far)})));
      }
      // What is leapt to or from may be on its way.
      for (int tic = 0; why_.empty(); ++tic) {
        if (tic % 6 == 0 && try_leaps(crossing, tic == 0 ? 8 : 3)) return;
        if (!anything_moves() || tic > 600 || run_up < std::min(crossing.run_up, 160.0F)) break;
        brake();
      }
    }
    if (why_.empty()) why_ = "the leap falls short, or goes too far";
  }

  const Survey& survey_;
  std::span<const Passage> passages_;
  Manner manner_;
  Take& take_;
  Game& game_;
  Track track_;
  /// Scratch, for looking ahead.
  Game ahead_;
  bool exact_;
  std::string why_;

  /// Points of the track: the stretch's first and last, the nearest, and the one steered for.
  std::size_t first_ = 0;
  std::size_t deed_ = 0;
  std::size_t near_ = 0;
  std::size_t aim_ = 0;
  /// Those that the deed sets off.
  std::span<const LineId> lines_;
  /// The deed must wait.
  bool held_ = false;
  /// Lines that have taken effect, and that no deed has yet been done by.
  std::vector<LineId> fired_;
  std::deque<Memory> memories_;
  int rewinds_ = 0;
};

}  // namespace

std::optional<Mishap> drive(const Survey& survey, std::span<const Passage> passages,
                            const Manner& manner, Take& take) {
  if (passages.empty()) return {};
  return Driver(survey, passages, manner, take).run();
}

}  // namespace wend::doom
