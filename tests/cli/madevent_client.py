"""What the drop-in reads of a MadEvent folder for g g > t t~, and MadEvent's calls of its bridge."""

import ctypes
import itertools

import numpy as np

SUBPROCESS = "SubProcesses/P1_gg_ttx"
HELICITIES = list(itertools.product((-1, 1), (-1, 1), (-1, 1), (1, -1)))
FLOWS = [((501, 502, 501, 0), (502, 503, 0, 503)), ((503, 501, 501, 0), (502, 503, 0, 502))]
# For each channel: what its lines join, their particles in an s- and in a t-channel, and its flows.
CHANNELS = [
    ([((4, 3), 21, 0)], (".TRUE.", ".TRUE.")),
    ([((1, 3), 0, 6), ((-1, 4), 0, 21)], (".TRUE.", ".FALSE.")),
    ([((1, 4), 0, 6), ((-1, 3), 0, 21)], (".FALSE.", ".TRUE.")),
]


def data(name, indices, values):
    return f"DATA ({name}({indices}),I=1,{len(values)})\n     $ /{','.join(map(str, values))}/"


def write_folder(folder, param_card, merging=True, process="g g > t t~ WEIGHTED<=2 @1"):
    configs, diagrams, colours = ["DATA MAPCONFIG(0)/3/"], [], []
    for n, (lines, flows) in enumerate(CHANNELS, 1):
        for i, (branches, s, t) in enumerate(lines, 1):
            configs += [data("IFOREST", f"I,-{i},{n}", branches), data("SPROP", f"I,-{i},{n}", [s])]
            configs += [f"DATA TPRID(-{i},{n})/{t}/"]
        diagrams.append(data("CONFSUB", f"I,{n}", [n]))
        colours.append(data("ICOLAMP", f"I,{n},1", flows))
    tags = [data("ICOLUP", f"{side + 1},I,{n + 1},1", FLOWS[n][side]) for n in (0, 1) for side in (0, 1)]
    helicities = [data("NHEL", f"I,{n}", row) for n, row in enumerate(HELICITIES, 1)]
    fortran = {
        "configs.inc": configs,
        "config_subproc_map.inc": diagrams,
        "coloramps.inc": colours,
        "leshouche.inc": [data("IDUP", "I,1,1", (21, 21, 6, -6)), *tags],
        "auto_dsig1.f": ["PARAMETER (NCOMB=16)", *helicities],
        "maxamps.inc": ["PARAMETER (MAXAMPS=3, MAXSPROC=1)"],
        "nexternal.inc": ["PARAMETER (NEXTERNAL=4, NINCOMING=2)"],
        "fbridge.inc": ["INTEGER*4 IGRAPH(*)"] if merging else [],
    }
    files = {
        f"{SUBPROCESS}/{name}": "".join(f"      {line}\n" for line in lines)
        for name, lines in fortran.items()
    }
    files[f"{SUBPROCESS}/CPPProcess.cc"] = f"// Process: {process}\n"
    files["SubProcesses/subproc.mg"] = "P1_gg_ttx\n"
    files["Cards/proc_card_mg5.dat"] = "import model sm\nset zerowidth_tchannel F\n"
    files["Cards/param_card.dat"] = param_card
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / SUBPROCESS


def top_pairs(count):
    """At 600 GeV, evenly spread in the polar angle."""
    angle = np.linspace(0.2, 2.9, count)
    top = np.sqrt(300**2 - 173**2) * np.array([0.6 * np.sin(angle), 0.8 * np.sin(angle), np.cos(angle)])
    momenta = np.full((count, 4, 4), 300.0)
    momenta[:, 0, 1:], momenta[:, 1, 1:] = (0, 0, 300), (0, 0, -300)
    momenta[:, 2, 1:], momenta[:, 3, 1:] = top.T, -top.T
    return momenta


def call_bridge(path, momenta, diagram, merging=True):
    """Values, helicities and flows for fixed inputs. It must run in a subprocess's folder."""
    library, handle, count = ctypes.CDLL(path), ctypes.c_void_p(), len(momenta)
    library.fbridgecreate_(ctypes.byref(handle), *(ctypes.byref(ctypes.c_int(n)) for n in (count, 4, 4)))
    steps = np.arange(1, count + 1)
    inputs = [
        momenta,
        1.1 + 0.001 * steps,
        steps * 0.618034 % 1,
        steps * 0.414214 % 1,
        np.full(count, diagram, np.int32),
    ]
    inputs += [np.zeros(count, np.int32)] * merging
    outputs = [np.zeros(count), np.zeros(count, np.int32), np.zeros(count, np.int32)]
    for only_looks in (1, 0):
        arrays = [array.ctypes for array in inputs + outputs]
        library.fbridgesequence_(ctypes.byref(handle), *arrays, ctypes.byref(ctypes.c_int(only_looks)))
    library.fbridgedelete_(ctypes.byref(handle))
    return outputs
