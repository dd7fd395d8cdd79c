#include "rules/doom/map/hexen_specials.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "base/ranges.hpp"

// The numbers and arguments follow the Official Hexen Technical Specs, version 0.9, and the list of
// action specials in the ZDoom wiki.
namespace wend::doom {
namespace {

/// What the third argument of a special is.
enum class Amount : std::uint8_t { none, tics, units, eights };

struct HexenRow {
  std::int32_t number;
  Effect effect;
  int direction = 1;
  TargetHeight target_height = TargetHeight::here;
  int offset = 0;
  Amount amount = Amount::none;
};

constexpr std::int32_t door_locked_raise = 13;
constexpr std::int32_t teleport_to_thing = 70;
constexpr std::int32_t lift_with_lip = 206;
constexpr std::int32_t stairs_up = 217;
constexpr std::int32_t floor_to_highest = 242;

/// Where a number has several rows, its other arguments choose.
constexpr auto hexen_rows = std::to_array<HexenRow>({
    {10, Effect::door, -1, TargetHeight::own_floor},
    {11, Effect::door, 1, TargetHeight::lowest_ceiling, -4},
    {12, Effect::door, 1, TargetHeight::lowest_ceiling, -4, Amount::tics},
    {door_locked_raise, Effect::door, 1, TargetHeight::lowest_ceiling, -4, Amount::tics},
    {20, Effect::floor, -1, TargetHeight::here, 0, Amount::units},
    {21, Effect::floor, -1, TargetHeight::lowest_floor},
    {22, Effect::floor, -1, TargetHeight::next_floor},
    {23, Effect::floor, 1, TargetHeight::here, 0, Amount::units},
    {24, Effect::floor, 1, TargetHeight::highest_floor},
    {25, Effect::floor, 1, TargetHeight::next_floor},
    {35, Effect::floor, 1, TargetHeight::here, 0, Amount::eights},
    {36, Effect::floor, -1, TargetHeight::here, 0, Amount::eights},
    {40, Effect::ceiling, -1, TargetHeight::here, 0, Amount::units},
    {41, Effect::ceiling, 1, TargetHeight::here, 0, Amount::units},
    {62, Effect::lift, -1, TargetHeight::lowest_floor, 8, Amount::tics},
    {lift_with_lip, Effect::lift, -1, TargetHeight::lowest_floor, 0, Amount::tics},
    {lift_with_lip, Effect::lift, -1, TargetHeight::lowest_floor, 8, Amount::tics},
    {stairs_up, Effect::stairs, 1, TargetHeight::here, 0, Amount::units},
    {238, Effect::floor, 1, TargetHeight::lowest_ceiling_or_own},
    {floor_to_highest, Effect::floor, -1, TargetHeight::highest_floor},
    {floor_to_highest, Effect::floor, -1, TargetHeight::highest_floor, 8},
    {252, Effect::ceiling, 1, TargetHeight::next_ceiling},
    {253, Effect::ceiling, -1, TargetHeight::lowest_ceiling},
    {254, Effect::ceiling, -1, TargetHeight::own_floor},
    {teleport_to_thing, Effect::teleport},
    {74, Effect::exit},
    {75, Effect::exit},
    {243, Effect::exit},
    {244, Effect::exit},
});
constexpr int unknown_row = 31;

struct Lock {
  std::int32_t number;
  Keys keys;
  bool by_colour = false;
  bool every_key = false;
};

constexpr auto hexen_locks = std::to_array<Lock>({{0, 0},
                                                  {1, 4},
                                                  {2, 1},
                                                  {3, 2},
                                                  {4, 32},
                                                  {5, 8},
                                                  {6, 16},
                                                  {100, 63},
                                                  {101, 63, false, true},
                                                  {129, 4, true},
                                                  {130, 1, true},
                                                  {131, 2, true},
                                                  {132, 4, true},
                                                  {133, 1, true},
                                                  {134, 2, true},
                                                  {229, 63, true, true}});

/// The fields of a translated number. An unknown special keeps its own in `speed` and `amount`.
struct Packed {
  /// As a generalized number's low bits.
  int trigger = 0;
  int row = unknown_row;
  /// In eighths of a unit a tic.
  int speed = 0;
  int amount = 0;
  int lock = 0;

  static Packed of(std::int32_t number) {
    return {number & 7, number >> 3 & 31, number >> 8 & 255, number >> 16 & 1023,
            number >> 26 & 15};
  }
  [[nodiscard]] std::int32_t number() const {
    return trigger | row << 3 | speed << 8 | amount << 16 | lock << 26 | 1 << 30;
  }
};

/// Lights, scrolling walls and ceilings, colours, skies and the names of lines.
bool changes_only_looks(std::int32_t number) {
  constexpr std::array others{9, 52, 121, 182, 208, 209, 210, 211, 212, 213, 221, 222, 224, 225};
  return (number >= 100 && number <= 103) || (number >= 109 && number <= 117) ||
         (number >= 232 && number <= 234) || ranges::contains(others, number);
}

std::optional<int> row_for(std::int32_t number, const LineAction& action) {
  for (std::size_t i = 0; i < hexen_rows.size(); ++i) {
    const HexenRow& row = hexen_rows[i];
    if (row.number != number || (number == lift_with_lip && action.args[3] != row.offset) ||
        (number == floor_to_highest && action.args[2] != 128 + row.offset) ||
        (number == stairs_up && action.args[4] != 0))
      continue;
    return static_cast<int>(i);
  }
  return {};
}

std::optional<int> trigger_for(const LineAction& action, bool moves_its_back) {
  const int repeats = action.repeats ? 1 : 0;
  if (action.activation == LineAction::Activation::use) return (moves_its_back ? 6 : 2) + repeats;
  if (moves_its_back) return {};
  if (action.activation == LineAction::Activation::cross) return repeats;
  if (action.activation == LineAction::Activation::shoot) return 4 + repeats;
  return {};
}

/// The engine picks among several landings at random, and takes things of any type for one.
bool has_one_landing(const Map& map, std::int32_t id) {
  const auto is_named = [&](const MapThing& thing) { return thing.id == id; };
  const auto first = ranges::find_if(map.things, is_named);
  return first == map.things.end() ||
         (first->type == 14 && std::none_of(first + 1, map.things.end(), is_named));
}

/// Nothing if wend does not model the line. Otherwise it also sets the line's tag.
std::optional<Packed> packed_for(const Map& map, const LineAction& action, sectors::Line& line) {
  const std::optional<int> row = row_for(line.special, action);
  if (!row) return {};
  const Effect effect = hexen_rows[*row].effect;
  const bool moves = effect != Effect::teleport && effect != Effect::exit;
  const std::optional<int> trigger = trigger_for(action, moves && action.args[0] == 0);
  const std::int32_t own_lock = line.special == door_locked_raise ? action.args[3] : 0;
  const auto lock = ranges::find(hexen_locks, own_lock + action.lock, &Lock::number);
  if (!trigger || lock == hexen_locks.end() || (own_lock != 0 && action.lock != 0)) return {};
  Packed packed{*trigger, *row, 0, 0, static_cast<int>(lock - hexen_locks.begin())};
  if (moves) {
    packed.speed = std::min(action.args[1], 255);
    packed.amount = hexen_rows[*row].amount == Amount::none ? 0 : action.args[2];
    if (packed.speed <= 0 || packed.amount < 0 || packed.amount > 1023) return {};
  } else if (effect == Effect::teleport) {
    // Its lock would have to guard the crossing.
    if (packed.lock != 0 || (action.args[0] != 0 && !has_one_landing(map, action.args[0])))
      return {};
    packed.amount = action.args[0] != 0 ? 1 : 0;
    line.tag = action.args[action.args[0] != 0 ? 0 : 1];
  } else if (packed.lock != 0 && action.activation == LineAction::Activation::cross) {
    return {};
  }
  return packed;
}

void translate_line(const Map& map, const LineAction& action, sectors::Line& line) {
  const bool is_hexen = map.dialect == Dialect::hexen;
  const bool takes_monsters =
      line.special == teleport_to_thing && action.activation == LineAction::Activation::none;
  if (line.special == 0 || (is_hexen && (changes_only_looks(line.special) || takes_monsters))) {
    line.special = 0;
    return;
  }
  const Packed unknown{.speed = line.special & 255, .amount = line.special >> 8 & 1023};
  line.special = (is_hexen ? packed_for(map, action, line).value_or(unknown) : unknown).number();
  const bool stops_use = action.activation == LineAction::Activation::use && !action.passes_use;
  line.flags = stops_use ? line.flags & ~passes_use : line.flags | passes_use;
}

/// ZDoom has Doom's numbers 64 higher, and Boom's bits 3 places higher.
std::int32_t translate_sector(std::int32_t special) {
  constexpr std::array as_in_doom{1, 2, 3, 4, 5, 7, 8, 10, 11, 12, 13, 14, 16, 17};
  constexpr std::int32_t damage_bits = 0x300;
  constexpr std::int32_t secret_bit = 0x400;
  const std::int32_t kind = special & 255;
  const std::int32_t bits = special & ~255;
  const bool is_light = kind <= 4;
  if ((bits & ~(damage_bits | secret_bit)) != 0 ||
      (!is_light && !ranges::contains(as_in_doom, kind - 64)))
    return unknown_sector_special;
  const std::int32_t own = is_light ? 0 : kind - 64;
  if (bits == 0 || own == damage_and_exit) return own;
  const int damage = damage_of(own, Compat::vanilla);
  return own | bits >> 3 | (damage == 20 ? 96 : damage / 5 * 32);
}

}  // namespace

void translate_specials(Map& map) {
  map.line_actions.resize(map.plan.lines.size());
  for (std::size_t i = 0; i < map.plan.lines.size(); ++i)
    translate_line(map, map.line_actions[i], map.plan.lines[i]);
  for (sectors::Sector& sector : map.plan.sectors) {
    if (sector.special == 0) continue;
    sector.special =
        map.dialect == Dialect::hexen ? translate_sector(sector.special) : unknown_sector_special;
  }
}

SpecialEntry translated_entry_of(std::int32_t number) {
  const Packed packed = Packed::of(number);
  if (packed.row >= static_cast<int>(hexen_rows.size())) return {{Effect::unknown}};
  const HexenRow& row = hexen_rows[packed.row];
  SpecialAction action{row.effect, row.direction, row.target_height, row.offset,
                       packed.speed * (one / 8)};
  if (row.amount == Amount::units || row.amount == Amount::eights)
    action.offset = row.direction * packed.amount * (row.amount == Amount::eights ? 8 : 1);
  // A door with no wait stays open.
  if (row.amount == Amount::tics && (packed.amount > 0 || row.effect == Effect::lift)) {
    action.cycle = Cycle::and_back;
    action.wait = std::max(packed.amount, 1);
    action.contact = Contact::reverses;
  }
  action.names_landing = row.effect == Effect::teleport && packed.amount != 0;
  const Lock& lock = hexen_locks[packed.lock];
  action.keys = lock.keys;
  action.by_colour = lock.by_colour;
  action.every_key = lock.every_key;
  constexpr std::array triggers{Trigger::walk, Trigger::press, Trigger::shot, Trigger::door};
  return {action, triggers[packed.trigger / 2], packed.trigger % 2 == 1};
}

std::int32_t hexen_number_of(std::int32_t number) {
  if (!is_translated(number)) return 0;
  const Packed packed = Packed::of(number);
  return packed.row < static_cast<int>(hexen_rows.size()) ? hexen_rows[packed.row].number
                                                          : packed.speed | packed.amount << 8;
}

}  // namespace wend::doom
