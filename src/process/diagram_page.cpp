#include "process/diagram_page.hpp"

#include <fmt/core.h>

#include "process/diagram_drawing.hpp"
#include "process/search.hpp"

namespace ampforge::process {
namespace {

/// The texts are escaped.
struct Sheet {
  struct Section {
    std::string heading;
    std::vector<Drawing> drawings;
  };

  std::string title;
  std::string summary;
  std::vector<Section> sections;
};

Sheet draw_sheet(const model::Model& model, std::span<const ListedSubprocess> subprocesses,
                 std::string_view title, std::size_t most) {
  const DiagramSearch search(model, Vertices::all);
  Sheet sheet{escape_markup(title)};
  std::size_t drawn = 0;
  double total = 0;
  for (const ListedSubprocess& subprocess : subprocesses) {
    total += subprocess.diagrams;
    if (drawn == most) continue;
    Sheet::Section& section = sheet.sections.emplace_back();
    section.heading = escape_markup(fmt::format("{}{}: {}", describe(model, *subprocess.recipe),
                                                subprocess.mirrored ? " (and beams swapped)" : "",
                                                diagram_count(subprocess.diagrams)));
    const Recursion recursion = search.chain(subprocess.recipe);
    for (const DiagramParts& diagram : list_diagram_parts(recursion, most - drawn))
      section.drawings.push_back(draw_diagram(model, recursion, diagram, section.drawings.size() + 1));
    drawn += section.drawings.size();
  }
  sheet.summary = escape_markup(fmt::format("{} in the model {}.", diagram_total(subprocesses), model.name));
  if (static_cast<double>(drawn) < total)
    sheet.summary += fmt::format(" Only the first {} are drawn.", drawn);
  return sheet;
}

std::string html_page(const Sheet& sheet) {
  std::string page = fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"/><title>{0}</title>\n<style>"
      "body{{font-family:sans-serif;margin:2em;color:#111;background:#fff}}h1{{font-size:1.4em}}"
      "h2{{font-size:1.05em;border-top:1px solid #ccc;padding-top:.6em}}svg{{margin:0 12px 12px "
      "0}}{2}</style></head>\n"
      "<body><h1>{0}</h1><p>{1}</p>\n",
      sheet.title, sheet.summary, drawing_style());
  for (const Sheet::Section& section : sheet.sections) {
    page += fmt::format("<h2>{}</h2>\n", section.heading);
    for (const Drawing& drawing : section.drawings)
      page += fmt::format("<svg width=\"{}\" height=\"{}\" role=\"img\">{}</svg>\n", drawing.width,
                          drawing.height, drawing.elements);
  }
  return page + "</body></html>\n";
}

std::string svg_page(const Sheet& sheet) {
  constexpr int width = 1200;
  constexpr int gap = 16;
  std::string body;
  int y = 0;
  const auto add_heading = [&](std::string_view text, int size) {
    y += size / 2;
    const std::size_t letters = 3 * width / (2 * size);
    while (!text.empty()) {
      const std::string_view line =
          text.substr(0, text.size() > letters ? text.find(' ', letters) : text.size());
      y += 3 * size / 2;
      body += fmt::format("<text x=\"{}\" y=\"{}\" font-size=\"{}\">{}</text>\n", gap, y, size, line);
      text.remove_prefix(line.size());
    }
  };
  add_heading(sheet.title, 20);
  add_heading(sheet.summary, 13);
  for (const Sheet::Section& section : sheet.sections) {
    add_heading(section.heading, 16);
    int x = width;
    for (const Drawing& drawing : section.drawings) {
      if (x + drawing.width > width) {
        x = gap;
        y += drawing.height + gap;
      }
      body +=
          fmt::format("<g transform=\"translate({} {})\">{}</g>\n", x, y - drawing.height, drawing.elements);
      x += drawing.width + gap;
    }
  }
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n"
      "<title>{2}</title><style>{3}</style><rect width=\"{0}\" height=\"{1}\" fill=\"#fff\"/>\n{4}</svg>\n",
      width, y + gap, sheet.title, drawing_style(), body);
}

}  // namespace

std::string diagram_page(const model::Model& model, std::span<const ListedSubprocess> subprocesses,
                         std::string_view title, PageFormat format, std::size_t most) {
  const Sheet sheet = draw_sheet(model, subprocesses, title, most);
  return format == PageFormat::svg ? svg_page(sheet) : html_page(sheet);
}

}  // namespace ampforge::process
