#include <algorithm>
#include <charconv>

#include "base/text.hpp"
#include "formats/scene_level.hpp"
#include <wend/base/limits.hpp>

namespace wend::formats {
namespace {

/// A polygon need not be convex, so ears are cut off it one by one (Meisters, 1975).
void triangulate(std::vector<Vec3> corners, std::vector<scene::Triangle>& triangles) {
  Vec3 normal;
  for (std::size_t i = 2; i < corners.size(); ++i)
    normal = normal + cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) { return dot(cross(b - a, c - b), normal); };
  for (std::size_t i = 1, tried = 0; corners.size() > 3;) {
    const std::size_t count = corners.size();
    i %= count;
    const scene::Triangle ear = {corners[(i + count - 1) % count], corners[i],
                                 corners[(i + 1) % count]};
    const auto is_within = [&](Vec3 p) {
      return std::count(ear.begin(), ear.end(), p) == 0 && turn(ear[0], ear[1], p) >= 0 &&
             turn(ear[1], ear[2], p) >= 0 && turn(ear[2], ear[0], p) >= 0;
    };
    // A polygon that crosses itself may have no ear, and is then cut as a fan.
    if (tried < count && (turn(ear[0], ear[1], ear[2]) < 0 ||
                          std::any_of(corners.begin(), corners.end(), is_within))) {
      ++i;
      ++tried;
      continue;
    }
    if (tried < count) tried = 0;
    triangles.push_back(ear);
    corners.erase(corners.begin() + static_cast<std::ptrdiff_t>(i));
  }
  triangles.push_back({corners[0], corners[1], corners[2]});
}

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, scene::Map& map)
      : where_{path.generic_string()}, map_(map) {}

  void read(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) refuse("this is not text, so it is no OBJ mesh");
    std::string joined;
    for (std::string_view line : lines_of(text)) {
      ++where_.line;
      line = trim(line.substr(0, line.find('#')));
      if (line.ends_with('\\')) {
        joined += cat(line.substr(0, line.size() - 1), " ");
        continue;
      }
      read_line(joined.empty() ? line : std::string_view(joined += line));
      joined.clear();
    }
    read_line(joined);
    end_group();
  }

 private:
  static constexpr std::size_t most_corners = 1024;

  [[noreturn]] void refuse(const std::string& cause) const { throw Refusal(cause, where_); }

  void read_line(std::string_view line) {
    const std::vector<std::string_view> words = split(line, " \t");
    if (words.empty()) return;
    const std::span<const std::string_view> rest = std::span(words).subspan(1);
    if (words[0] == "v") read_vertex(rest);
    if (words[0] == "f") read_face(rest);
    if (words[0] == "surf") refuse("curved surfaces are not read; export them as polygons");
    // A group within an object that marks a place is part of the mark.
    if (words[0] == "o" || (words[0] == "g" && !(mark_ && mark_is_object_))) {
      end_group();
      const std::string_view name = trim(line.substr(1));
      if (const std::optional<scene::Role> role = role_in(name, true))
        mark_ = {*role, {std::string(name), where_}};
      mark_is_object_ = words[0] == "o";
    }
  }

  void read_vertex(std::span<const std::string_view> words) {
    if (words.size() < 3) refuse(cat("a vertex needs 3 numbers, not ", words.size()));
    const auto coordinate = [&](std::string_view word) {
      const std::optional<double> number = parse_number(word.substr(word.starts_with('+') ? 1 : 0));
      if (!number || std::abs(*number) > limits::coordinate)
        refuse(cat("a vertex needs finite numbers of at most 1e9, not ", in_quotes(word)));
      return *number;
    };
    vertices_.push_back({coordinate(words[0]), coordinate(words[1]), coordinate(words[2])});
  }

  void read_face(std::span<const std::string_view> words) {
    if (words.size() < 3 || words.size() > most_corners)
      refuse(cat("a face needs from 3 to ", most_corners, " corners, not ", words.size()));
    std::vector<Vec3> corners;
    for (const std::string_view word : words) {
      const std::string_view digits = word.substr(0, word.find('/'));
      std::int64_t index = 0;
      const auto [end, error] =
          std::from_chars(digits.data(), digits.data() + digits.size(), index);
      if (error == std::errc::invalid_argument || end != digits.data() + digits.size())
        refuse(cat("a face's corner must be a vertex number, not ", in_quotes(word)));
      if (index == 0 || index > std::ssize(vertices_) || index < -std::ssize(vertices_)) {
        refuse(cat("face index ", in_quotes(digits), " is out of range: ", vertices_.size(),
                   " vertices come before it, counted from 1"));
      }
      corners.push_back(vertices_[index < 0 ? std::ssize(vertices_) + index : index - 1]);
    }
    if (mark_) {
      marked_.insert(marked_.end(), corners.begin(), corners.end());
      return;
    }
    triangulate(std::move(corners), map_.layout.triangles);
    if (map_.layout.triangles.size() > most_triangles)
      refuse(cat("a scene may have at most ", most_triangles, " triangles"));
  }

  void end_group() {
    if (mark_ && marked_.empty())
      marked_.assign(vertices_.begin() + static_cast<std::ptrdiff_t>(first_), vertices_.end());
    if (mark_ && !marked_.empty()) {
      mark_->at = foot_of(marked_);
      map_.objects.push_back(*mark_);
    }
    mark_.reset();
    marked_.clear();
    first_ = vertices_.size();
  }

  Location where_;
  scene::Map& map_;
  std::vector<Vec3> vertices_;
  /// The place that the current group marks, the corners of its faces, and its first vertex.
  std::optional<scene::Object> mark_;
  bool mark_is_object_ = false;
  std::vector<Vec3> marked_;
  std::size_t first_ = 0;
};

}  // namespace

void read_obj(const std::filesystem::path& path, scene::Map& map) {
  ObjReader(path, map).read(read_text(path));
}

}  // namespace wend::formats
