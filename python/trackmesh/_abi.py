"""The C structs and functions, as ctypes sees them. A test compares them with the headers.

ctypes releases the GIL for the length of every call.
"""

import ctypes
import importlib.util
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_uint32, c_uint64
from ctypes import c_size_t as size
from ctypes import c_void_p as pointer
from typing import Any

STRUCTS: list[Any] = []


def _struct(name: str, /, **fields: Any) -> Any:
    STRUCTS.append(type(name, (ctypes.Structure,), {"_fields_": list(fields.items())}))
    return STRUCTS[-1]


doubles = POINTER(c_double)
vec3 = c_double * 3

# fmt: off
Failure = _struct("trk_error", status=c_int, message=ctypes.c_char * 512)
Knot = _struct(
    "trk_knot", position=vec3, **{"in": vec3}, out=vec3, up=vec3, width_left=c_double,
    width_right=c_double, bank=c_double, flags=c_uint32, absent_parts=c_uint32)
PathDesc = _struct(
    "trk_path_desc", knots=pointer, knot_count=size, closed=c_bool, curve=c_int, frame=c_int,
    host=pointer, heights=c_int)
Profile = _struct(
    "trk_profile", kind=c_int, outlines=pointer, outline_count=size, materials=pointer,
    material_count=size)
Channel = _struct("trk_channel", name=c_char_p, values=pointer)
Meaning = _struct(
    "trk_channel_meaning", unit=c_char_p, role=c_int, to_si=c_double)
PathDetails = _struct(
    "trk_path_details", name=c_char_p, profile=Profile, channels=POINTER(Channel),
    channel_count=size, meanings=POINTER(Meaning), props=pointer, prop_count=size,
    user_keys=pointer)
TrackInfo = _struct(
    "trk_track_info", path_count=size, origin=doubles, notices=POINTER(c_char_p),
    notice_count=size, guessed_width=c_double, notice_kinds=pointer, host=pointer)

ReadDesc = _struct(
    "trk_read_desc", width=c_double, closure=c_int, up=c_int, curve=POINTER(c_int),
    frame=POINTER(c_int), profile=pointer, columns=c_char_p, origin=doubles, progress=pointer * 2,
    host=pointer, cancelled=pointer, textures_from=c_char_p, is_line=c_bool, rate=c_double)
ShapeDesc = _struct(
    "trk_shape_desc", scale=c_double, lap=size, gate=doubles, flat=c_bool, fit=doubles,
    reverse=c_bool, start=c_double, junctions=c_bool, heights=POINTER(c_int),
    read=POINTER(ReadDesc), junction_radius=doubles, join=c_bool, ground=c_int)
MeshDesc = _struct(
    "trk_mesh_desc", subdivisions=c_uint32, max_error=c_double, typical_width=c_double,
    profile=Profile, threads=c_uint32, isa=c_int, host=pointer)
HeightMap = _struct("trk_height_map", min=vec3, max=vec3, side=size)
WriteDesc = _struct(
    "trk_write_desc", format=c_char_p, mesh=MeshDesc, z_up=c_bool, force=c_bool, step=c_double,
    progress=pointer * 2, cancelled=pointer, tile=c_double, collider=c_bool,
    keep_origin=c_bool, lines=pointer, line_count=size, textures_from=c_char_p,
    keep=POINTER(c_char_p), keep_channels=c_bool, height_map=POINTER(HeightMap))

MeshedDesc = _struct(
    "trk_meshed_desc", mesh=MeshDesc, progress=pointer * 2, cancelled=pointer)
MeshedInfo = _struct(
    "trk_meshed_info", track=pointer, revision=c_uint64, path_count=size, id_count=size,
    length=c_double, section_count=size, vertex_count=size, triangle_count=size, chunk_count=size,
    min=vec3, max=vec3, memory=size, threads=c_uint32)
MeshInfo = _struct(
    "trk_mesh_info", revision=c_uint64, length=c_double, section_count=size,
    vertex_count=size, triangle_count=size, chunk_count=size, slot_count=size,
    first_chunk=c_uint32, column_count=c_uint32, slot_vertices=c_uint32, slot_indices=c_uint32,
    max_error=c_double, typical_width=c_double, lattice_step=c_double, memory=size,
    threads=c_uint32, isa=c_int, min=vec3, max=vec3)
LocateDesc = _struct(
    "trk_locate_desc", tolerance=c_double, follow=c_bool, previous=pointer)
Location = _struct(
    "trk_location", hit=c_bool, triangle=size, x=c_double, y=c_double, s=c_double, d=c_double,
    z=c_double, margin=c_double, path=size)
Cursor = _struct("tm_py_cursor", meshed=pointer, tolerance=c_double, last=Location)
Sample = _struct(
    "trk_sample", s=c_double, span=size, t=c_double, position=vec3, tangent=vec3, side=vec3,
    normal=vec3, width_left=c_double, width_right=c_double, bank=c_double, curvature=c_double,
    plan_curvature=c_double)

CheckDesc = _struct(
    "trk_check_desc", clearance=c_double, max_listed=size, accepts_bridges=c_bool)
Problem = _struct(
    "trk_problem", kind=c_int, path=size, s=c_double, s_end=c_double, amount=c_double,
    position=vec3, first_point=size, last_point=size, message=ctypes.c_char * 160, other_path=size)
Report = _struct(
    "trk_report", problems=POINTER(Problem), problem_count=size, margins=pointer, point_count=size,
    outside_count=size, min_margin=c_double, min_point=size, min_location=Location,
    unlisted_counts=POINTER(size), is_estimate=c_bool, lacks_overlaps=c_bool)

WeldDesc = _struct("trk_weld_desc", origin=vec3, y_up=c_bool)
WeldCounts = _struct(
    "trk_weld_counts", vertex_count=size, triangle_count=size)
Strided = _struct("trk_strided", first=pointer, stride=size)
WeldArrays = _struct(
    "trk_weld_arrays", room=WeldCounts, positions=Strided, normals=Strided, tangents=Strided,
    uvs=Strided, indices=Strided, materials=Strided, paths=Strided)

Gate = _struct(
    "trk_gate", source=c_int, x=c_double, y=c_double, forward_x=c_double, forward_y=c_double,
    reach_left=c_double, reach_right=c_double, clearance=c_double, max_angle=c_double)
LapsDesc = _struct(
    "trk_laps_desc", logs=POINTER(pointer), log_count=size, names=pointer, track=pointer,
    gate=doubles, sector_count=size, splits=pointer, split_count=size, no_align=c_bool,
    gate_point=pointer)
Lap = _struct(
    "trk_lap", log=size, start=c_double, time=c_double, length=c_double, top_speed=c_double,
    sectors=size, driver=size, number=size, reason=size, valid=c_bool, reversed=c_bool)
Driver = _struct(
    "trk_driver", log=size, name=c_char_p, first_lap=size, lap_count=size, valid_count=size,
    best=size, ideal=c_double)
LapsInfo = _struct(
    "trk_laps_info", laps=pointer, lap_count=size, sector_count=size, best=size, ideal=c_double,
    gate=Gate, valid_count=size, drivers=POINTER(Driver), driver_count=size,
    notices=POINTER(c_char_p), notice_count=size, sector_ends=pointer, gate_place=c_double * 2)
Corner = _struct(
    "trk_corner", s=c_double, turn=c_double, entry=c_double, exit=c_double, **{"from": c_double},
    to=c_double, position=vec3)
Pass = _struct(
    "trk_corner_pass", time=c_double, brake_s=c_double, min_speed=c_double, exit_speed=c_double)
Trace = _struct(
    "trk_lap_trace", lap=size, time=pointer, delta=pointer, positions=pointer,
    channels=POINTER(Channel), meanings=pointer, channel_count=size, speed=pointer, passes=pointer,
    start=c_double)
Comparison = _struct(
    "trk_comparison", row_count=size, s=pointer, traces=POINTER(Trace), trace_count=size,
    corners=pointer, corner_count=size)

# The result, and then the arguments. A trk_error is one more pointer.
FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "trk_version": (c_char_p,),
    "trk_profile_read": (pointer, c_char_p, pointer),
    "trk_profile_destroy": (None, pointer),
    "trk_track_read": (pointer, c_char_p, pointer, pointer),
    "trk_track_shape": (c_bool, pointer, pointer, pointer),
    "trk_track_write": (c_bool, pointer, c_char_p, pointer, pointer),
    "trk_track_keeps_user_keys": (c_bool, pointer, pointer),
    "trk_track_may_overwrite": (c_bool, pointer, c_char_p, pointer),
    "trk_track_destroy": (None, pointer),
    "trk_track_describe": (TrackInfo, pointer),
    "trk_track_path": (pointer, pointer, size),
    "trk_track_details": (PathDetails, pointer, size),
    "trk_path_describe": (PathDesc, pointer),
    "trk_mesh_describe": (MeshInfo, pointer),
    "trk_meshed_create": (pointer, pointer, pointer, pointer),
    "trk_meshed_destroy": (None, pointer),
    "trk_meshed_describe": (MeshedInfo, pointer),
    "trk_meshed_mesh": (pointer, pointer, size),
    "trk_meshed_check": (POINTER(Report), pointer, pointer, pointer),
    "trk_report_destroy": (None, pointer),
    "trk_meshed_weld_counts": (c_bool, pointer, pointer, pointer, pointer),
    "trk_meshed_weld": (c_bool, pointer, pointer, pointer, pointer),
    "trk_laps_find": (pointer, pointer, pointer),
    "trk_laps_destroy": (None, pointer),
    "trk_laps_describe": (LapsInfo, pointer),
    "trk_laps_extract": (pointer, pointer, size, pointer),
    "trk_laps_compare": (POINTER(Comparison), pointer, pointer, size, c_double, pointer),
    "trk_comparison_destroy": (None, pointer),
    "trk_laps_write_report": (c_bool, pointer, size, size, pointer, c_char_p, pointer),
    "tm_py_locate": (None, pointer, pointer, size, size, pointer, pointer),
    "tm_py_follow": (Location, pointer, c_double, c_double),
    "tm_py_project": (c_bool, pointer, c_bool, pointer, size, pointer),
    "tm_py_track_between": (pointer, pointer, size, pointer, size, pointer, pointer),
    "tm_py_place": (c_bool, pointer, pointer, pointer, pointer, size, pointer, pointer),
    "tm_py_sample": (c_bool, pointer, pointer, pointer, size, pointer, pointer),
    "tm_py_track_from": (pointer, pointer, size, c_char_p, pointer, size, pointer, pointer),
    "tm_py_track_copy": (pointer, pointer, pointer),
}
# fmt: on


def _load() -> ctypes.CDLL:
    found = importlib.util.find_spec("._native", __package__)
    if not found or not found.origin:
        raise ImportError("trackmesh has not been built; install it with pip")
    loaded = ctypes.CDLL(found.origin)
    for name, (result, *arguments) in FUNCTIONS.items():
        getattr(loaded, name).restype = result
        getattr(loaded, name).argtypes = arguments
    return loaded


library = _load()
