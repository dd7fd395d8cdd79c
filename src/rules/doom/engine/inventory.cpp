#include "rules/doom/engine/inventory.hpp"

#include <algorithm>

#include "base/ranges.hpp"

namespace wend::doom {
namespace {

struct AmmoPickup {
  std::int32_t type;
  /// As `Inventory::ammo`.
  std::array<int, 4> rounds;
  Weapon weapon = Weapon::none;
};

constexpr std::int32_t backpack_type = 8;
constexpr auto ammo_pickups = std::to_array<AmmoPickup>({
    {2007, {10, 0, 0, 0}},
    {2048, {50, 0, 0, 0}},
    {2008, {0, 4, 0, 0}},
    {2049, {0, 20, 0, 0}},
    {2047, {0, 0, 20, 0}},
    {17, {0, 0, 100, 0}},
    {2010, {0, 0, 0, 1}},
    {2046, {0, 0, 0, 5}},
    {backpack_type, {10, 4, 20, 1}},
    {2001, {0, 8, 0, 0}, Weapon::shotgun},
    {82, {0, 8, 0, 0}, Weapon::super_shotgun},
    {2002, {20, 0, 0, 0}, Weapon::chaingun},
    {2003, {0, 0, 0, 2}, Weapon::launcher},
    {2004, {0, 0, 40, 0}, Weapon::plasma},
    {2006, {0, 0, 40, 0}, Weapon::bfg},
    {2005, {}, Weapon::chainsaw},
});

bool stock(Inventory& inventory, const AmmoPickup& pickup, int skill) {
  bool useful = pickup.type == backpack_type;
  inventory.backpack = inventory.backpack || useful;
  for (std::size_t kind = 0; kind < inventory.ammo.size(); ++kind) {
    const int room =
        std::array{200, 50, 300, 50}[kind] * (inventory.backpack ? 2 : 1) - inventory.ammo[kind];
    const int gain = std::min(room, pickup.rounds[kind] * (skill == 1 || skill == 5 ? 2 : 1));
    inventory.ammo[kind] += gain;
    useful = useful || gain > 0;
  }
  const auto bit = static_cast<std::uint16_t>(1U << static_cast<unsigned>(pickup.weapon));
  if (pickup.weapon == Weapon::none || (inventory.weapons & bit) != 0) return useful;
  inventory.weapons |= bit;
  inventory.wanted = pickup.weapon;
  return true;
}

/// Counted from the order to fire.
constexpr int bullet_tic = 4;
constexpr int repeat_tic = 14;
constexpr int rest_tic = 19;

}  // namespace

bool Inventory::take(const PlacedThing& thing, const MapData& map_data) {
  const auto heal = [&](int gain, int limit) {
    if (health >= limit) return false;
    health = std::min(health + gain, limit);
    return true;
  };
  const auto wear = [&](int points, int share) {
    if (armour >= points) return false;
    armour = points;
    armour_share = share;
    return true;
  };
  keys |= thing.key;
  const auto pickup = ranges::find(ammo_pickups, thing.type, &AmmoPickup::type);
  if (pickup != ammo_pickups.end()) return stock(*this, *pickup, map_data.settings().skill);
  switch (thing.type) {
    case 2011:
      return heal(10, 100);
    case 2012:
      return heal(25, 100);
    case 2013:
      heal(100, 200);
      break;
    case 2014:
      heal(1, 200);
      break;
    case 2015:
      if (armour == 0) armour_share = 3;
      armour = std::min(armour + 1, 200);
      break;
    case 2018:
      return wear(100, 3);
    case 2019:
      return wear(200, 2);
    case 83:
      if (map_data.map_number().episode != 0) return false;
      heal(200, 200);
      wear(200, 2);
      break;
    case 2022:
      invulnerable = 30 * 35;
      break;
    case 2023:
      heal(100, 100);
      if (in_hand != Weapon::fist) wanted = Weapon::fist;
      break;
    case 2025:
      suit = 60 * 35;
      break;
    case 2026:
      if (area_map) return false;
      area_map = true;
      break;
    default:
      break;
  }
  return true;
}

WeaponState::Event WeaponState::tick(Inventory& inventory, bool fire, Fixed bob) {
  ++tics_;
  switch (activity_) {
    case Activity::raising:
      offset_ = std::max(offset_ - pace, 0);
      return offset_ == 0 ? hold(inventory, fire, bob) : Event::none;
    case Activity::holding:
      // The chainsaw heeds orders only every fourth tic.
      return inventory.in_hand == Weapon::chainsaw && tics_ < 4 ? Event::none
                                                                : hold(inventory, fire, bob);
    case Activity::lowering:
      lower(inventory);
      break;
    case Activity::firing:
      if (tics_ == rest_tic) return hold(inventory, fire, bob);
      if (tics_ == repeat_tic && fire && inventory.wanted == Weapon::none) return Event::scattered;
      if (tics_ != bullet_tic) break;
      --inventory.ammo[0];
      return Event::shot;
  }
  return Event::none;
}

WeaponState::Event WeaponState::hold(Inventory& inventory, bool fire, Fixed bob) {
  activity_ = Activity::holding;
  tics_ = 0;
  if (inventory.wanted != Weapon::none) {
    lower(inventory);
  } else if (!fire) {
    offset_ = bob;
  } else if (ready(inventory)) {
    activity_ = Activity::firing;
  } else {
    return Event::scattered;
  }
  return Event::none;
}

void WeaponState::lower(Inventory& inventory) {
  activity_ = Activity::lowering;
  offset_ += pace;
  if (offset_ < out_of_sight) return;
  inventory.in_hand = inventory.wanted;
  inventory.wanted = Weapon::none;
  *this = WeaponState(compat_);
}

bool WeaponState::ready(const Inventory& inventory) const {
  // The last bullet is kept, as the engine would change weapons after it.
  if (inventory.in_hand != Weapon::pistol || inventory.wanted != Weapon::none ||
      inventory.ammo[0] < 2)
    return false;
  return activity_ == Activity::holding || (activity_ == Activity::raising && offset_ <= pace) ||
         (activity_ == Activity::firing && tics_ == rest_tic - 1);
}

}  // namespace wend::doom
