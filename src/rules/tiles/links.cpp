#include "rules/tiles/links.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "base/text.hpp"

namespace wend::tiles {
namespace {

namespace fs = std::filesystem;

fs::path as_path(std::string_view name) {
  std::string text(name);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

bool adjoin(const Map& a, const Map& b) {
  const std::optional<Square> shift_a = world_shift(a);
  const std::optional<Square> shift_b = world_shift(b);
  if (!shift_a || !shift_b || a.lattice != b.lattice || a.placement->file != b.placement->file ||
      a.placement->world != b.placement->world || a.placement->depth != b.placement->depth) {
    return false;
  }
  const Square gap = (b.area.origin + *shift_b) - (a.area.origin + *shift_a);
  const auto overlap = [](std::int64_t from, std::int64_t length_a, std::int64_t length_b) {
    return std::min(length_a, from + length_b) - std::max<std::int64_t>(0, from);
  };
  const std::int64_t across = overlap(gap.x, a.area.width, b.area.width);
  const std::int64_t down = overlap(gap.y, a.area.height, b.area.height);
  return across >= 0 && down >= 0 && across + down > 0;
}

class Linker {
 public:
  explicit Linker(std::vector<Site>& sites) : sites_(sites), levels_(sites.size()) {
    for (std::uint32_t s = 0; s < sites.size(); ++s) {
      for (std::uint32_t p = 0; p < sites[s].pieces.size(); ++p) {
        const Piece& piece = sites[s].pieces[p];
        if (!piece.id.empty()) by_id_[{sites[s].map.file, piece.id}].push_back({s, p});
        if (!piece.name.empty()) by_name_[{s, lower(piece.name)}].push_back({s, p});
      }
    }
  }

  Links link() {
    search::DisjointSets sheets(sites_.size());
    for (std::uint32_t a = 0; a < sites_.size(); ++a) {
      for (std::uint32_t b = 0; b < a; ++b) {
        if (!adjoin(sites_[a].map, sites_[b].map)) continue;
        sheets.unite(a, b);
        levels_.unite(a, b);
      }
      for (Piece& piece : sites_[a].pieces) {
        if (piece.is(Role::warp)) {
          link_warp(a, piece);
        } else if (piece.is(Role::control)) {
          link_switch(a, piece);
        }
      }
    }
    return {sheets.numbered(), levels_.numbered()};
  }

 private:
  Piece& at(PieceRef ref) { return sites_[ref.site].pieces[ref.piece]; }

  [[nodiscard]] std::vector<PieceRef> resolve(std::uint32_t site,
                                              const std::string& reference) const {
    const auto ids = by_id_.find({sites_[site].map.file, reference});
    if (ids != by_id_.end()) return ids->second;
    const auto names = by_name_.find({site, lower(reference)});
    return names != by_name_.end() ? names->second : std::vector<PieceRef>{};
  }

  // Of maps with the right name: the very file that the path leads to, or else one from the same
  // file, or in the same format, or whose path has the most in common.
  std::optional<std::uint32_t> find_map(std::uint32_t from, const std::string& name) {
    const auto [called, fresh] = maps_called_.try_emplace(name);
    for (std::uint32_t s = 0; fresh && s < sites_.size(); ++s) {
      if (is_called(sites_[s].map, name)) called->second.push_back(s);
    }
    const fs::path home = sites_[from].map.file;
    const std::string meant =
        (home.parent_path() / as_path(name)).lexically_normal().generic_string();
    std::optional<std::uint32_t> best;
    std::tuple<bool, bool, std::ptrdiff_t, bool> best_rank;
    for (const std::uint32_t s : called->second) {
      const fs::path file = sites_[s].map.file;
      const auto shared = std::distance(
          file.begin(), std::mismatch(file.begin(), file.end(), home.begin(), home.end()).first);
      const std::tuple rank(same_word(file.lexically_normal().generic_string(), meant),
                            file == home, shared, file.extension() == home.extension());
      if (best && rank <= best_rank) continue;
      best = s;
      best_rank = rank;
    }
    return best;
  }

  void link_warp(std::uint32_t site, Piece& warp) {
    warp.to_site = warp.to_map.empty() ? site : find_map(site, warp.to_map);
    if (!warp.to_site) return;
    if (!warp.targets.empty()) {
      warp.found = resolve(*warp.to_site, warp.targets.front());
      std::erase_if(warp.found, [&](PieceRef ref) { return &at(ref) == &warp; });
    } else if (!warp.to_square && !warp.to_map.empty()) {
      const std::vector<Piece>& pieces = sites_[*warp.to_site].pieces;
      const auto start = std::find_if(pieces.begin(), pieces.end(),
                                      [](const Piece& piece) { return piece.is(Role::start); });
      if (start != pieces.end()) {
        warp.found = {{*warp.to_site, static_cast<std::uint32_t>(start - pieces.begin())}};
      }
    }
    if (!warp.found.empty()) {
      warp.to_site = warp.found.front().site;
    } else if (!warp.to_square) {
      warp.faults.emplace_back(
          warp.targets.empty()
              ? "has no destination"
              : cat("leads to ", in_quotes(warp.targets.front()), ", which does not exist"));
    }
    levels_.unite(site, *warp.to_site);
  }

  void link_switch(std::uint32_t site, Piece& control) {
    if (control.targets.empty() && !control.blocks) control.faults.emplace_back("has no target");
    for (const std::string& target : control.targets) {
      const std::vector<PieceRef> found = resolve(site, target);
      if (found.empty()) {
        control.faults.emplace_back(cat("targets ", in_quotes(target), ", which does not exist"));
      }
      for (const PieceRef ref : found) {
        Piece& door = at(ref);
        if (control.blocks) door.give(Role::door);
        if (!door.is(Role::door)) {
          control.faults.emplace_back(
              cat("targets ", thing_of(sites_[ref.site], door).label, ", which is not a door"));
          continue;
        }
        door.switched = true;
        door.closable = door.closable || control.operation != Operation::open;
        control.found.push_back(ref);
        levels_.unite(site, ref.site);
      }
    }
  }

  std::vector<Site>& sites_;
  search::DisjointSets levels_;
  std::map<std::pair<std::string, std::string>, std::vector<PieceRef>> by_id_;
  std::map<std::pair<std::uint32_t, std::string>, std::vector<PieceRef>> by_name_;
  std::map<std::string, std::vector<std::uint32_t>> maps_called_;
};

}  // namespace

Links link(std::vector<Site>& sites) { return Linker(sites).link(); }

std::optional<Square> world_shift(const Map& map) {
  if (!map.placement) return {};
  const Vec2 pitch = pitch_of(map.lattice);
  const auto cells = [](double length) {
    return static_cast<std::int32_t>(std::clamp(std::round(length), -1e9, 1e9));
  };
  const Square shift{cells(map.placement->at.x / pitch.x), cells(map.placement->at.y / pitch.y)};
  // An odd shift would swap the staggered rows, and such maps do not fit together.
  const bool odd = ((map.lattice.shifts_columns ? shift.x : shift.y) & 1) != 0;
  if (odd && map.lattice.kind != Lattice::Kind::square) return {};
  return shift;
}

bool is_called(const Map& map, std::string_view name) {
  const fs::path path = as_path(name);
  const std::string leaf = path.filename().string();
  if (same_word(map.name, name) || same_word(map.name, leaf)) return true;
  if (map.dialect == Map::Dialect::ldtk) return false;
  // Games often load an exported copy: a warp names `cave.json`, and the source is `cave.tmx`.
  const std::string extension = lower(path.extension().string());
  const bool of_a_map = extension == ".tmx" || extension == ".tmj" || extension == ".json";
  return same_word(fs::path(map.file).filename().string(), leaf) ||
         (of_a_map && same_word(map.name, path.stem().string()));
}

}  // namespace wend::tiles
