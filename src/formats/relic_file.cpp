#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "formats/amd.hpp"
#include "formats/volume_level.hpp"
#include <wend/base/limits.hpp>
#include <wend/formats/relics.hpp>

namespace wend::formats {
namespace {

using amd::Field;
using amd::Record;

constexpr double default_passage = 200;
constexpr std::size_t most_relics = 1000;
/// A short line makes a large record.
constexpr std::size_t most_bytes = std::size_t{8} << 20;
constexpr std::string_view separators = ", \t";

bool is_relics_section(const Record& record) {
  return record.depth == 2 && (same_word(record.key, "relics") || same_word(record.key, "ruins"));
}

/// A comma between two digits, where spaces part the other numbers.
bool has_decimal_comma(std::string_view text, std::size_t numbers) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const std::string_view rest =
      text.substr(std::min(text.find_first_of("0123456789"), text.size()));
  if (numbers > 1 && rest.find_first_of(" \t") == std::string_view::npos) return false;
  for (std::size_t i = 1; i + 1 < rest.size(); ++i) {
    if (rest[i] == ',' && is_digit(rest[i - 1]) && is_digit(rest[i + 1])) return true;
  }
  return false;
}

/// Costs the file one part. Any other refusal costs it the relic.
struct Skipped : Refusal {
  using Refusal::Refusal;
};

class RelicReader {
 public:
  RelicReader(const std::string& file, const Record& record, std::vector<Error>& errors)
      : file_(file), errors_(errors), relic_{part_of(record)} {
    if (const Field* loc = record["loc"]) relic_.origin = position_in(*loc, "Loc");
    if (const Field* step = record["rail step"]) {
      relic_.step = numbers_in(*step, "Rail step", 1, "the spacing of nodes")[0];
      if (relic_.step <= 0)
        throw Refusal(cat("a size must be above zero, not ", relic_.step), at(*step));
    }
  }

  relic::Relic read(std::span<const Record* const> parts) && {
    if (parts.size() > most_volume_parts) {
      throw Refusal(cat("a relic may have at most ", most_volume_parts, " parts"),
                    {file_, parts[most_volume_parts]->line});
    }
    std::vector<const Record*> kept;
    for (const Record* part : parts) {
      try {
        read_part(*part);
        kept.push_back(part);
      } catch (const Skipped& skipped) {
        errors_.push_back({cat(skipped.what(), "; the part is skipped"), skipped.where});
      }
    }
    for (const Record* part : kept) read_passages(*part);
    return std::move(relic_);
  }

 private:
  [[nodiscard]] Location at(const Field& field) const { return {file_, field.line}; }

  [[nodiscard]] relic::Part part_of(const Record& record) const {
    if (record.key.empty() || record.key.starts_with('@')) {
      throw Skipped(cat("a key may not be empty or begin with @: ", in_quotes(record.key)),
                    {file_, record.line});
    }
    return {record.key, record.display, {file_, record.line}};
  }

  [[nodiscard]] std::vector<double> numbers_in(const Field& field, std::string_view label,
                                               std::size_t count, std::string_view meaning,
                                               std::size_t skip = 0) const {
    const std::vector<std::string_view> words = split(field.value, separators);
    std::vector<double> numbers;
    for (std::size_t i = skip; i < words.size() && numbers.size() < count; ++i) {
      const std::optional<double> number = parse_number(words[i]);
      if (!number || std::abs(*number) > limits::coordinate) {
        throw Skipped(cat(label, ": ", in_quotes(words[i]), " is not a number within ",
                          limits::coordinate, " of 0"),
                      at(field));
      }
      numbers.push_back(*number);
    }
    // Numbers to spare are ignored, so "1,5 2 3" would pass for 1, 5 and 2.
    if (words.size() > skip + count && has_decimal_comma(field.value, count)) {
      throw Skipped(
          cat(label, " needs ", counted(count, "number"), ", and ", in_quotes(field.value),
              " has a comma within one; write decimals with a point, and thousands plain"),
          at(field));
    }
    if (numbers.size() < count) {
      throw Skipped(
          cat(label, " needs ", counted(count, "number"), " (", meaning, "), not ", numbers.size()),
          at(field));
    }
    return numbers;
  }

  [[nodiscard]] Vec3 position_in(const Field& field, std::string_view label) const {
    const std::vector<double> numbers = numbers_in(field, label, 3, "x, y, z");
    return {numbers[0], numbers[1], numbers[2]};
  }

  [[nodiscard]] std::optional<volume::Primitive> shape_in(const Record& record,
                                                          std::string_view label,
                                                          ShapeWord kind) const {
    const Field* field = record[lower(label)];
    if (field == nullptr) return {};
    std::size_t skip = 0;
    const std::vector<std::string_view> words = split(field->value, separators);
    for (const ShapeWord& other : {sphere_word, box_word, capsule_word}) {
      if (label != "Solid" || words.empty() || !same_word(words[0], other.word)) continue;
      kind = other;
      skip = 1;
    }
    return shape_of(kind, numbers_in(*field, label, kind.count, kind.numbers, skip), at(*field));
  }

  [[nodiscard]] std::optional<relic::Trigger> trigger_in(const Field* field) const {
    if (field == nullptr) return {};
    return relic::parse_trigger(field->value, at(*field));
  }

  static std::vector<std::string> list_in(const Field* field) {
    std::vector<std::string> items;
    if (field == nullptr) return items;
    for (const std::string_view item : split(field->value, ",")) items.push_back(lower(item));
    return items;
  }

  // All that can fail comes first, so that a part is kept whole or not at all.
  void read_part(const Record& record) {
    const relic::Part part = part_of(record);
    const auto chamber = shape_in(record, "Chamber", sphere_word);
    const auto box = shape_in(record, "Box", box_word);
    const auto solid = shape_in(record, "Solid", sphere_word);
    const auto barrier = shape_in(record, "Barrier", sphere_word);
    std::optional<Vec3> where;
    if (const Field* point = record["point"]) {
      where = position_in(*point, "Point");
      const Field* hidden = record["hidden"];
      relic_.points.push_back({part, *where, list_in(record["roles"]),
                               hidden != nullptr && parse_flag(hidden->value).value_or(false)});
    }
    for (const auto& room : {chamber, box}) {
      if (!room) continue;
      relic_.rooms.push_back({part, *room});
      if (!where) where = centre_of(*room);
    }
    if (solid) relic_.solids.push_back({part, *solid});
    if (barrier) {
      const Field* clear = record["clear with"];
      relic_.barriers.push_back({part, std::get<volume::Sphere>(*barrier),
                                 trigger_in(record["opens when"]), list_in(clear),
                                 clear != nullptr ? at(*clear) : Location{}});
    }
    read_contents(record, where);
  }

  void read_contents(const Record& record, std::optional<Vec3> where) {
    const auto remark = [&](const Field* field, std::string_view fault) {
      if (field == nullptr) return;
      const Thing thing = {record.key, cat("part ", record.key), at(*field),
                           where.value_or(Vec3{}) + relic_.origin, relic_.key};
      relic_.findings.push_back(
          make_finding("relic-structure", thing, cat(thing.label, " ", fault)));
    };
    const Field* item = record["item"];
    const Field* spawn = record["spawn"];
    const Field* quantity = record["qty"];
    const Field* starts = record["starts when"] != nullptr ? record["starts when"] : record["when"];
    if (item == nullptr && spawn == nullptr) {
      remark(quantity, "has a Qty but no contents");
      return remark(starts, "has a Starts when but no contents");
    }
    if (!where)
      return remark(item != nullptr ? item : spawn, "has contents, but no point or room for them");
    relic::Contents contents = {part_of(record), *where};
    if (item != nullptr) contents.item = item->value;
    if (spawn != nullptr) contents.spawn = spawn->value;
    contents.starts = trigger_in(starts);
    const double count = quantity != nullptr ? parse_number(quantity->value).value_or(0) : 1;
    if (count >= 1 && count <= limits::coordinate && count == std::floor(count)) {
      contents.quantity = static_cast<std::int32_t>(count);
    } else {
      remark(quantity, "has a Qty that is not a whole number above zero");
    }
    relic_.contents.push_back(std::move(contents));
  }

  void read_passages(const Record& record) {
    const Field* field = record["passage to"];
    if (field == nullptr) return;
    for (std::string_view key : split(field->value, ",")) {
      const std::size_t space = key.find_last_of(" \t");
      const std::optional<double> radius =
          space == std::string_view::npos ? std::nullopt : parse_number(key.substr(space));
      if (radius) key = trim(key.substr(0, space));
      add_passage(relic_, part_of(record), key, radius.value_or(default_passage), at(*field));
    }
  }

  const std::string& file_;
  std::vector<Error>& errors_;
  relic::Relic relic_;
};

RelicFile read_records(const std::string& file, std::span<const Record> records) {
  RelicFile result;
  std::vector<const Record*> relics;
  std::map<std::string, std::vector<const Record*>, std::less<>> parts;
  std::vector<Error> remarks;
  bool in_section = false;
  for (const Record& record : records) {
    if (record.depth <= 2) in_section = is_relics_section(record);
    std::vector<Error>& faults = in_section ? result.errors : remarks;
    if (record.open_comment != 0)
      faults.push_back({"this comment is never closed with */", {file, record.open_comment}});
    else if (record.open_fence != 0)
      faults.push_back({"this fence is never closed with ---", {file, record.open_fence}});
    if (in_section &&
        (record.stray_part != 0 || (record.depth > 3 && record["relic"] != nullptr))) {
      remarks.push_back(
          {"this part is not read: it needs a heading ### [Name](key), and then its fields between "
           "lines of ---",
           {file, record.stray_part != 0 ? record.stray_part : record.line}});
    }
    if (!in_section || record.depth != 3) continue;
    const Field* owner = record["relic"];
    (owner != nullptr ? parts[owner->value] : relics).push_back(&record);
  }

  if (relics.size() > most_relics)
    return {{},
            {{cat("a file may hold at most ", most_relics, " relics"),
              {file, relics[most_relics]->line}}}};
  std::map<std::string_view, std::uint32_t> known;
  for (const Record* record : relics) {
    if (const auto [first, is_new] = known.emplace(record->key, record->line); !is_new) {
      result.errors.push_back({cat("the relic on line ", first->second, " already has the key ",
                                   in_quotes(record->key)),
                               {file, record->line}});
      continue;
    }
    Result<relic::Relic> relic = attempt(
        file, [&] { return RelicReader(file, *record, result.errors).read(parts[record->key]); });
    if (relic) {
      result.relics.push_back(std::move(*relic));
    } else {
      result.errors.push_back(relic.error());
    }
  }
  for (const auto& [key, strays] : parts) {
    if (known.contains(key)) continue;
    for (const Record* stray : strays) {
      remarks.push_back(
          {cat("part ", stray->key, " is dropped: no relic has the key ", in_quotes(key)),
           {file, (*stray)["relic"]->line}});
    }
  }
  for (Error& remark : remarks) {
    if (result.relics.empty()) {
      result.errors.push_back(std::move(remark));
      continue;
    }
    relic::Relic& first = result.relics.front();
    first.findings.push_back(make_finding(
        "relic-structure", {first.key, first.key, remark.where, first.origin, first.key},
        remark.message));
  }
  if (result.relics.empty() && result.errors.empty())
    result.errors.push_back({"holds no relic under a heading \"## [...](relics)\"", {file}});
  return result;
}

}  // namespace

RelicFile read_relics(const std::filesystem::path& path) {
  const Result<std::string> text = read_text_file(path, most_bytes);
  if (!text) return {{}, {text.error()}};
  return read_records(path.generic_string(), amd::parse(*text));
}

bool may_hold_relics(const std::filesystem::path& path) {
  const Result<std::string> text = attempt(path, [&] { return lower(read_text(path)); });
  return !text || text->find("(relics)") != std::string::npos ||
         text->find("(ruins)") != std::string::npos;
}

}  // namespace wend::formats
