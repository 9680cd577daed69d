"""Random process strings that use the whole process language. Most have diagrams: each grows from one."""

import random
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Particle:
    name: str
    pdg: int
    anti: int
    spin: int  # 2s + 1
    colour: int
    mass: float


@dataclass(frozen=True)
class Vertex:
    particles: tuple[int, ...]  # All outgoing.
    orders: dict[str, int]


@dataclass
class Tree:
    legs: list[int]  # All outgoing.
    orders: dict[str, int]
    lines: list[int] = field(default_factory=list)


DEFAULT_LABELS = {"p": {21, 1, 2, 3, 4, -1, -2, -3, -4}, "l+": {-11, -13}, "l-": {11, 13}}
DEFAULT_LABELS |= {"vl": {12, 14, 16}, "vl~": {-12, -14, -16}}


class Drawer:
    def __init__(
        self, particles: list[Particle], vertices: list[Vertex], seed: str, focus: list[int]
    ) -> None:
        """Each process starts from a vertex with a particle of `focus`, if that has any."""
        self.particles = {particle.pdg: particle for particle in particles}
        self.random = random.Random(seed)
        self.at: dict[int, list[Vertex]] = {}
        for vertex in vertices:
            for pdg in set(vertex.particles):
                self.at.setdefault(pdg, []).append(vertex)
        self.starts = [pdg for pdg in sorted(self.at) if not focus or abs(pdg) in focus]
        self.defines: list[str] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def grow(self, first: int, size: int) -> Tree:
        """A diagram with `size` legs, the first of them `first`."""
        for _ in range(1000):
            tree = Tree([first, self.particles[first].anti], {})
            while len(tree.legs) < size:
                line = tree.legs.pop(self.random.randrange(1, len(tree.legs)))
                vertex = self.random.choice(self.at[self.particles[line].anti])
                rest = list(vertex.particles)
                rest.remove(self.particles[line].anti)
                tree.lines += [line] * (len(tree.legs) > 1)
                tree.legs += rest
                for order, power in vertex.orders.items():
                    tree.orders[order] = tree.orders.get(order, 0) + power
            if len(tree.legs) == size:
                break
        return tree

    def name(self, pdg: int, labels: float = 0) -> str:
        particle = self.particles[pdg]
        if self.chance(labels):
            known = [label for label, members in DEFAULT_LABELS.items() if pdg in members]
            if known:
                return known[0]
            alike = [other.name for other in self.particles.values() if other.spin == particle.spin]
            label = f"label{len(self.defines)}"
            self.defines.append(f"define {label} = {particle.name} {self.random.choice(alike)}")
            return label
        return (
            str(pdg) if self.chance(0.05) else particle.name.upper() if self.chance(0.05) else particle.name
        )

    def polarised(self, pdg: int, decays: bool) -> str:
        particle = self.particles[pdg]
        choices = {2: ["L", "R", "+", "-"], 3: ["T", "0"] if particle.mass else ["T"], 5: ["+2", "-2", "0"]}
        if not decays:
            choices[3] += ["L", "R"]
        if particle.spin not in choices or (decays and particle.spin == 5):
            return particle.name
        return f"{particle.name}{{{self.random.choice(choices[particle.spin])}}}"

    def orders(self, tree: Tree, in_chain: bool) -> list[str]:
        names = sorted(
            {"QED", "QCD", *tree.orders} & {name for at in self.at.values() for name in at[0].orders}
        )
        names = sorted({*names, *tree.orders})
        words = []
        for name in self.random.sample(names, min(len(names), self.random.choice([0, 1, 1, 2]))):
            power = max(tree.orders.get(name, 0), 0)
            forms = [f"={power}", f"<={power}", f"<={power + 2}", "=99"]
            if not in_chain:
                forms += [f"=={power}", f">{max(power - 1, 0)}", f"^2=={2 * power}", f"^2<={2 * power}"]
                forms += [f"^2=={max(2 * power - 2, 0)}", f"^2=={max(2 * power - 1, 0)}", f"^2>{power}"]
                forms += ["^2==-1", "^2==-2", "^2<=-2", "=-1"]
            words.append(name + self.random.choice(forms))
        if self.chance(0.05):
            words.append(f"WEIGHTED<={self.random.randint(3, 8)}")
        if self.chance(0.05) and not in_chain:
            words.append(f"{self.random.choice(['aS', 'aEW'])}={self.random.randint(1, 3)}")
        return words

    def stage(self, tree: Tree, incoming: int, decaying: set[int], in_chain: bool) -> str:
        def line() -> str:
            pdg = self.random.choice([*tree.lines, *tree.lines, *tree.legs, *({21, 22, 23} & set(self.at))])
            return self.name(self.random.choice([pdg, self.particles[pdg].anti]))

        labels = self.random.choice([0, 0, 0.5])
        legs = [self.particles[pdg].anti for pdg in tree.legs[:incoming]] + tree.legs[incoming:]
        words = [self.name(pdg, 0 if pdg in decaying else labels) for pdg in legs]
        for i, pdg in enumerate(legs):
            is_parent = in_chain and i < incoming == 1
            if not labels and not is_parent and legs[incoming:].count(pdg) <= 1 and self.chance(0.1):
                words[i] = self.polarised(pdg, pdg in decaying and i >= incoming)
        words.insert(incoming, ">")
        if tree.lines and self.chance(0.25):
            words.insert(incoming, f"> {line()}" + self.random.choice(["", "", f" | {line()}", f" {line()}"]))
        for mark in ("/", "$", "$$"):
            if tree.lines and self.chance(0.15):
                words += [mark, line()]
        return " ".join(words + self.orders(tree, in_chain))

    def chain(self, tree: Tree, incoming: int, depth: int) -> str:
        """With decays of some massive final particles, down to `depth` levels."""
        massive = [pdg for pdg in tree.legs[incoming:] if self.particles[pdg].mass > 10]
        parents = [pdg for pdg in massive if depth > 0 and self.chance(0.7)][:depth]
        text = self.stage(tree, incoming, set(parents), True)
        for parent in parents:
            decay = self.grow(self.particles[parent].anti, self.random.choice([3, 3, 3, 4]))
            own = self.chain(decay, 1, depth - 1 if len(parents) == 1 else 0)
            text += f", ({own})" if "," in own else f", {own}"
        return text

    def draw(self) -> str:
        """Statements with `;` between them, the process last."""
        self.defines = []
        is_chain = self.chance(0.3)
        size = self.random.choice([4, 4, 4, 5] if is_chain else [3, 4, 4, 4, 5, 5, 5, 6])
        tree = self.grow(self.random.choice(self.starts), size)
        self.random.shuffle(tree.legs)
        incoming = 1 if self.chance(0.15) else 2
        if incoming == 1:
            tree.legs.sort(key=lambda pdg: -self.particles[pdg].mass)
        text = self.chain(tree, incoming, 2) if is_chain else self.stage(tree, incoming, set(), False)
        if "," in text and self.chance(0.15):
            text += f" @1 QED<={self.random.randint(2, 6)}"
        return "; ".join([*self.defines, text])
