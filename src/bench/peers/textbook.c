/* The textbook ribbon. It is built a span at a time and with no allocation, so that its second pass
 * finds the vertices in cache. It keeps the method's faults, and is for timing only. */
#include "base/vec3.h"
#include "bench/peers/baselines.h"

typedef struct float3 {
    float x, y, z;
} float3;

/* A span's control points, relative to a point of the caller's choice. */
typedef struct cubic {
    float3 points[4];
} cubic;

static float3 add(float3 a, float3 b) {
    return (float3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static float3 subtract(float3 a, float3 b) {
    return (float3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static float3 scale(float3 a, float k) {
    return (float3){a.x * k, a.y * k, a.z * k};
}

static float3 cross(float3 a, float3 b) {
    return (float3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static float length(float3 a) {
    return sqrtf(a.x * a.x + a.y * a.y + a.z * a.z);
}

static float3 normalise(float3 a) {
    float size = length(a);
    return size > 0 ? scale(a, 1 / size) : a;
}

static cubic relative_cubic(const ribbon_span *span, trk_vec3 origin) {
    cubic curve;
    for (int i = 0; i < 4; i++) {
        trk_vec3 point = v3_sub(span->points[i], origin);
        curve.points[i] = (float3){(float)point.x, (float)point.y, (float)point.z};
    }
    return curve;
}

static inline float3 evaluate(const cubic *curve, float t) {
    float r = 1 - t;
    return add(add(scale(curve->points[0], r * r * r), scale(curve->points[1], 3 * r * r * t)),
               add(scale(curve->points[2], 3 * r * t * t), scale(curve->points[3], t * t * t)));
}

/* The cross product of the up vector with the direction of travel. */
static float3 left_of(float3 travel) {
    return normalise((float3){-travel.y, travel.x, 0});
}

static float3 load(const float values[3]) {
    return (float3){values[0], values[1], values[2]};
}

static void store(float values[3], float3 a) {
    values[0] = a.x;
    values[1] = a.y;
    values[2] = a.z;
}

/* Field by field: gcc builds a compound literal on the stack, and stalls on copying it. */
static void set_vertex(trk_vertex *vertex, float3 position, float u, float v) {
    store(vertex->position, position);
    vertex->u = u;
    vertex->v = v;
}

/* The last node looks ahead into the following span. */
static void place_vertices(const ribbon_span *span, uint32_t steps, trk_vertex *vertices) {
    const ribbon_span *following = span->following;
    cubic curve = relative_cubic(span, span->points[0]);
    float step = 1 / (float)steps, distance = 0;
    float3 node = curve.points[0], side_behind = {0};
    for (uint32_t i = 0; i <= steps; i++) {
        float3 next = node;
        if (i < steps) {
            next = evaluate(&curve, (float)(i + 1) * step);
        } else if (following) {
            cubic beyond = relative_cubic(following, span->points[0]);
            next = evaluate(&beyond, step);
        }
        float3 travel = subtract(next, node);
        float3 side_ahead = i < steps || following ? left_of(travel) : side_behind;
        float3 side = i == 0 ? side_ahead : scale(add(side_behind, side_ahead), 0.5F);
        float t = (float)i * step;
        float width = span->start_width + (span->end_width - span->start_width) * t;
        float3 offset = scale(side, width / 2);
        set_vertex(&vertices[2 * i], add(node, offset), 0, distance);
        set_vertex(&vertices[2 * i + 1], subtract(node, offset), 1, distance);
        distance += length(travel);
        side_behind = side_ahead;
        node = next;
    }
}

static inline float3 face_normal(const trk_vertex *a, const trk_vertex *b, const trk_vertex *c) {
    float3 corner = load(a->position);
    return normalise(
        cross(subtract(load(b->position), corner), subtract(load(c->position), corner)));
}

/* Vertex i is in the three triangles that end, pass and start at it. Their sums are carried along
 * in registers. */
static void average_normals(trk_vertex *vertices, size_t count) {
    float3 left_sum = {0}, right_sum = {0};
    for (size_t i = 0; i + 3 < count; i += 2) {
        float3 first = face_normal(&vertices[i], &vertices[i + 1], &vertices[i + 2]);
        float3 second = face_normal(&vertices[i + 1], &vertices[i + 3], &vertices[i + 2]);
        float3 both = add(first, second);
        store(vertices[i].normal, normalise(add(left_sum, first)));
        store(vertices[i + 1].normal, normalise(add(right_sum, both)));
        left_sum = both;
        right_sum = second;
    }
    store(vertices[count - 2].normal, normalise(left_sum));
    store(vertices[count - 1].normal, normalise(right_sum));
}

void textbook_ribbon(const ribbon_span *spans, size_t count, uint32_t steps, trk_vertex *vertices) {
    size_t stride = 2 * ((size_t)steps + 1);
    for (size_t i = 0; i < count; i++) {
        place_vertices(&spans[i], steps, vertices + i * stride);
        average_normals(vertices + i * stride, stride);
    }
}
