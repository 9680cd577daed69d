#include "generator/variation_list.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/variation_arguments.hpp"

namespace ampforge::generator {
namespace {

class VariationLister {
 public:
  VariationLister(const Settings& settings, const std::optional<PdfSet>& own_set,
                  const std::function<void(std::string_view)>& note)
      : arguments_(variation_arguments(settings)), note_(note) {
    if (!own_set) return;
    list_.central.pdf = {canonical(own_set->folder), own_set->member};
    for (const std::string& word : arguments_.pdf) add_members(word);
  }

  VariationList run() && {
    std::vector<std::vector<std::string>> blocks = arguments_.together;
    for (const std::string name : {"mur", "muf", "alps", "dyn", "pdf"}) {
      const auto holds = [&](const std::vector<std::string>& block) {
        return std::ranges::count(block, name) > 0;
      };
      if (std::ranges::none_of(arguments_.together, holds)) blocks.push_back({name});
    }
    for (const std::vector<std::string>& block : blocks) combine(block, list_.central);

    complete_own_set();
    std::set<std::string> ids;
    for (const Variation& variation : list_.variations) {
      const std::string& id = list_.infos.emplace_back(describe(variation)).id;
      if (!ids.insert(id).second)
        throw InputError("--weight_format gives two weights the id '{}'; put %(id)i into it", id);
    }
    return std::move(list_);
  }

 private:
  const PdfInfo& info_of(const std::filesystem::path& folder) {
    const auto [entry, is_new] = set_infos_.try_emplace(folder);
    if (is_new) entry->second.read(read_text(pdf_info_file(folder)), pdf_info_file(folder).string());
    return entry->second;
  }

  void add_members(const std::string& word) {
    const std::size_t at = word.rfind('@');
    const std::string name = word.substr(0, at);
    const bool is_own = lowercase(name) == "errorset" || lowercase(name) == "central";
    PdfLocation found = list_.central.pdf;
    if (!is_own) {
      Settings wanted;
      assign_setting(parse_number(name) ? "lhaid" : "pdf_set", name, "systematics_arguments", wanted);
      found = find_pdf(wanted);
      found.folder = canonical(found.folder);
    }
    if (at != std::string::npos) {
      const double member = parse_number(word.substr(at + 1)).value_or(-1);
      if (member < 0 || member > 9999 || member != std::floor(member))
        throw InputError("systematics_arguments: '{}' is no member; write one as in --pdf=CT18NNLO@3", word);
      found.member += static_cast<int>(member);
    }
    if (at != std::string::npos || lowercase(name) == "central") return members_.push_back(found);

    const double count = info_of(found.folder).number("NumMembers", 1);
    if (is_own && (count <= 1 || !exists(pdf_member_file({found.folder, found.member == 0 ? 1 : 0})))) {
      note_(fmt::format(
          "{} has only one member here, so the events get scale weights and none for its uncertainty",
          found.folder.filename().string()));
      return members_.push_back(found);
    }
    whole_sets_.insert(found.folder);
    for (int member = 0; member < count && members_.size() <= 2 * most_variations; ++member)
      members_.push_back({found.folder, member});
  }

  void combine(std::span<const std::string> names, Variation variation) {
    if (++steps_ > 20 * most_variations || list_.variations.size() >= most_variations)
      throw InputError("systematics_arguments asks for {} weights or more, which is the limit; ask for fewer",
                       most_variations);
    if (names.empty()) {
      if (variation != list_.central && std::ranges::count(list_.variations, variation) == 0)
        list_.variations.push_back(variation);
    } else if (names[0] == "pdf") {
      if (members_.empty()) combine(names.subspan(1), variation);
      for (const PdfLocation& member : members_) {
        variation.pdf = member;
        combine(names.subspan(1), variation);
      }
    } else {
      for (const double value : arguments_.values.at(names[0])) {
        if (names[0] == "dyn") {
          variation.dyn = static_cast<int>(value);
        } else {
          (names[0] == "mur" ? variation.mur : names[0] == "muf" ? variation.muf : variation.alps) = value;
        }
        combine(names.subspan(1), variation);
      }
    }
  }

  /// The run's own member takes its place among the others of its set.
  void complete_own_set() {
    for (const int step : {1, -1}) {
      Variation neighbour = list_.central;
      neighbour.pdf.member += step;
      const auto place = std::ranges::find(list_.variations, neighbour);
      if (place != list_.variations.end())
        return void(list_.variations.insert(place + (step < 0 ? 1 : 0), list_.central));
    }
  }

  io::WeightInfo::Attributes group_of(const Variation& own) {
    const bool keeps_scales = own.mur == 1 && own.muf == 1 && own.dyn == -1;
    if (keeps_scales && own.alps == 1) {
      if (!whole_sets_.contains(own.pdf.folder)) return {};
      return {{"name", own.pdf.folder.filename().string()},
              {"combine", info_of(own.pdf.folder).word("ErrorType", "unknown")}};
    }
    if (own.pdf != list_.central.pdf) return {};
    const bool is_alone =
        std::ranges::none_of(arguments_.together, [](const std::vector<std::string>& block) {
          return block.size() > 1 && std::ranges::count(block, "alps") > 0;
        });
    return {{"name", keeps_scales && is_alone ? "Emission scale variation" : "Central scale variation"},
            {"combine", "envelope"}};
  }

  io::WeightInfo describe(const Variation& own) {
    const int first_id =
        own.pdf.folder.empty()
            ? 0
            : static_cast<int>(std::clamp(info_of(own.pdf.folder).number("SetIndex", 0), 0.0, 1e9));
    const int lhaid = first_id + own.pdf.member;
    const int id = arguments_.start_id + static_cast<int>(list_.infos.size());
    io::WeightInfo info{.id = std::to_string(id),
                        .name = fmt::format("MUR{}_MUF{}", own.mur, own.muf),
                        .attributes = {{"MUR", as_float(own.mur)}, {"MUF", as_float(own.muf)}},
                        .group = group_of(own)};
    if (own.mur != 1) info.description += fmt::format("MUR={} ", as_float(own.mur));
    if (own.muf != 1) info.description += fmt::format("MUF={} ", as_float(own.muf));
    if (own.alps != 1) {
      info.name += fmt::format("_ALPSFACT{}", own.alps);
      info.attributes.emplace_back("ALPSFACT", as_float(own.alps));
      info.description += fmt::format("alpsfact={} ", as_float(own.alps));
    }
    if (own.dyn != -1) {
      info.name += fmt::format("_DYNSCALE{}", own.dyn);
      info.attributes.emplace_back("DYN_SCALE", std::to_string(own.dyn));
      info.description +=
          fmt::format("dyn_scale_choice={} ", std::array{"sum pt", "HT", "HT/2", "sqrts"}.at(own.dyn - 1));
    }
    info.name += first_id > 0 || own.pdf.folder.empty()
                     ? fmt::format("_PDF{}", lhaid)
                     : fmt::format("_PDF{}:{}", own.pdf.folder.filename().string(), own.pdf.member);
    info.attributes.emplace_back("PDF", std::to_string(lhaid));
    if (own.pdf != list_.central.pdf)
      info.description += fmt::format("PDF={} MemberID={}", first_id, own.pdf.member);

    const std::map<std::string, double> fields{{"mur", own.mur}, {"muf", own.muf}, {"alps", own.alps},
                                               {"dyn", own.dyn}, {"pdf", lhaid},   {"id", id}};
    if (!arguments_.weight_format.empty())
      info.name = info.id = fill_weight_pattern(arguments_.weight_format, fields);
    if (!arguments_.weight_info.empty())
      info.description = fill_weight_pattern(arguments_.weight_info, fields);
    return info;
  }

  VariationArguments arguments_;
  const std::function<void(std::string_view)>& note_;
  VariationList list_;
  std::vector<PdfLocation> members_;
  std::set<std::filesystem::path> whole_sets_;
  std::map<std::filesystem::path, PdfInfo> set_infos_;
  std::size_t steps_ = 0;
};

}  // namespace

VariationList list_variations(const Settings& settings, const std::optional<PdfSet>& own_set,
                              const std::function<void(std::string_view)>& note) {
  return settings.writes_variations() ? VariationLister(settings, own_set, note).run() : VariationList{};
}

}  // namespace ampforge::generator
