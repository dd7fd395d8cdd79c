#include <algorithm>

#include <toml++/toml.h>

#include "base/file_limits.hpp"
#include "base/text.hpp"
#include "formats/document.hpp"

namespace wend::formats {
namespace {

Value convert(const toml::node& node, std::string_view key, const std::string* file, int depth) {
  Value value{Value::Kind::scalar, node.source().begin.line, file, std::string(key)};
  if (depth > limits::nesting) value.refuse(cat("nested more than ", limits::nesting, " deep"));
  if (const toml::table* table = node.as_table()) {
    value.kind = Value::Kind::table;
    for (const auto& [name, child] : *table)
      value.push(convert(child, name.str(), file, depth + 1));
    std::stable_sort(value.children.begin(), value.children.end(),
                     [](const Value& a, const Value& b) { return a.line < b.line; });
  } else if (const toml::array* array = node.as_array()) {
    value.kind = Value::Kind::list;
    for (const toml::node& child : *array) value.push(convert(child, key, file, depth + 1));
  } else if (const auto* text = node.as_string()) {
    // A text of several lines is placed at the first of them, which may follow its opening quotes.
    value.text = text->get();
    const auto breaks =
        static_cast<std::uint32_t>(std::count(value.text.begin(), value.text.end(), '\n'));
    if (node.source().end.line > value.line + breaks) ++value.line;
  } else if (const auto* whole = node.as_integer()) {
    value.text = cat(whole->get());
  } else if (const auto* real = node.as_floating_point()) {
    value.text = cat(real->get());
  } else if (const auto* flag = node.as_boolean()) {
    value.text = flag->get() ? "true" : "false";
  } else {
    value.refuse(cat(in_quotes(key), " is a date or a time; put it in quotes"));
  }
  return value;
}

}  // namespace

Document parse_toml(const std::filesystem::path& path, std::string_view text) {
  Document document(path);
  try {
    document.root = convert(toml::parse(text), "", document.file.get(), 0);
  } catch (const toml::parse_error& error) {
    throw Refusal(cat("not valid TOML: ", error.description()),
                  {*document.file, error.source().begin.line, error.source().begin.column});
  }
  return document;
}

}  // namespace wend::formats
