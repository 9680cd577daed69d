"""A PDF set of three members that are linear in log x and log Q, so that splines give them exactly."""

import math

FIRST_ID = 990000
FLAVOURS = [-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 21]
X = [10 ** (i / 2 - 9) for i in range(19)]
Q = [10 ** (i / 2 - 1) for i in range(13)]


def xf(member, pdg, x, q):
    size = (6 if pdg == 21 else 1 + pdg / 10) * (1 + member * (pdg % 3) / 4)
    return size * (member / 2 - math.log(x)) * (3 + (1 + member) * math.log(10 * q)) / 100


def alpha_s(member, q):
    return 0.2 + (0.02 if member == 2 else 0) - 0.015 * math.log(q)


def install(folder):
    """Returns the set's own folder."""
    folder = folder / "Synthetic"
    folder.mkdir()
    (folder / "Synthetic.info").write_text(
        f"SetIndex: {FIRST_ID}\nNumMembers: 3\nErrorType: symmhessian\nAlphaS_Type: ipol\nAlphaS_Qs: {Q}\n"
    )
    for member in range(3):
        rows = [X, Q, FLAVOURS, *([xf(member, pdg, x, q) for pdg in FLAVOURS] for x in X for q in Q)]
        grid = "".join(" ".join(map(str, row)) + "\n" for row in rows)
        head = f"AlphaS_Vals: {[alpha_s(member, q) for q in Q]}\n"
        (folder / f"Synthetic_{member:04}.dat").write_text(f"{head}---\n{grid}---\n")
    return folder
