#include "report/html/art.hpp"

#include <array>
#include <cmath>
#include <map>

#include "base/file.hpp"
#include "base/text.hpp"

namespace wend::report {
namespace {

constexpr std::size_t most_image_bytes = std::size_t{64} << 20;

// By what it begins with, so that a map cannot have some other file put into a report.
std::string_view type_of_image(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG\r\n\x1a\n")) return "png";
  if (bytes.starts_with("\xFF\xD8\xFF")) return "jpeg";
  if (bytes.starts_with("GIF87a") || bytes.starts_with("GIF89a")) return "gif";
  if (bytes.size() < 18) return "";
  if (bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP") return "webp";
  return bytes.starts_with("BM") && bytes.substr(15, 3) == std::string(3, '\0') ? "bmp" : "";
}

std::string base64_of(std::string_view bytes) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(bytes.size(), 3))) {
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i)
      group = group << 8 | (i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U);
    for (std::size_t i = 0; i < 4; ++i)
      text += i <= bytes.size() ? digits[group >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

}  // namespace

// Sprites that differ only in where they are share a stamp.
PageJson art_on(const Level& level, const Canvas& canvas, std::size_t sheet,
                std::set<std::string>& files) {
  std::map<std::pair<std::string, std::string>, std::size_t> images;
  std::map<std::array<double, 10>, std::size_t> stamps;
  PageJson json = {{"images", PageJson::array()}, {"stamps", PageJson::array()}};
  std::vector<std::int64_t> sprites;
  Canvas::Point last;
  const auto scaled = [&](double length) { return std::round(length * canvas.scale() * 64) / 64; };
  for (std::size_t i = 0; i < canvas.picture().panes.size(); ++i) {
    const Pane& pane = canvas.picture().panes[i];
    if (pane.sheet != sheet) continue;
    const Art art = level.art(i);
    std::vector<double> numbers;
    for (const Art::Image& image : art.images) {
      const auto [entry, is_new] =
          images.try_emplace({image.file, image.transparent}, images.size());
      if (is_new) json["images"].push_back(PageJson::array({image.file, image.transparent}));
      files.insert(image.file);
      numbers.push_back(static_cast<double>(entry->second));
    }
    for (const Sprite& sprite : art.sprites) {
      const std::array stamp = {
          numbers[sprite.image],   sprite.low.x,          sprite.low.y,
          sprite.size.x,           sprite.size.y,         scaled(sprite.across.x),
          scaled(sprite.across.y), scaled(sprite.down.x), scaled(sprite.down.y),
          sprite.opacity};
      const auto [entry, is_new] = stamps.try_emplace(stamp, stamps.size());
      if (is_new) json["stamps"].push_back(stamp);
      const Canvas::Point at = canvas.whole(pane.origin + sprite.corner);
      sprites.insert(sprites.end(), {at.first - last.first, at.second - last.second,
                                     static_cast<std::int64_t>(entry->second)});
      last = at;
    }
  }
  json["sprites"] = sprites;
  return sprites.empty() ? PageJson() : json;
}

PageJson images_in(const std::set<std::string>& files) {
  PageJson images = PageJson::object();
  std::size_t total = 0;
  for (const std::string& file : files) {
    const Result<std::string> bytes = read_file(file);
    if (!bytes || type_of_image(*bytes).empty() || total + bytes->size() > most_image_bytes)
      continue;
    total += bytes->size();
    images[file] = cat("data:image/", type_of_image(*bytes), ";base64,", base64_of(*bytes));
  }
  return images;
}

}  // namespace wend::report
