trackmesh_library(io
  SOURCES
    channels.c check.c check_bends.c check_crossings.c check_jumps.c check_line.c csv_columns.c
    csv_layout.c csv_number.c csv_records.c draft.c finish.c geo.c json.c profile.c read.c
    read_csv.c read_geojson.c read_gpx.c read_track_json.c rows.c source.c surface.c text.c
    timestamp.c track.c write.c write_csv.c write_file.c write_glb.c write_obj.c
    write_track_json.c
  LIBRARIES trackmesh_core jansson csv expat m)
