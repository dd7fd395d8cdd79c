#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "geom/polygon.hpp"
#include <wend/level/level.hpp>

// The data of the HTML report. web/report/data.ts gives its types.
namespace wend::report {

using PageJson = nlohmann::json;

/// On one line, and with no `<`, so that no text can end its element or open a comment.
[[nodiscard]] std::string line_of(const PageJson& json);

/// A picture in the page's coordinates, which are whole numbers with `Picture::unit` as 64.
class Canvas {
 public:
  using Point = std::pair<std::int64_t, std::int64_t>;

  explicit Canvas(Picture picture);

  [[nodiscard]] const Picture& picture() const { return picture_; }
  [[nodiscard]] double scale() const { return 64 / picture_.unit; }
  [[nodiscard]] Point whole(Vec2 point) const;
  /// As `whole`, but not rounded.
  [[nodiscard]] PageJson exact(Vec2 point) const;
  [[nodiscard]] PageJson json_of(Box2 box) const;
  /// In SVG's notation, which a canvas reads too.
  [[nodiscard]] std::string path_of(std::span<const Vec2> points) const;

  /// Whether each pane shows a map. If not, each shows the whole level.
  [[nodiscard]] bool has_maps() const {
    return !picture_.panes.empty() && !picture_.panes.front().map.empty();
  }
  /// The pane that holds a point, or else the nearest. 0 unless the picture `has_maps`.
  [[nodiscard]] std::size_t map_at(Vec2 point);
  [[nodiscard]] std::size_t sheet_at(Vec2 point) {
    return has_maps() ? picture_.panes[map_at(point)].sheet : 0;
  }
  [[nodiscard]] const std::vector<Box2>& sheets() const { return sheets_; }
  /// Everywhere that a thing is drawn, going by its position alone.
  [[nodiscard]] std::vector<Vec2> places_of(const Thing& thing) const;

 private:
  Picture picture_;
  Vec2 low_;
  std::vector<Box2> sheets_;
  std::size_t last_map_ = 0;
};

}  // namespace wend::report
