// The bound against the mover, and verdicts against each other, on seeded levels.

#include "base/ranges.hpp"
#include "side/courses.hpp"

namespace wend::test {
namespace {

using side::Network;
using side::VertexId;

std::vector<std::string> any_platformer(Dice& dice, int size) {
  const auto seed = static_cast<std::uint64_t>(dice.below(1 << 30));
  const int hardness = dice.between(0, 50);
  return platformer(seed, {20 + size / 3, hardness, true, dice.percent(60)});
}

std::string any_controller(Dice& dice) {
  std::string text = plain_controllers[dice.below(plain_controllers.size())];
  for (const char* line :
       {"wall_jump = [160, 280]\nwall_slide = 60\n",
        "dash = { speed = 420, time = 0.15, in_air = 1 }\n", "drop_through = true\n", "swim = 70\n",
        "step_up = 5\n", "ladder_jump = 250\n", "drag = [0.97, 0.99]\n", "hang = 0.08\n",
        "fall_gravity = 700\n", "pull_up = 12\n", "gravity_after_jump = true\n"})
    text += dice.percent(20) ? line : "";
  return text;
}

/// Plays random inputs with a body of the true size, and holds all that it meets to the legs.
class RandomPlayer {
 public:
  RandomPlayer(const Network& network, Dice& dice)
      : survey_(network.survey()), dice_(dice), runner_(survey_) {
    for (const Network::Visit& visit : network.visits()) legs_[visit.vertex] = &visit.legs;
  }

  void play_from(VertexId from) {
    const side::Origin origin = *runner_.set_out(from, 0, {});
    const side::Box& box = origin.span->box;
    std::optional<side::Body> body =
        runner_.body_on(origin, dice_.real(origin.along(box.low), origin.along(box.high)));
    if (!body) return;
    body->clock = static_cast<std::uint32_t>(dice_.below(1000));
    const side::Mover mover = must(side::Mover::of(origin.form->controller));
    const auto resolution = static_cast<side::Resolution>(dice_.below(4));
    side::Input input;
    for (int tick = 0; tick < 400 && !testing::Test::HasFailure(); ++tick) {
      if (dice_.percent(6)) input.x = dice_.between(-1, 1);
      if (dice_.percent(4)) input.y = dice_.between(-1, 1);
      if (dice_.percent(input.jump ? 4 : 25)) input.jump = !input.jump;
      input.dash = dice_.percent(3);
      mover.step(runner_.terrain(), *body, input, {}, resolution);
      const side::Box own = side::box_of(body->at, mover.controller().size);
      ASSERT_TRUE(side::fits(runner_.terrain(), own.grown({-1e-4, -1e-4})));
      if (!touch(from, own)) return;
      const VertexId landing = survey_.vertex_under(0, *origin.form, *body);
      if (!landing || landing == from) continue;
      // Such a span begins a skin's width short of its exit.
      if (survey_.span_of(landing)->ending) continue;
      if (survey_.span_of(landing)->is_wet && mover.controller().swim == 0) continue;
      expect_leg(std::exchange(from, landing), landing, own);
    }
  }

  int landings = 0;

 private:
  void expect_leg(VertexId from, VertexId to, const side::Box& body) {
    ++landings;
    const Vec2 begin = survey_.point_of(from);
    EXPECT_TRUE(ranges::contains(*legs_.at(from), to, &side::PossibleLeg::to))
        << "from the span at " << begin.x << ", " << begin.y << " to " << body.centre().x << ", "
        << body.high.y;
  }

  /// Says whether play goes on.
  bool touch(VertexId from, const side::Box& body) {
    const side::Terrain& terrain = runner_.terrain();
    bool goes_on = true;
    terrain.for_each_zone(body, [&](side::PartId id) {
      if (terrain[id].kind != side::Part::Kind::sensor ||
          !terrain.overlaps(id, body.grown({-0.01, -0.01})))
        return;
      const side::SensorId sensor(terrain[id].tag);
      const side::Sensor::Kind kind = survey_.course()[sensor].kind;
      const bool dies = kind == side::Sensor::Kind::hazard;
      expect_leg(from, dies ? side::Survey::death : side::Survey::vertex_of(sensor), body);
      goes_on = goes_on && kind == side::Sensor::Kind::passive;
    });
    return goes_on;
  }

  const side::Survey& survey_;
  Dice& dice_;
  side::Runner runner_;
  std::map<VertexId, const std::vector<side::PossibleLeg>*> legs_;
};

TEST(SideProperties, EveryLandingThatAnyInputMakesIsAPossibleLeg) {
  int landings = 0;
  for_all_seeds(60, [&](Dice& dice, int size) {
    const std::vector<std::string> rows = any_platformer(dice, size);
    const std::string controller = any_controller(dice);
    SCOPED_TRACE(platformer_file(rows, controller));
    const std::unique_ptr<Level> level = platformer_level(rows, controller);
    const Network network(*tiles::course_in(*level), Network::Stage::explored);
    RandomPlayer player(network, dice);
    for (const Network::Visit& visit : network.visits()) {
      for (int run = 0; run < 8 && network.survey().span_of(visit.vertex) != nullptr; ++run)
        player.play_from(visit.vertex);
    }
    landings += player.landings;
  });
  EXPECT_GT(landings, 10'000);
}

TEST(SideProperties, EveryCompletableIsWalkedAndMirroringChangesNoVerdict) {
  std::map<Verdict, int> verdicts;
  const auto property = [&](Dice& dice, int size) {
    const std::vector<std::string> rows = any_platformer(dice, size);
    const std::string controller = any_controller(dice);
    SCOPED_TRACE(platformer_file(rows, controller));
    const Judged own(platformer_level(rows, controller));
    const Judged other(platformer_level(mirrored(rows), controller));
    EXPECT_EQ(own.verdict(), other.verdict()) << own.text() << "\n" << other.text();
    EXPECT_EQ(own.has("softlock"), other.has("softlock"));
    ++verdicts[own.verdict()];
  };
  for_all_seeds(
      60, property,
      {{9609313095028520564U, 90}, {5813932202771966220U, 0}, {8708694841354699544U, 51}});
  EXPECT_GT(verdicts[Verdict::completable], 30);
  EXPECT_GT(verdicts[Verdict::not_completable], 0);
}

/// Where the legs from each span lead, by the spans' left ends and the numbers of the sensors.
std::set<std::array<double, 4>> possible_legs_of(const side::Course& course) {
  const Network network(course, Network::Stage::explored);
  const auto place = [&](VertexId vertex) {
    const side::Span* span = network.survey().span_of(vertex);
    return span != nullptr ? span->box.low : Vec2{-1, 1.0 * vertex.index()};
  };
  std::set<std::array<double, 4>> legs;
  for (const Network::Visit& visit : network.visits()) {
    for (const side::PossibleLeg& leg : visit.legs)
      legs.insert({place(visit.vertex).x, place(visit.vertex).y, place(leg.to).x, place(leg.to).y});
  }
  return legs;
}

TEST(SideProperties, AStrongerJumpOrMoreSlackLosesNoLeg) {
  int gains = 0;
  for_all_seeds(60, [&](Dice& dice, int size) {
    const std::vector<std::string> rows = any_platformer(dice, size);
    const std::string controller = any_controller(dice);
    SCOPED_TRACE(platformer_file(rows, controller));
    side::Course course = *tiles::course_in(*platformer_level(rows, controller));
    auto before = possible_legs_of(course);
    for (double* measure : {&course.controller.jump, &course.slack, &course.controller.jump}) {
      *measure *= dice.real(1.001, 1.3);
      auto after = possible_legs_of(course);
      EXPECT_TRUE(std::includes(after.begin(), after.end(), before.begin(), before.end()));
      gains += after.size() > before.size() ? 1 : 0;
      before = std::move(after);
    }
  });
  EXPECT_GT(gains, 30);
}

}  // namespace
}  // namespace wend::test
