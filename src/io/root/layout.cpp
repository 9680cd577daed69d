#include "io/root/layout.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace ampforge::io::root {
namespace {

// A line with a colon starts a class: name, version, checksum and base classes. Each later line holds a type
// code, the type (`~` for a space) and the members of that type; `/` names a counted array's counter.
constexpr std::string_view tree_classes = R"(
TTree 20 1919213695 : TNamed TAttLine TAttFill TAttMarker
  16 Long64_t fEntries fTotBytes fZipBytes fSavedBytes fFlushedBytes
  8 double fWeight
  3 int fTimerInterval fScanField fUpdate fDefaultEntryOffsetLen
  6 int fNClusterRange
  16 Long64_t fMaxEntries fMaxEntryLoop fMaxVirtualSize fAutoSave fAutoFlush fEstimate
  56 Long64_t* fClusterRangeEnd/fNClusterRange fClusterSize/fNClusterRange
  62 ROOT::TIOFeatures fIOFeatures
  61 TObjArray fBranches fLeaves
  64 TList* fAliases
  62 TArrayD fIndexValues
  62 TArrayI fIndex
  64 TVirtualIndex* fTreeIndex
  64 TList* fFriends fUserInfo
  64 TBranchRef* fBranchRef
TNamed 1 3753331260 : TObject
  65 TString fName fTitle
TObject 1 2417737773 :
  13 unsigned~int fUniqueID
  15 unsigned~int fBits
TAttLine 2 2483504457 :
  2 short fLineColor fLineStyle fLineWidth
TAttFill 2 4292422290 :
  2 short fFillColor fFillStyle
TAttMarker 2 689802220 :
  2 short fMarkerColor fMarkerStyle
  5 float fMarkerSize
ROOT::TIOFeatures 1 446770960 :
  11 unsigned~char fIOBits
TBranch 13 278366892 : TNamed TAttFill
  3 int fCompress fBasketSize fEntryOffsetLen fWriteBasket
  16 Long64_t fEntryNumber
  62 ROOT::TIOFeatures fIOFeatures
  3 int fOffset
  6 int fMaxBaskets
  3 int fSplitLevel
  16 Long64_t fEntries fFirstEntry fTotBytes fZipBytes
  61 TObjArray fBranches fLeaves fBaskets
  43 int* fBasketBytes/fMaxBaskets
  56 Long64_t* fBasketEntry/fMaxBaskets fBasketSeek/fMaxBaskets
  65 TString fFileName
TLeaf 2 1830715730 : TNamed
  3 int fLen fLenType fOffset
  18 bool fIsRange fIsUnsigned
  64 TLeaf* fLeafCount
TLeafI 1 2120920601 : TLeaf
  3 int fMinimum fMaximum
TLeafF 1 987602290 : TLeaf
  5 float fMinimum fMaximum
TLeafD 1 294553462 : TLeaf
  8 double fMinimum fMaximum
)";

constexpr std::string_view describing_classes = R"(
TStreamerInfo 9 0 : TNamed
  13 unsigned~int fCheckSum
  3 int fClassVersion
  64 TObjArray* fElements
TStreamerElement 4 0 : TNamed
  3 int fType fSize fArrayLength fArrayDim fMaxIndex0 fMaxIndex1 fMaxIndex2 fMaxIndex3 fMaxIndex4
  65 TString fTypeName
TStreamerBase 3 0 : TStreamerElement
  3 int fBaseVersion
TStreamerBasicPointer 2 0 : TStreamerElement
  3 int fCountVersion
  65 TString fCountName fCountClass
TStreamerBasicType 2 0 : TStreamerElement
TStreamerString 2 0 : TStreamerElement
TStreamerObject 2 0 : TStreamerElement
TStreamerObjectAny 2 0 : TStreamerElement
TStreamerObjectPointer 2 0 : TStreamerElement
)";

int base_code(std::string_view name) {
  if (name == "TObject") return base_tobject;
  return name == "TNamed" ? base_tnamed : base_class;
}

std::vector<Layout> parse_layouts(std::string_view table) {
  std::vector<Layout> layouts;
  for (const std::string_view line : split_lines(trim(table))) {
    const std::vector<std::string_view> words = split_words(line);
    const auto number = [&](int i) { return static_cast<std::uint32_t>(parse_number(words[i]).value()); };
    if (words.size() > 3 && words[3] == ":") {
      layouts.push_back({std::string(words[0]), static_cast<int>(number(1)), number(2)});
      for (const std::string_view base : std::span(words).subspan(4)) {
        layouts.back().members.push_back({base_code(base), std::string(base), "BASE"});
      }
      continue;
    }
    std::string type(words[1]);
    std::ranges::replace(type, '~', ' ');
    for (const std::string_view word : std::span(words).subspan(2)) {
      const std::size_t slash = word.find('/');
      layouts.back().members.push_back(
          {static_cast<int>(number(0)), std::string(word.substr(0, slash)), type,
           slash == std::string::npos ? "" : std::string(word.substr(slash + 1))});
    }
  }
  return layouts;
}

}  // namespace

std::size_t number_bytes(int code) {
  switch (code) {
    case int8:
    case uint8:
    case boolean: return 1;
    case int16:
    case uint16: return 2;
    case int32:
    case uint32:
    case counter:
    case flag_bits:
    case float32: return 4;
    case long_integer:
    case unsigned_long:
    case int64:
    case uint64:
    case float64: return 8;
    default: return 0;
  }
}

const std::vector<Layout>& tree_layouts() {
  static const std::vector<Layout> layouts = parse_layouts(tree_classes);
  return layouts;
}

const Layout* built_in_layout(std::string_view name) {
  static const std::vector<Layout> describing = parse_layouts(describing_classes);
  for (const std::vector<Layout>* layouts : {&tree_layouts(), &describing}) {
    const auto found = std::ranges::find(*layouts, name, &Layout::name);
    if (found != layouts->end()) return &*found;
  }
  return nullptr;
}

}  // namespace ampforge::io::root
