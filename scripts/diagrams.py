#!/usr/bin/env python3
"""scripts/diagrams.py [LIBTRACKMESH.so]: draws the diagrams of geometry.md and architecture.md.

Every triangle and curve in them is the library's own output, which is read through ctypes. So the
pictures follow the code. It needs nothing but Python.
"""

import ctypes
import math
import sys
from collections.abc import Iterable, Sequence
from ctypes import POINTER, Structure, byref, c_bool, c_double, c_int, c_size_t, c_uint32, c_void_p
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INK, EDGE, ROAD, BLUE, RED, AMBER = "#334", "#889", "#e3e5ec", "#26c", "#d33", "#f3c877"
SPLINE, POLYLINE, SMOOTH = range(3)
VERTEX_FLOATS = 8
MOST_CHUNK_VERTICES = 2 * 257

Point = Sequence[float]
Section = tuple[Point, Point]  # left, right

# The structs of <trackmesh/trackmesh.h>, as far as they are used here. `rest` has room for more.
Vector = c_double * 3
REST = ("rest", ctypes.c_uint64 * 32)


class Knot(Structure):
    _fields_ = (
        ("position", Vector),
        ("handles_and_up", Vector * 3),
        ("widths", c_double * 2),
        ("bank", c_double),
        ("flags_and_parts", c_uint32 * 2),
    )


class PathDesc(Structure):
    _fields_ = (
        ("knots", POINTER(Knot)),
        ("knot_count", c_size_t),
        ("closed", c_bool),
        ("curve", c_int),
        ("frame", c_int),
        ("host", ctypes.c_uint64),
        ("heights", c_int),
        REST,
    )


class MeshDesc(Structure):
    _fields_ = (("subdivisions", c_uint32), ("max_error", c_double), REST)


class Chunk(Structure):
    _fields_ = (
        ("revision", ctypes.c_uint64),
        ("next", c_uint32),
        ("counts_and_caps", c_uint32 * 5),
        ("origin", Vector),
        REST,
    )


class Sample(Structure):
    _fields_ = (
        ("s", c_double),
        ("span", c_size_t),
        ("t", c_double),
        *((name, Vector) for name in ("position", "tangent", "side", "normal")),
        REST,
    )


class Mesh:
    """A ribbon through some points. It lives until the script ends."""

    def __init__(
        self,
        library: ctypes.CDLL,
        points: Sequence[Point],
        width: float,
        *,
        steps: int = 0,
        closed: bool = False,
        curve: int = SPLINE,
        monotone: bool = False,
    ) -> None:
        self.library, self.knots, self.width, self.steps = library, points, width, steps
        self.span_count = len(points) - (not closed)
        knots = (Knot * len(points))(
            *(Knot(Vector(*point), widths=(width / 2, width / 2)) for point in points)
        )
        desc = PathDesc(knots, len(points), closed, curve, heights=monotone)
        library.trk_path_create.restype = library.trk_mesh_create.restype = c_void_p
        library.trk_mesh_chunk.restype = c_bool
        library.trk_mesh_sample_span.restype = Sample
        path = library.trk_path_create(byref(desc), None)
        mesh = path and library.trk_mesh_create(c_void_p(path), byref(MeshDesc(steps)), None)
        if not mesh:
            sys.exit("diagrams.py: the library refused a path")
        self.handle = c_void_p(mesh)

    def chunks(self) -> list[list[Section]]:
        """A mesh that was never edited numbers its chunks from 0, along the path."""
        chunks: list[list[Section]] = []
        number, chunk = 0, Chunk()
        floats = (ctypes.c_float * (VERTEX_FLOATS * MOST_CHUNK_VERTICES))()
        while self.library.trk_mesh_chunk(self.handle, c_uint32(number), byref(chunk)):
            count = self.library.trk_mesh_emit_chunk(self.handle, number, 0, floats)
            points = [
                [chunk.origin[axis] + floats[VERTEX_FLOATS * i + axis] for axis in range(3)]
                for i in range(count)
            ]
            chunks.append(list(zip(points[::2], points[1::2], strict=True)))
            number = chunk.next
        return chunks

    def sections(self) -> list[Section]:
        chunks = self.chunks()
        return chunks[0][:1] + [section for chunk in chunks for section in chunk[1:]]

    def place(self, along: float, d: float = 0) -> Point:
        """`along` is a span's number, plus its parameter."""
        span = min(int(along), self.span_count - 1)
        at = self.library.trk_mesh_sample_span(self.handle, c_size_t(span), c_double(along - span))
        return [at.position[axis] + d * at.side[axis] for axis in range(3)]

    def curvature(self, along: float) -> float:
        """Of the circle through three close points, positive to the left."""
        a, b, c = (self.place(along + step) for step in (-0.02, 0, 0.02))
        cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
        return 2 * cross / (math.dist(a, b) * math.dist(b, c) * math.dist(a, c))

    def curve(self, start: float, end: float, d: float = 0) -> list[Point]:
        count = math.ceil(16 * (end - start))
        return [self.place(start + (end - start) * i / count, d) for i in range(count + 1)]

    def swept_sections(self) -> list[Section]:
        """The sections of a smooth path with fixed steps, as they are before any repair."""
        places = (i / self.steps for i in range(self.span_count * self.steps + 1))
        return [(self.place(at, self.width / 2), self.place(at, -self.width / 2)) for at in places]


@dataclass
class View:
    """Where a drawing's x = y = 0 lies in the picture, and its pixels to a metre."""

    x: float
    y: float
    scale: float

    def __call__(self, point: Point) -> Point:
        return self.x + self.scale * point[0], self.y - self.scale * point[1]


class Picture:
    """An SVG file. Its methods take pixels, but for those that take a view."""

    def __init__(self, title: str, width: int, height: int) -> None:
        self.lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" '
            f'width="{width}" height="{height}" font-family="sans-serif" font-size="13" '
            'text-anchor="middle" stroke-linejoin="round">',
            "<!-- Made by scripts/diagrams.py. -->",
            f"<title>{title}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
        ]

    def line(self, points: Iterable[Point], colour: str = INK, width: float = 1.5) -> None:
        self.lines.append(
            f'<path d="{path_data(points)}" fill="none" stroke="{colour}" stroke-width="{width}"/>'
        )

    def shapes(self, outlines: Iterable[Iterable[Point]], fill: str, stroke: str = "none") -> None:
        if data := "".join(path_data(outline) + "Z" for outline in outlines):
            self.lines.append(
                f'<path d="{data}" fill="{fill}" stroke="{stroke}" stroke-width=".6"/>'
            )

    def dot(self, at: Point, colour: str = BLUE) -> None:
        self.lines.append(f'<circle cx="{at[0]:.1f}" cy="{at[1]:.1f}" r="4" fill="{colour}"/>')

    def text(self, at: Point, text: str, colour: str = INK) -> None:
        self.lines.append(f'<text x="{at[0]:.0f}" y="{at[1]:.0f}" fill="{colour}">{text}</text>')

    def label(self, at: Point, dx: float, dy: float, text: str, colour: str = INK) -> None:
        """Text at an offset from a point, with a thin line to it."""
        self.line([at, (at[0] + dx, at[1] + dy)], colour, 0.7)
        self.text((at[0] + dx, at[1] + dy + (14 if dy > 0 else -5)), text, colour)

    def arrow(self, points: Sequence[Point], colour: str = INK, width: float = 1.5) -> None:
        (x0, y0), (x, y) = points[-2:]
        angle = math.atan2(y - y0, x - x0)
        head = [(x - 9 * math.cos(angle + a), y - 9 * math.sin(angle + a)) for a in (-0.45, 0.45)]
        self.line([*points[:-1], (x - 6 * math.cos(angle), y - 6 * math.sin(angle))], colour, width)
        self.shapes([[(x, y), *head]], colour)

    def triangles(self, view: View, sections: Sequence[Section]) -> None:
        """Those that are turned over are red."""
        up: list[Iterable[Point]] = []
        over: list[Iterable[Point]] = []
        for (left, right), (next_left, next_right) in pairwise(sections):
            for a, b, c in (left, right, next_left), (right, next_right, next_left):
                area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
                (over if area < -0.01 else up).append([view(a), view(b), view(c)])
        self.shapes(up, ROAD, EDGE)
        self.shapes(over, "#f3b0b0", RED)

    def save(self, name: str) -> None:
        file = Path("docs/images", f"{name}.svg")
        (ROOT / file).write_text("\n".join([*self.lines, "</svg>\n"]), encoding="utf-8")
        print(file)


def path_data(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{point[0]:.1f} {point[1]:.1f}" for point in points)


def draw_words(library: ctypes.CDLL) -> None:
    picture = Picture("Knots, spans, sections and chunks", 760, 230)
    mesh, view = Mesh(library, [(0, 0), (13, 6), (27, 1), (40, 5)], 6, steps=5), View(30, 145, 9.5)
    sections = mesh.sections()
    picture.triangles(view, sections)
    picture.line(map(view, mesh.curve(0, 3)))
    picture.line(map(view, mesh.curve(1, 2)), BLUE, 3.5)
    picture.line(map(view, sections[13]), RED, 3)
    for knot in mesh.knots:
        picture.dot(view(knot), INK)
    picture.label(view(mesh.knots[1]), -20, -52, "knot")
    picture.label(view(mesh.place(1.5)), -25, 65, "span", BLUE)
    picture.label(view(sections[13][0]), -10, -35, "section", RED)

    lap = [(0, 0), (110, 0), (200, 10), (230, 70), (170, 95), (150, 150), (70, 165), (0, 130)]
    lap += [(30, 80), (-15, 40)]
    mesh, view = Mesh(library, lap, 14, steps=100, closed=True), View(500, 205, 1)
    for number, chunk in enumerate(mesh.chunks()):
        lefts, rights = ([view(section[side]) for section in chunk[::5]] for side in (0, 1))
        picture.shapes([lefts + rights[::-1]], (ROAD, AMBER, "#bcd4f2")[number % 3], INK)
    for knot in mesh.knots:
        picture.dot(view(knot), INK)
    picture.label(view(mesh.place(2.5, 4)), -62, -4, "chunk")
    picture.save("words")


def draw_coordinates(library: ctypes.CDLL) -> None:
    picture = Picture("s runs along the centre line, and d to its left", 560, 220)
    mesh, view = Mesh(library, [(0, 0), (17, 1), (34, 8), (50, 7)], 10), View(30, 155, 10)
    picture.shapes([map(view, mesh.curve(0, 3, 5) + mesh.curve(0, 3, -5)[::-1])], ROAD, EDGE)
    picture.line(map(view, mesh.curve(0, 3)), EDGE, 1)
    along, d = 1.6, 2.8
    picture.arrow([view(point) for point in mesh.curve(0, along)], BLUE, 2.5)
    picture.arrow([view(mesh.place(along)), view(mesh.place(along, d - 0.4))], RED, 2.5)
    picture.line([view(mesh.place(along, d)), view(mesh.place(along, 5))], "#282", 2.5)
    picture.dot(view(mesh.place(along, d)), INK)
    picture.dot(view(mesh.knots[0]))
    picture.text(view(mesh.place(0.8, -1.7)), "s", BLUE)
    picture.text(view(mesh.place(along + 0.07, 0.8)), "d", RED)
    picture.label(view(mesh.place(along, 4.2)), -50, -16, "margin", "#282")
    picture.text(view(mesh.place(0.23, 0.6)), "first knot", BLUE)
    picture.text(view(mesh.place(2.6, 3)), "left: d &gt; 0")
    picture.text(view(mesh.place(2.6, -3.5)), "right: d &lt; 0")
    picture.save("coordinates")


def draw_curves(library: ctypes.CDLL) -> None:
    picture = Picture("The curvature of a spline and of a smooth curve", 720, 250)
    knots = [(0, 0), (11, -1), (22, 3), (26, 11), (20, 17), (12, 14), (5, 17)]
    for name, curve, left in ("spline", SPLINE, 25), ("smooth", SMOOTH, 385):
        mesh, view = Mesh(library, knots, 2, curve=curve), View(left, 205, 8.5)
        places = [(i + 0.5) / 16 for i in range(16 * mesh.span_count)]
        for at in places:
            picture.line(
                [view(mesh.place(at)), view(mesh.place(at, -14 * mesh.curvature(at)))], RED, 0.8
            )
        picture.line(map(view, mesh.curve(0, mesh.span_count)), BLUE, 2)
        for knot in knots:
            picture.dot(view(knot), INK)
        picture.text((left + 60, 20), name)
    picture.save("curves")


def draw_heights(library: ctypes.CDLL) -> None:
    picture = Picture("A spline's height overshoots, and a monotone one does not", 700, 140)
    knots = [(0, 0, 0), (9, 0, 0), (14, 0, 7), (26, 0, 7), (32, 0, 3)]
    for monotone, view in (False, View(20, 115, 9.5)), (True, View(375, 115, 9.5)):
        mesh = Mesh(library, knots, 2, monotone=monotone)
        for height in 0, 7:
            picture.line([view((0, height)), view((32, height))], EDGE, 0.5)
        picture.line((view(point[::2]) for point in mesh.curve(0, 4)), BLUE, 2)
        for knot in knots:
            picture.dot(view(knot[::2]), INK)
        picture.text((view.x + 150, 20), "monotone" if monotone else "spline")
    picture.save("heights")


def draw_corners(library: ctypes.CDLL) -> None:
    picture = Picture("A mitre and a bevel", 640, 220)
    corners = (
        ("mitre", [(0, 0), (22, 0), (22, 15)], View(30, 175, 9)),
        ("bevel", [(0, 0), (28, 0), (0, 12)], View(340, 175, 9)),
    )
    for name, knots, view in corners:
        sections = Mesh(library, knots, 5, curve=POLYLINE).sections()
        picture.triangles(view, sections)
        if name == "mitre":
            picture.line(map(view, sections[1]), RED, 3)
        else:
            picture.line((view(section[1]) for section in sections[1:-1]), RED, 3)
        picture.line(map(view, knots))
        for knot in knots:
            picture.dot(view(knot), INK)
        picture.text((view.x + 125, 20), name)
    picture.save("corners")


def draw_repair(name: str, title: str, mesh: Mesh, view: View, height: int) -> None:
    picture = Picture(title, 720, height)
    for caption, sections in ("as swept", mesh.swept_sections()), ("repaired", mesh.sections()):
        picture.triangles(view, sections)
        picture.line(map(view, mesh.curve(0, mesh.span_count)))
        picture.line((view(section[0]) for section in sections), BLUE, 2)
        picture.text((180 if caption == "as swept" else 540, 20), caption)
        view = View(view.x + 360, view.y, view.scale)
    picture.save(name)


def draw_folds(library: ctypes.CDLL) -> None:
    bend = Mesh(library, [(-9, 10), (-2, 1.6), (0, 0.4), (2, 1.6), (9, 10)], 11, steps=7)
    draw_repair("trim", "A trim moves a loop to its crossing", bend, View(180, 190, 11), 265)
    wiggle = Mesh(library, [(-9, 0), (-2.5, 0), (0, 1.5), (2.5, 0), (9, 0)], 12, steps=6)
    draw_repair("cut", "Cuts shorten the folded sections", wiggle, View(180, 150, 15), 255)


def draw_pipeline() -> None:
    picture = Picture("The way from a file to a pixel", 780, 200)
    things = ("file", "knots", "spans", "chunks", "vertices", "buffer", "pixels")
    steps = ("read", "plan", "sweep", "emit", "upload", "draw")
    folders = ("io/", "core/", "core/", "core/", "gpu/", "render/")

    def box(x: float, y: float, half: float, text: str, fill: str) -> None:
        corners = (-half, -15), (half, -15), (half, 15), (-half, 15)
        picture.shapes([[(x + dx, y + dy) for dx, dy in corners]], fill, INK)
        picture.text((x, y + 4), text)

    xs = [42 + 116 * i for i in range(len(things))]
    for x, thing in zip(xs, things, strict=True):
        box(x, 100, 32, thing, AMBER if thing in ("spans", "chunks") else ROAD)
    for x, step, folder in zip(xs, steps, folders, strict=False):
        picture.arrow([(x + 34, 100), (x + 82, 100)])
        picture.text((x + 58, 91), step)
        picture.text((x + 58, 119), folder, BLUE)
    picture.line([(xs[2] - 32, 78), (xs[2] - 32, 70), (xs[3] + 32, 70), (xs[3] + 32, 78)], EDGE)
    picture.text((xs[2] + 58, 62), "a mesh")
    for x, y, text, ends in (
        (xs[1], 26, "an edit", (43, 83)),
        (xs[3], 174, "pick, locate", (117, 157)),
        (xs[4], 174, "weld, export", (117, 157)),
    ):
        box(x, y, 50, text, "#fff")
        picture.arrow([(x, end) for end in ends])
    picture.save("pipeline")


def main() -> None:
    file = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/src/core/libtrackmesh.so")
    library = ctypes.CDLL(str(file.resolve()))
    for draw in draw_words, draw_coordinates, draw_curves, draw_heights, draw_corners, draw_folds:
        draw(library)
    draw_pipeline()


if __name__ == "__main__":
    main()
