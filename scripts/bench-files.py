#!/usr/bin/env python3
"""Times whole commands that read and write each format, beside the fastest peers in Python.

A command starts, reads its input, meshes it and writes; its peak memory comes from GNU time. A peer
does less: it runs in this process, with its table or document ready, and only parses or prints.
"Disk" is read() of the same file, or write() and fsync() of the same bytes. All take turns, and
each figure is a median.

The peers need NumPy, polars and orjson. Those of --points also need the trackmesh module.
"""

import argparse
import importlib.util
import os
import statistics
import subprocess
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import xor
from pathlib import Path
from xml.parsers import expat

import numpy as np
import orjson
import polars as pl
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Work = Callable[[], object]

METRES_PER_DEGREE = 111195
SMALL_ROWS = 1400
SAME_CURVE = ["--curve", "spline"]  # which every release has, so that two builds do the same work


class Inputs:
    """A winding loop with a point about every 5 m. Each file is written when first asked for."""

    def __init__(self, folder: Path, rows: int, program: Path) -> None:
        self.folder, self.rows, self.program = folder, rows, program
        turn = np.linspace(0, 2 * np.pi, rows, endpoint=False)
        petals = max(round(np.sqrt(rows) / 12), 2)
        radius = 1 + 0.5 * np.sin(petals * turn)
        xy = np.column_stack([radius * np.cos(turn), radius * np.sin(turn)])
        self.xy: Floats = xy * 5 * rows / np.hypot(*np.diff(xy, axis=0).T).sum()
        self.z: Floats = 100 + 10 * np.sin(turn * (rows // 200 + 1))

    def __getitem__(self, name: str) -> Path:
        file = self.folder / name
        if file.exists():
            return file
        if name == "in.track.json":
            export = ["export", str(self["in.csv"]), *SAME_CURVE, "-o", str(file)]
            subprocess.run([self.program, *export], check=True, capture_output=True)
        elif name == "in.kmz":
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                archive.write(self["in.kml"], "doc.kml")
        else:
            file.write_text("".join(getattr(self, name.replace(".", "_"))()))
        return file

    @cached_property
    def fixes(self) -> list[tuple[str, float, float, float]]:
        """The time of day at 25 Hz, latitude, longitude and height."""
        lon, lat = (self.xy / METRES_PER_DEGREE + [11, 5]).T.tolist()
        ticks = range(self.rows)
        times = [f"{t // 90000 % 24:02}{t // 1500 % 60:02}{t % 1500 / 25:05.2f}" for t in ticks]
        return list(zip(times, lat, lon, self.z.tolist(), strict=True))

    def in_csv(self) -> Iterator[str]:
        yield "x,y,z,width_left,width_right\n"
        for (x, y), z in zip(self.xy.tolist(), self.z.tolist(), strict=True):
            yield f"{x:.6f},{y:.6f},{z:.3f},{z / 20:.3f},{11 - z / 20:.3f}\n"

    def in_geojson(self) -> Iterator[str]:
        yield '{"type":"LineString","coordinates":['
        yield ",".join(f"[{lon:.8f},{lat:.8f},{z:.2f}]" for _, lat, lon, z in self.fixes)
        yield "]}\n"

    def in_gpx(self) -> Iterator[str]:
        yield '<gpx version="1.1"><trk><trkseg>\n'
        for _, lat, lon, z in self.fixes:
            yield f'<trkpt lat="{lat:.8f}" lon="{lon:.8f}"><ele>{z:.2f}</ele></trkpt>\n'
        yield "</trkseg></trk></gpx>\n"

    def in_kml(self) -> Iterator[str]:
        yield "<kml><LineString><altitudeMode>absolute</altitudeMode><coordinates>\n"
        yield from (f"{lon:.8f},{lat:.8f},{z:.2f}\n" for _, lat, lon, z in self.fixes)
        yield "</coordinates></LineString></kml>\n"

    def in_vbo(self) -> Iterator[str]:
        yield "[column names]\ntime lat long height\n[data]\n"
        for clock, lat, lon, z in self.fixes:
            yield f"{clock} {60 * lat:+012.6f} {-60 * lon:+012.6f} {z:+09.2f}\n"

    def in_nmea(self) -> Iterator[str]:
        for clock, lat, lon, z in self.fixes:
            north, east = (100 * int(angle) + angle % 1 * 60 for angle in (lat, lon))
            body = f"GPGGA,{clock},{north:011.6f},N,{east:012.6f},E,1,09,0.9,{z:.1f},M,47.0,M,,"
            yield f"${body}*{reduce(xor, body.encode()):02X}\n"

    def in_svg(self) -> Iterator[str]:
        """A tag has a greatest length, so the line is cut into many."""
        yield '<svg xmlns="http://www.w3.org/2000/svg">\n'
        for part in np.array_split(self.xy, self.rows // 20000 + 1):
            yield '<path d="M' + " ".join(f"{x:.3f},{y:.3f}" for x, y in part.tolist()) + '"/>\n'
        yield "</svg>\n"

    def points_csv(self) -> Iterator[str]:
        random = np.random.default_rng(1)
        xy = random.choice(self.circuit.xy, self.rows) + random.uniform(-6, 6, (self.rows, 2))
        yield pl.DataFrame(xy, schema=["x", "y"]).write_csv(float_precision=4)

    def places_csv(self) -> Iterator[str]:
        sd = np.random.default_rng(1).uniform([0, -5], [5 * SMALL_ROWS, 5], (self.rows, 2))
        yield pl.DataFrame(sd, schema=["s", "d"]).write_csv(float_precision=4)

    @cached_property
    def circuit(self) -> "Inputs":
        """The track that points are asked about."""
        (self.folder / "circuit").mkdir()
        return Inputs(self.folder / "circuit", SMALL_ROWS, self.program)


def save(file: Path, data: bytes) -> None:
    with file.open("wb") as stream:
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def save_tables(file: Path, tables: list[pl.DataFrame], separator: str, digits: int) -> None:
    with file.open("wb") as stream:
        for table in tables:
            table.write_csv(stream, separator=separator, float_precision=digits)
        os.fsync(stream.fileno())


def reading_peer(file: Path) -> tuple[str, Work]:
    match file.suffix:
        case ".csv":
            return "polars", lambda: pl.read_csv(file)
        case ".nmea":
            return "polars", lambda: pl.read_csv(file, has_header=False)
        case ".vbo":
            return "polars", lambda: pl.read_csv(file, has_header=False, separator=" ", skip_rows=3)
        case ".json" | ".geojson":
            return "orjson", lambda: orjson.loads(file.read_bytes())
        case ".kmz":
            packed = zipfile.Path(file, "doc.kml")
            return "expat", lambda: expat.ParserCreate().Parse(packed.read_bytes(), True)
    return "expat", lambda: expat.ParserCreate().Parse(file.read_bytes(), True)


def obj_tables(file: Path) -> list[pl.DataFrame]:
    """A table for each kind of line. The slashes of a face become separators."""
    lines = pl.read_csv(file, has_header=False, separator="\a", quote_char=None).to_series()
    kinds = (lines.filter(lines.str.starts_with(f"{kind} ")) for kind in ("v", "vt", "vn", "f"))
    texts = (kind.str.replace_all("/", " ").str.join("\n").item() for kind in kinds if len(kind))
    return [
        pl.read_csv(text.encode(), has_header=False, separator=" ", infer_schema_length=10000)
        for text in texts
    ]


def writing_peer(file: Path) -> tuple[str, Work] | None:
    """Writes what the command has written to `file`."""
    copy = file.with_name("peer")
    match file.suffix:
        case ".csv" | ".tum":
            table = pl.read_csv(file, infer_schema_length=10000).cast(pl.Float64)
            return "polars", lambda: save_tables(copy, [table], ",", 6)
        case ".obj":
            tables = obj_tables(file)
            return "polars", lambda: save_tables(copy, tables, " ", 4)
        case ".json" | ".geojson":
            document = orjson.loads(file.read_bytes())
            return "orjson", lambda: save(copy, orjson.dumps(document))
    return None


def points_peer(command: str, track_file: Path, points: Path) -> tuple[str, Work] | None:
    if not importlib.util.find_spec("trackmesh"):
        return None
    import trackmesh

    def work() -> None:
        track = trackmesh.read(track_file, curve="spline", closed=True)
        table = pl.read_csv(points)
        if command == "pick":
            found = track.locate(table.to_numpy())
            answers = {name: found[name].copy() for name in ("hit", "s", "d", "z", "margin")}
        else:
            places = track.place(table["s"].to_numpy(), table["d"].to_numpy())
            answers = dict(zip("xyz", places.T.copy(), strict=True))
        table.hstack(pl.DataFrame(answers)).write_csv(points.with_name("peer"), float_precision=6)

    return "polars", work


@dataclass
class Job:
    arguments: list[str | Path]
    file: Path  # that is read or written
    writes: bool
    make_peer: Callable[[], tuple[str, Work] | None]


def make_job(name: str, inputs: Inputs) -> Job:
    verb, what = name.split("-", 1)
    printed = inputs.folder / "printed"
    if verb == "read":
        file = inputs[f"in.{what}"]
        least = ["pick", str(file), "--at", "0,0", "--subdivisions", "1"]
        return Job([*least], file, False, lambda: reading_peer(file))
    if verb == "write":
        file = inputs.folder / f"out.{what}"
        source = inputs["in.geojson" if what == "geojson" else "in.csv"]
        steps = ["--step", "2.5"] if what in ("csv", "tum", "geojson") else []
        return Job(["export", source, "-o", file, *steps], file, True, lambda: writing_peer(file))
    track, points = (
        inputs.circuit["in.csv"],
        inputs["points.csv" if verb == "pick" else "places.csv"],
    )
    return Job(
        [verb, track, "--points", points], printed, True, lambda: points_peer(verb, track, points)
    )


JOBS = [
    *(f"write-{name}" for name in ("obj", "glb", "csv", "tum", "geojson", "track.json")),
    "pick-points",
    "place-points",
    *(f"read-{name}" for name in ("csv", "track.json", "geojson", "gpx", "kml", "kmz")),
    *(f"read-{name}" for name in ("svg", "vbo", "nmea")),
]


class Command:
    def __init__(self, program: Path, job: Job, folder: Path) -> None:
        self.folder, self.peak_mb = folder, 0.0
        timed = ["/usr/bin/time", "-f", "%M", "-o", str(folder / "peak"), str(program)]
        self.line = [*timed, *map(str, job.arguments), *SAME_CURVE]

    def __call__(self) -> None:
        with (self.folder / "printed").open("wb") as out:
            done = subprocess.run(self.line, stdout=out, stderr=subprocess.PIPE, check=False)
        if done.returncode > 1:  # with 1, a point was off the track
            raise SystemExit(f"{' '.join(self.line)}\n{done.stderr.decode()}")
        self.peak_mb = int((self.folder / "peak").read_text().split()[-1]) * 1024 / 1e6


def median_ms(works: dict[str, Work], runs: int, output: Path | None) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(runs):
        for name, work in works.items():
            if output:  # or the next to write would pay for freeing the last one's pages
                output.unlink(missing_ok=True)
                output.with_name("peer").unlink(missing_ok=True)
            start = time.perf_counter()
            work()
            times[name].append(1e3 * (time.perf_counter() - start))
    return {name: statistics.median(taken) for name, taken in times.items()}


def measure(name: str, inputs: Inputs, options: argparse.Namespace) -> str:
    job = make_job(name, inputs)
    ours = Command(options.program, job, inputs.folder)
    ours()
    data = job.file.read_bytes()
    disk = (lambda: save(job.file, data)) if job.writes else job.file.read_bytes
    works: dict[str, Work] = {"ours": ours, "disk": disk}
    peer = None if options.no_peers else job.make_peer()
    if peer:
        works["peer"] = peer[1]
    other = Command(options.against, job, inputs.folder) if options.against else None
    if other:
        works["other"] = other
    ms = median_ms(works, options.runs, job.file if job.writes else None)
    row = (
        f"{name:<17}{len(data) / 1e6:>7.1f}{ms['ours']:>8.1f}{ours.peak_mb:>8.0f}{ms['disk']:>8.1f}"
    )
    row += f"{peer[0]:>8}{ms['peer']:>8.1f}{ms['peer'] / ms['ours']:>7.2f}" if peer else " " * 23
    if other:
        row += f"{ms['other']:>9.1f}{other.peak_mb:>8.0f}{ms['other'] / ms['ours']:>7.2f}"
    return row.rstrip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="trackmesh, from a release build")
    parser.add_argument("--against", type=Path, help="another build, to time in the same run")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, metavar="write-obj")
    parser.add_argument("--rows", type=int, nargs="+", default=[SMALL_ROWS, 500000])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--no-peers", action="store_true")
    options = parser.parse_args()
    heading = (
        f"{'':<17}{'MB':>7}{'ms':>8}{'peak MB':>8}{'disk ms':>8}{'peer':>8}{'ms':>8}{'/ ours':>7}"
    )
    if options.against:
        heading += f"{'other ms':>9}{'peak MB':>8}{'/ ours':>7}"
    for rows in options.rows:
        print(f"\n{rows} rows, with polars {pl.__version__} and orjson {orjson.__version__}")
        print(heading)
        with tempfile.TemporaryDirectory() as folder:
            inputs = Inputs(Path(folder), rows, options.against or options.program)
            for name in options.only:
                print(measure(name, inputs, options), flush=True)


if __name__ == "__main__":
    main()
