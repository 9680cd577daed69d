"""The language of scripts and the life of a process folder, on the quickest process there is."""

import fcntl
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from script_runs import Script, card_values, succeed

DATA = Path(__file__).parents[1] / "data"
MUONS = "generate e+ e- > mu+ mu-\noutput mm\n"
LAUNCH = MUONS + "launch\nset nevents 20\n"
EVENTS = "unweighted_events.lhe.gz"


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def slha(text, block, code):
    current = None
    for words in (line.split("#")[0].lower().split() for line in text.splitlines()):
        if words and words[0] in ("block", "decay"):
            current = words[1] if words[0] == "block" else "decay"
        if current == block and len(words) == 2 + (block == "decay") and words[-2] == str(code):
            return float(words[-1])
    raise KeyError(code)


@pytest.mark.sanitize
def test_every_form_of_set(tmp_path):
    script = succeed(
        tmp_path,
        """
        set automatic_html_opening False ; import model sm -modelname
        GENERATE -11 11 > \\
            MU+ MU-   # by code and by name
        output madevent mm -f -nojpeg
        launch mm --name=forms
        shower = OFF
        madspin=off
        done
        set run_card nevents 0.02k
        set iseed=5
        set ptl = 12
        set LEP 200
        set etal 1
        set etal default
        set fixed_scale 50
        set pt_min_pdg {6: 120, 25: 1d1}
        set run_tag mine
        set param_card mass 6 1.7d2
        set mh 120
        set width 23 = 2.5
        set yukawa ymt 160
        set nb_core 1
        update dependent
        0
        0
        display multiparticles
        exit
        not read
        """,
    )
    assert "l+ = e+ mu+" in script.output
    assert script.result["events"] == 20
    expected = {"iseed": "5", "ptl": "12", "ebeam1": "100", "ebeam2": "100", "etal": "2.5", "lpp1": "0"}
    expected |= {"scale": "50", "fixed_fac_scale2": "True", "pt_min_pdg": "{6: 120, 25: 10}"}
    assert script.settings().items() >= expected.items()
    header = ElementTree.parse(tmp_path / "mm/Events/forms/forms_mine_banner.txt").find("header")
    assert "generate -11 11 > MU+ MU-" in header.find("MG5ProcCard").text
    entries = [("mass", 6), ("mass", 25), ("decay", 23), ("yukawa", 6)]
    assert [slha(header.find("slha").text, *entry) for entry in entries] == [170, 120, 2.5, 160]


def test_a_later_launch_from_elsewhere_takes_the_edited_cards(tmp_path):
    assert succeed(tmp_path, MUONS, piped=True).result["runs"] == []
    cards = tmp_path / "mm/Cards"
    (cards / "run_card.dat").write_text("# mine\n 30 = nevents\n 0 = lpp\n 60 = ebeam\n")
    (cards / "proc_card_mg5.dat").write_text(MUONS.replace("mu", "ta"))
    (tmp_path / "elsewhere").mkdir()
    script = succeed(tmp_path / "elsewhere", "launch ../mm -n later\nset ptl 5")
    sample = script.sample()
    assert script.result["file"] == f"../mm/Events/later/{EVENTS}"
    assert (len(sample.events), sample.init[0][2], sample.events[0].outgoing[0].pdg) == (30, 60, -15)
    assert (cards / "run_card.dat").read_text().startswith("# mine\n 30 = nevents\n")


def test_launches_keep_settings_and_advance_number_and_seed(tmp_path):
    first = succeed(tmp_path, LAUNCH + "set iseed 7\nset ebeam 100\nlaunch\nset ptl 30\nlaunch -f")
    later = succeed(tmp_path, "launch mm")
    runs = first.result["runs"] + later.result["runs"]
    assert [run["name"] for run in runs] == ["run_01", "run_02", "run_03", "run_04"]
    assert runs[0]["seed"] == 7
    assert len({run["seed"] for run in runs}) == 4
    assert (later.settings()["ebeam1"], later.settings()["ptl"]) == ("100", "30")
    again = succeed(tmp_path, LAUNCH + "set iseed 7\nlaunch")
    assert again.result["seed"] == runs[1]["seed"]


def test_a_banner_repeats_its_run(tmp_path):
    first = succeed(tmp_path, LAUNCH + "set mz 92\nset ebeam 46\nlaunch\nset mz 80\nset ebeam 70")
    again = succeed(tmp_path, "launch mm\nEvents/run_01/run_01_tag_1_banner.txt")
    events = first.sample(0).events
    assert again.sample().events == events
    shutil.copy(tmp_path / "mm/Events/run_01/run_01_tag_1_banner.txt", tmp_path / "banner.txt")
    assert succeed(tmp_path, "import banner banner.txt").sample().events == events


def test_cards_by_path_and_imported_commands(tmp_path):
    (tmp_path / "my run.dat").write_text("25 = nevents\r\n0 = lpp\r\n50 = ebeam\r\n")
    (tmp_path / "part.slha").write_text("Block MASS\n 23 100\n")
    (tmp_path / "process").write_text(MUONS)
    script = succeed(tmp_path, 'import command process\nlaunch\n"my run.dat"\n./part.slha\nupdate missing')
    assert script.result["events"] == 25
    assert slha(script.sample().header["slha"], "mass", 23) == 100


def test_nothing_is_destroyed_unasked(tmp_path):
    succeed(tmp_path, LAUNCH + "launch -n run_01")
    assert names_in(tmp_path / "mm/Events") == ["run_01", "run_01.old1"]
    succeed(tmp_path, MUONS.replace("mm", "mm -noclean"))
    succeed(tmp_path, MUONS)
    assert (tmp_path / "mm.old1/Events/run_01" / EVENTS).exists()
    succeed(tmp_path, MUONS.replace("mm", "mm.old1 -f"))
    assert names_in(tmp_path / "mm.old1/Events") == []
    (tmp_path / "thesis").mkdir()
    (tmp_path / "thesis/text").write_text("mine")
    assert "no process folder" in Script(tmp_path, MUONS.replace("mm", "thesis -f")).messages
    assert names_in(tmp_path / "thesis") == ["text"]


def test_launch_without_output_makes_a_folder(tmp_path):
    script = succeed(tmp_path, LAUNCH + "generate e+ e- > ta+ ta-\nlaunch\nset nevents 10")
    assert script.result["file"] == f"PROC_sm_0/Events/run_01/{EVENTS}"


def test_a_scan_writes_madgraphs_table(tmp_path):
    script = succeed(
        tmp_path,
        """
        generate e+ e- > t t~
        output tt
        launch
        set nevents 20
        set mt scan1:[100 * i for i in (6, 2, 4)]
        set ymt scan1: range(1, 4)
        set wt auto
        """,
    )
    heading, *rows = map(str.split, (tmp_path / "tt/Events/scan_run_0[1-3].txt").read_text().splitlines())
    assert heading == ["#run_name", "mass#6", "yukawa#6", "cross", "width#6"]
    assert [row[0] for row in rows] == ["run_01", "run_02", "run_03"]
    masses, yukawas, crosses, widths = zip(*([float(word) for word in row[1:]] for row in rows), strict=True)
    assert (masses, yukawas) == ((600, 200, 400), (1, 2, 3))
    assert crosses == pytest.approx([run["cross_section_pb"] for run in script.result["runs"]], rel=1e-6)
    assert 0 == crosses[0] < crosses[2] < crosses[1]
    assert widths[1] < widths[2] < widths[0]
    assert script.sample().events[0].outgoing[0].mass == 400
    assert (tmp_path / "tt/Events/run_02/params.dat").read_text() == "mt = 200\nymt = 2\n"
    assert "scan1" in (tmp_path / "tt/Cards/param_card.dat").read_text()


def test_computed_widths_reach_a_card(tmp_path):
    script = succeed(
        tmp_path, "compute_widths t --body_decay=2 --output=top.dat\n" + LAUNCH + "top.dat\nset wz auto"
    )
    card = (tmp_path / "mm/Cards/param_card.dat").read_text()
    assert slha(card, "decay", 6) == pytest.approx(1.4915, rel=1e-4)
    assert slha(card, "decay", 23) == slha(script.sample().header["slha"], "decay", 23) != 2.441404


def test_madevents_own_commands(tmp_path):
    script = succeed(
        tmp_path,
        MUONS
        + "launch -i\ngenerate_events a\nset nevents 10\nmulti_run 3 b -f\n"
        + "print_results --path=x --format=short",
    )
    rows = [line.split() for line in (tmp_path / "x").read_text().splitlines()[1:]]
    assert [(row[0], row[-1]) for row in rows] == [("a", "10"), ("b", "30")]
    assert float(rows[1][2]) == pytest.approx(script.result["cross_section_pb"])


def test_display_and_check(tmp_path):
    subjects = "particles;particles t;interactions z l+;parameters;couplings;"
    subjects += "coupling_order;options;processes;diagrams"
    lines = "".join(f"display {subject}\n" for subject in subjects.split(";"))
    script = succeed(tmp_path, f"generate u u~ > g g\n{lines}check gauge u u~ > g g")
    for expected in ["173", "mu+", "MZ = 91.188", "QED: weight 2", "zerowidth_tchannel = True"]:
        assert expected in script.output
    assert "Warning" not in script.messages
    assert "<svg" in (tmp_path / "diagrams.html").read_text()


@pytest.mark.parametrize(
    "request_line",
    ["shower=Pythia8", "1", "detector=Delphes", "set Main:numberOfEvents 5", "Cards/delphes_card_CMS.dat"],
)
def test_a_shower_warns_and_the_events_are_written(tmp_path, request_line):
    script = succeed(tmp_path, f"{MUONS}launch\n{request_line}\nset nevents 20")
    assert "runs no shower" in script.messages
    assert len(script.sample().events) == 20


@pytest.mark.parametrize(
    ("lines", "expected", "printed"),
    [
        ("import model sm-no_b_mass\ngenerate p p > z", {"maxjetflavor": "5"}, "b~"),
        ("generate p p > z\nadd process p p > z j", {"ickkw": "1", "xqcut": "30"}, "MLM"),
        ("generate u u~ > d d~ QCD^2==2", {"dynamical_scale_choice": "3"}, "HT/2"),
        ("generate e- p > e- j", {"lpp1": "0", "lpp2": "1", "dynamical_scale_choice": "-1"}, "1000 GeV"),
        ("generate t > b w+", {"ptj": "0"}, "no cuts"),
    ],
)
def test_defaults_follow_the_process(tmp_path, lines, expected, printed):
    assert printed in succeed(tmp_path, f"{lines}\noutput here").messages
    assert card_values((tmp_path / "here/Cards/run_card.dat").read_text()).items() >= expected.items()


@pytest.mark.sanitize
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("set nevnets 5", "did you mean 'nevents'"),
        ("set mt: 170", "did you mean 'mt'"),
        ("set mw 80", "derives MW"),
        ("set param_card mas 6 170", "did you mean 'mass'"),
        ("set ptj twenty", "no number"),
        ("set lhc", "one number"),
        ("set gridrun True", "gridpack"),
        ("set mt scan:[1,", "in the scan"),
        ("set ebeam scan:[1, 2]", "repeat 'launch'"),
        ("set complex_mass_scheme True", "before 'generate'"),
        ("madspin=ON", "write the decays into the process"),
        ("decay t > w+ b", "MadSpin"),
        ("reweight=ON", "reweighting"),
        ("cards/run_card.dat", "no card"),
        ("done; set nevents 5", "between 'launch'"),
        ("done; set EWscheme external", "EWscheme"),
        ("done; set gauge Feynman; generate e+ e- > w+ w-", "unitary"),
        ("!echo hello", "no shell commands"),
        ("!cp my_cuts.f mm/SubProcesses/cuts.f", "custom_cut"),
        ("generate p p > t t~ [QCD]", "loop"),
        ("generate e+ e- > mu+ e-", "no diagram"),
        ("genrate p p > z", "did you mean 'generate'"),
        ("output standalone sa", "ampforge me"),
        ("launch mn", "did you mean 'mm'"),
        ("launch -n ../up", "name of a run"),
        ("import command s.mg5", "import itself"),
    ],
)
def test_a_late_mistake_is_reported_before_anything_is_done(tmp_path, lines, expected):
    script = Script(tmp_path, LAUNCH + lines)
    assert script.status == 2
    assert expected.lower() in script.messages.lower()
    assert "s.mg5:5" in script.messages
    assert names_in(tmp_path) == ["s.mg5"]


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("SubProcesses/cuts.f", "c mine", "custom_cut"),
        ("SubProcesses/setscales.f", "c mine", "custom_scale"),
        ("Cards/madspin_card.dat", "decay t > w+ b", "MadSpin"),
        ("ampforge_state.txt", "format 99", "later ampforge"),
    ],
)
def test_a_folder_that_asks_for_more_is_refused(tmp_path, file, text, expected):
    succeed(tmp_path, MUONS)
    (tmp_path / "mm" / file).write_text(text)
    script = Script(tmp_path, "launch mm")
    assert (script.status, names_in(tmp_path / "mm/Events")) == (2, [])
    assert expected in script.messages


def test_a_folder_in_use_is_left_alone(tmp_path):
    succeed(tmp_path, MUONS)
    folder = os.open(tmp_path / "mm", os.O_RDONLY)
    fcntl.flock(folder, fcntl.LOCK_EX)
    for lines in ["launch mm", MUONS.replace("mm", "mm -f")]:
        assert "another ampforge" in Script(tmp_path, lines).messages
    os.close(folder)


def test_a_folder_of_format_1_opens(tmp_path):
    shutil.copytree(DATA / "script/format_1", tmp_path / "old")
    script = succeed(tmp_path, "launch old")
    assert (script.result["seed"], script.result["events"]) == (556230600, 20)
