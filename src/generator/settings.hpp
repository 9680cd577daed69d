#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::generator {

/// Values by positive PDG code.
using ByPdg = std::map<int, double>;

/// A run's settings under MadGraph's run-card names; docs/settings.md describes each. Energies are in GeV.
/// A negative maximum means no cut.
///
/// Fill it with `read_run_card` and `apply_setting`, settle the beams, and then call `check_settings`.
struct Settings {
  std::int64_t nevents = 10000;
  std::int64_t iseed = 0;
  std::string event_norm = "average";  ///< Or "sum" or "unity".
  double time_of_flight = -1;          ///< [mm]
  std::vector<int> me_frame{1, 2};
  bool resonance_records = true;
  bool gridpack = false;

  bool use_syst = false;
  std::string systematics_program = "systematics";
  std::vector<std::string> systematics_arguments{"--mur=0.5,1,2", "--muf=0.5,1,2", "--pdf=errorset"};
  std::string bias_module = "none", custom_bias;
  std::map<std::string, double> bias_parameters;

  int lpp1 = 1, lpp2 = 1;
  double ebeam1 = 6500, ebeam2 = 6500;
  double polbeam1 = 0, polbeam2 = 0;  ///< [%]
  std::string pdlabel1 = "lhapdf", pdlabel2 = "lhapdf";
  int lhaid = 247000;
  std::string pdf_set;  ///< If not empty, it names the set in place of `lhaid`.

  bool fixed_ren_scale = false, fixed_fac_scale1 = false, fixed_fac_scale2 = false;
  double scale = 91.188, dsqrt_q2fact1 = 91.188, dsqrt_q2fact2 = 91.188;
  int dynamical_scale_choice = 3;
  double scalefact = 1;
  bool mix_beam_scales = true;
  int sde_strategy = 1;
  std::string custom_scale, custom_cut;  ///< Expressions, or empty.

  int ickkw = 0, ktscheme = 1, asrwgtflavor = 5;
  double xqcut = 0, xmtcentral = 0, alpsfact = 1, d = 1;
  bool auto_ptj_mjj = true, chcluster = false, pdfwgt = true, clusinfo = true;
  double ktdurham = -1, dparameter = 0.4, ptlund = -1;
  std::vector<int> pdgs_for_merging_cut{21, 1, 2, 3, 4, 5, 6};

  double bwcutoff = 15, small_width_treatment = 1e-6;
  bool cut_decays = false;

  double ptgmin = 0, r0gamma = 0.4, xn = 1, epsgamma = 1;
  bool isoem = true;

  int maxjetflavor = 4;
  double dsqrt_shat = 0, dsqrt_shatmax = -1;

  double ptj = 20, ptb = 0, pta = 10, ptl = 10;
  double ptjmax = -1, ptbmax = -1, ptamax = -1, ptlmax = -1;
  double ej = 0, eb = 0, ea = 0, el = 0;
  double ejmax = -1, ebmax = -1, eamax = -1, elmax = -1;
  double etajmin = 0, etabmin = 0, etaamin = 0, etalmin = 0;
  double etaj = 5, etab = -1, etaa = 2.5, etal = 2.5;
  ByPdg pt_min_pdg, pt_max_pdg, e_min_pdg, e_max_pdg, eta_min_pdg, eta_max_pdg, mxx_min_pdg;
  std::map<int, bool> mxx_only_part_antipart{{0, false}};  ///< Code 0 holds the default.

  double drjj = 0.4, drbb = 0, drll = 0.4, draa = 0.4, drbj = 0;
  double draj = 0.4, drjl = 0.4, drab = 0, drbl = 0, dral = 0.4;
  double drjjmax = -1, drbbmax = -1, drllmax = -1, draamax = -1, drbjmax = -1;
  double drajmax = -1, drjlmax = -1, drabmax = -1, drblmax = -1, dralmax = -1;
  double mmjj = 0, mmbb = 0, mmaa = 0, mmll = 0, mmnl = 0;
  double mmjjmax = -1, mmbbmax = -1, mmaamax = -1, mmllmax = -1, mmnlmax = -1;
  double ptllmin = 0, ptllmax = -1, misset = 0, missetmax = -1;

  double xptj = 0, xptb = 0, xpta = 0, xptl = 0, ptheavy = 0;
  double ptj1min = 0, ptj2min = 0, ptj3min = 0, ptj4min = 0;
  double ptj1max = -1, ptj2max = -1, ptj3max = -1, ptj4max = -1;
  int cutuse = 0;
  double ptl1min = 0, ptl2min = 0, ptl3min = 0, ptl4min = 0;
  double ptl1max = -1, ptl2max = -1, ptl3max = -1, ptl4max = -1;
  double htjmin = 0, ihtmin = 0, ht2min = 0, ht3min = 0, ht4min = 0;
  double htjmax = -1, ihtmax = -1, ht2max = -1, ht3max = -1, ht4max = -1;
  double xetamin = 0, deltaeta = 0;

  struct Given {
    std::string value;
    std::string place;  ///< Such as "run_card.dat:12".
  };
  /// What the user wrote last for each name, in lower case.
  std::map<std::string, Given, std::less<>> given;

  [[nodiscard]] bool was_given(std::string_view name) const { return given.contains(name); }
  [[nodiscard]] bool has_hadron_beam() const { return lpp1 != 0 || lpp2 != 0; }
  [[nodiscard]] bool clusters_scale() const { return dynamical_scale_choice == -1 && custom_scale.empty(); }
  [[nodiscard]] bool writes_variations() const { return use_syst && systematics_program != "none"; }
  [[nodiscard]] bool uses_built_in_pdf() const { return (lpp1 != 0 ? pdlabel1 : pdlabel2) == "nn23lo1"; }
};

/// Throws InputError, whose message starts with `place`, for an unknown name or a value out of range.
void assign_setting(std::string_view name, std::string_view value, std::string_view place,
                    Settings& settings);

/// The same for "NAME=VALUE", as `--set` takes it.
void apply_setting(std::string_view assignment, Settings& settings);

/// Switches all cuts off, as MadGraph's `no_parton_cut` does. `bwcutoff` and `custom_cut` stay.
void remove_cuts(Settings& settings);

/// Throws InputError if the settings ask for physics that is not implemented; otherwise returns notes for the
/// user. Every run must call it, once all settings are in and `lpp1` and `lpp2` are final: refusals wait
/// until here so that a later setting can lift one that a card holds.
[[nodiscard]] std::vector<std::string> check_settings(const Settings& settings);

}  // namespace ampforge::generator
