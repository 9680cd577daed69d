#include "pme/pqr.hpp"

#include <algorithm>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pme {
namespace {

constexpr double angstroms_per_nm = 10;
constexpr int max_residue_atoms = 1000;
using Words = std::vector<std::string_view>;

double number(std::string_view word, std::string_view what) {
  const std::optional<double> value = parse_number(word);
  if (!value) throw InputError("the {} is '{}', which is no number", what, word);
  return *value;
}

/// In fixed columns, a number that fills its field touches the one before: "12.345-100.123".
Words with_numbers_apart(const Words& words) {
  Words apart;
  for (std::string_view word : words) {
    for (std::size_t i = 1; i < word.size(); ++i) {
      if (word[i] == '-' && word.find('.') < i && parse_number(word.substr(0, i))) {
        apart.push_back(word.substr(0, i));
        word.remove_prefix(i);
        i = 0;
      }
    }
    apart.push_back(word);
  }
  return apart;
}

bool is_element_symbol(std::string_view word) {
  return word.size() <= 2 && std::ranges::all_of(word, [](unsigned char c) { return std::isalpha(c) != 0; });
}

/// A chain's letter may touch it on the left, and an insertion code on the right.
bool is_residue_number(std::string_view word) {
  return word.find('.') == std::string_view::npos && word.find_first_of("0123456789") <= 1;
}

/// Comments, and the other records of the PDB format without their digits. Any other line may be a damaged
/// atom.
bool is_skipped(std::string_view record) {
  static const Words others = split_words(
      "anisou author caveat cispep compnd conect dbref end endmdl expdta formul header helix het hetnam "
      "hetsyn jrnl "
      "keywds link master mdltyp model modres mtrix nummdl obslte origx revdat scale seqadv seqres sheet "
      "site source "
      "split sprsde ssbond ter title user");
  return record.starts_with('#') || record.starts_with("remark") ||
         std::ranges::find(others, record) != others.end();
}

class PqrReader {
 public:
  explicit PqrReader(bool exclude_residues) : exclude_residues_(exclude_residues) {}

  void read_line(std::string_view line) {
    const Words words = split_words(line);
    if (words.empty()) return;
    const std::string first = lowercase(words[0]);
    const std::string_view record = std::string_view(first).substr(0, first.find_first_of("0123456789"));
    if (record == "atom" || record == "hetatm") {
      read_atom(with_numbers_apart(words), record.size() < first.size());
    } else if (first == "cryst1") {
      read_cell(words);
    } else if (record == "model" && !system_.charges.empty()) {
      throw InputError("a second MODEL starts here; keep one configuration in the file");
    } else if (!is_skipped(record)) {
      throw InputError("'{}' is no PDB record; look for stray characters, or start a comment with REMARK",
                       words[0]);
    }
  }

  System finish() {
    if (system_.charges.empty()) throw InputError("there is no ATOM or HETATM line; is this a PQR file?");
    if (system_.cell == Cell{}) {
      throw InputError(
          "the periodic cell is missing; add a line 'CRYST1 a b c alpha beta gamma' (angstroms, degrees)");
    }
    return std::move(system_);
  }

 private:
  void read_cell(const Words& words) {
    if (words.size() < 7) throw InputError("CRYST1 needs six numbers: a b c alpha beta gamma");
    Vector3 lengths{};
    Vector3 angles{};
    for (int axis = 0; axis < 3; ++axis) {
      lengths[axis] = number(words[1 + axis], "cell length") / angstroms_per_nm;
      angles[axis] = number(words[4 + axis], "cell angle");
    }
    const Cell cell = Cell::from_lengths_and_angles(lengths, angles);
    if (system_.cell != Cell{} && system_.cell != cell)
      throw InputError("this CRYST1 contradicts an earlier one");
    system_.cell = cell;
  }

  /// ATOM serial name residue [chain] number x y z charge radius [element]. A long serial may touch the
  /// record.
  void read_atom(Words words, bool serial_touches) {
    if (is_element_symbol(words.back())) words.pop_back();
    const std::size_t name = serial_touches ? 1 : 2;

    // Counted from the end, since the chain is optional and a long atom name may touch the residue's name.
    if (words.size() < name + 7 || words.size() > name + 9 || !is_residue_number(words[words.size() - 6])) {
      throw InputError(
          "expected 'ATOM serial name residue number x y z charge radius', with spaces between them");
    }
    const auto values = words.end() - 5;
    for (int k = 0; k < 3; ++k)
      system_.positions.push_back(number(values[k], "coordinate") / angstroms_per_nm);
    system_.charges.push_back(number(values[3], "charge"));
    number(values[4], "radius");
    if (exclude_residues_) exclude_within({values[-2], values[-1]});
  }

  void exclude_within(const std::array<std::string_view, 2>& residue) {
    const int atom = static_cast<int>(system_.charges.size()) - 1;
    if (residue != residue_) first_of_residue_ = atom;
    residue_ = residue;
    if (atom - first_of_residue_ >= max_residue_atoms) {
      throw InputError("this residue has more than {} atoms, too many to exclude", max_residue_atoms);
    }
    for (int other = first_of_residue_; other < atom; ++other) system_.exclusions.push_back({other, atom});
  }

  bool exclude_residues_;
  System system_;
  std::array<std::string_view, 2> residue_;
  int first_of_residue_ = 0;
};

}  // namespace

System read_pqr(const std::filesystem::path& path, bool exclude_residues) {
  const std::string text = read_text(path);
  PqrReader reader(exclude_residues);
  std::size_t line_number = 0;
  try {
    for (const std::string_view line : split_lines(text)) {
      ++line_number;
      reader.read_line(line);
    }
    line_number = 0;
    return reader.finish();
  } catch (const InputError& error) {
    throw InputError("{}{}: {}", path.string(), line_number > 0 ? fmt::format(":{}", line_number) : "",
                     error.what());
  }
}

}  // namespace ampforge::pme
