import re
import subprocess
import sys

import pytest

pytest.importorskip("pythia8mc")

SHOWER = """
import sys, pythia8mc
pythia = pythia8mc.Pythia("", False)
for line in ("Beams:frameType = 4", "Beams:LHEF = " + sys.argv[1], "PartonLevel:MPI = off",
             "Print:quiet = on", "Print:errors = on", "Check:event = on"):
    assert pythia.readString(line)
assert pythia.init()
showered = sum(pythia.next() for _ in range(int(sys.argv[2])))
pythia.stat()
print("showered", showered)
"""

# Fragmentation fails now and then on any input, and Pythia then tries the same event again.
RETRIED = re.compile("Fragmentation|hadronLevel failed; try again")


def shower_faults(path, events):
    command = [sys.executable, "-c", SHOWER, path, str(events)]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    lines = (result.stdout + result.stderr).splitlines()
    faults = [
        line for line in lines if re.search("(Error|Abort) (in|from)", line) and not RETRIED.search(line)
    ]
    faults += [line for line in lines if re.search("Warning in (Process|Pythia::check|LHA|Les)", line)]
    return faults if f"showered {events}" in lines else [*faults, "events were lost"]


@pytest.mark.parametrize(
    ("process", "settings"),
    [
        ("p p > t t~ j", ""),
        ("p p > j j", ""),
        ("p p > e+ ve j", ""),
        ("e+ e- > mu+ mu-", "ebeam1=45.594 ebeam2=45.594"),
        ("e+ e- > u u~ g g", "ebeam1=250 ebeam2=250"),
        ("u u~ > g g g", "lpp2=-1 ebeam1=980 ebeam2=980"),
        ("g g > g g g", ""),
        ("u u > u u g", ""),
    ],
)
def test_pythia_showers_every_event(generate, process, settings):
    # More events than one gzip member holds.
    assert shower_faults(generate(process, settings=settings, events=300).path, 300) == []


def test_pythia_would_notice_a_broken_colour_line(generate):
    path = generate("p p > t t~", events=10, output="events.lhe").path
    path.write_text(re.sub(r"(?m)^(6 1 1 2) \d+", r"\1 599", path.read_text(), count=1))
    assert any("colour" in fault for fault in shower_faults(path, 10))
