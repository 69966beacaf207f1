/* What the rows of a log say besides where the car was. */
#include "track/laps/rows.h"

#include <string.h>

const double *tm_channel_named(const trk_track *track, size_t path, const char *name) {
    trk_path_details details = trk_track_details(track, path);
    for (size_t i = 0; i < details.channel_count; i++)
        if (strcmp(details.channels[i].name, name) == 0)
            return details.channels[i].values;
    return NULL;
}

const double *tm_channel_in_role(const fix_source *source, trk_channel_role role, double *to_si) {
    trk_path_details details = trk_track_details(source->track, source->path);
    for (size_t i = 0; details.meanings && i < details.channel_count; i++) {
        if (details.meanings[i].role == role) {
            *to_si = details.meanings[i].to_si;
            return details.channels[i].values;
        }
    }
    return NULL;
}

double tm_channel_at(channel_reader *reader, const fix *at) {
    const fix_source *source = &reader->fixes->sources[at->source];
    if (source != reader->source) {
        reader->source = source;
        reader->values = tm_channel_named(source->track, source->path, reader->name);
    }
    return reader->values ? value_at_row(reader->values, at->row) : NAN;
}

trk_knot tm_knot_at(const fix_list *fixes, const fix *at) {
    const fix_source *source = &fixes->sources[at->source];
    const trk_knot *from =
        trk_path_describe(trk_track_path(source->track, source->path)).knots + (size_t)at->row;
    double share = at->row - floor(at->row);
    const trk_knot *to = share > 0 ? from + 1 : from;
    return (trk_knot){.position = {at->x, at->y, v3_lerp(from->position, to->position, share).z},
                      .width_left = from->width_left + share * (to->width_left - from->width_left),
                      .width_right =
                          from->width_right + share * (to->width_right - from->width_right),
                      .bank = from->bank + share * (to->bank - from->bank)};
}
