#include "geom/triangulation.h"

#include <math.h>

#include "platform/memory.h"

#define CIRCLE_SLACK 1e-12 /* far above rounding, so that no edge is flipped back and forth */

enum {
    EDGES_PER_VERTEX = 6,
    MAX_DETOURS = 8 /* one within another; a constraint that needs more is left with a gap */
};

void tm_triangulation_free(triangulation *mesh, const trk_allocator *allocator) {
    tm_release(allocator, mesh->vertices);
    tm_release(allocator, mesh->leaving);
    tm_release(allocator, mesh->edges);
    tm_release(allocator, mesh->waiting);
    *mesh = (triangulation){0};
}

static bool reserve(triangulation *mesh, const trk_allocator *allocator, size_t count) {
    if (count <= mesh->capacity)
        return true;
    tm_triangulation_free(mesh, allocator);
    count += count / 2;
    mesh->vertices = tm_allocate(allocator, count, sizeof *mesh->vertices);
    mesh->leaving = tm_allocate(allocator, count, sizeof *mesh->leaving);
    mesh->edges = tm_allocate(allocator, EDGES_PER_VERTEX * count, sizeof *mesh->edges);
    mesh->waiting = tm_allocate(allocator, EDGES_PER_VERTEX * count, sizeof *mesh->waiting);
    mesh->capacity = mesh->vertices && mesh->leaving && mesh->edges && mesh->waiting ? count : 0;
    return mesh->capacity > 0;
}

static void put_edge(triangulation *mesh, uint32_t index, half_edge edge) {
    mesh->edges[index] = edge;
    mesh->leaving[edge.from] = index;
    if (edge.twin != NO_EDGE)
        mesh->edges[edge.twin].twin = index;
}

static half_edge free_edge(uint32_t from, uint32_t twin) {
    return (half_edge){from, twin, NO_LABEL};
}

bool tm_triangulation_start(triangulation *mesh, const trk_allocator *allocator, size_t point_count,
                            int32_t reach) {
    if (!reserve(mesh, allocator, point_count + BOX_VERTICES))
        return false;
    int32_t size = 2 * reach + 2;
    const grid_point corners[] = {{-size, -size}, {size, -size}, {size, size}, {-size, size}};
    const uint32_t edges[][2] = {{0, NO_EDGE}, {1, NO_EDGE}, {2, 3},
                                 {0, 2},       {2, NO_EDGE}, {3, NO_EDGE}};
    for (mesh->vertex_count = 0; mesh->vertex_count < BOX_VERTICES; mesh->vertex_count++)
        mesh->vertices[mesh->vertex_count] = corners[mesh->vertex_count];
    for (uint32_t i = 0; i < 6; i++)
        put_edge(mesh, i, free_edge(edges[i][0], edges[i][1]));
    mesh->edge_count = 6;
    return true;
}

static grid_point start_of(const triangulation *mesh, uint32_t edge) {
    return mesh->vertices[mesh->edges[edge].from];
}

/* ---- Flips ----------------------------------------------------------------------------------- */

/* An edge from a to b, with c to its left and d to its right, becomes one from d to c, under the
 * same two numbers. Those that follow them are then from c to a, and from d to b. */
static void flip(triangulation *mesh, uint32_t edge) {
    uint32_t twin = mesh->edges[edge].twin;
    half_edge bc = mesh->edges[next_edge(edge)], ca = mesh->edges[previous_edge(edge)];
    half_edge ad = mesh->edges[next_edge(twin)], db = mesh->edges[previous_edge(twin)];
    mesh->edges[edge].from = db.from;
    mesh->edges[twin].from = ca.from;
    put_edge(mesh, next_edge(edge), ca);
    put_edge(mesh, previous_edge(edge), ad);
    put_edge(mesh, next_edge(twin), db);
    put_edge(mesh, previous_edge(twin), bc);
}

/* Whether the corner across a free edge lies within the circle round the edge's own triangle. */
static bool breaks_circle(const triangulation *mesh, uint32_t edge) {
    uint32_t twin = mesh->edges[edge].twin;
    if (twin == NO_EDGE || mesh->edges[edge].label != NO_LABEL)
        return false;
    grid_point a = start_of(mesh, edge), b = start_of(mesh, twin);
    grid_point c = start_of(mesh, previous_edge(edge)), d = start_of(mesh, previous_edge(twin));
    double ax = a.x - d.x, ay = a.y - d.y, bx = b.x - d.x, by = b.y - d.y;
    double cx = c.x - d.x, cy = c.y - d.y;
    double first = (ax * ax + ay * ay) * (double)grid_turn(d, b, c);
    double second = (bx * bx + by * by) * (double)grid_turn(d, c, a);
    double third = (cx * cx + cy * cy) * (double)grid_turn(d, a, b);
    return first + second + third > CIRCLE_SLACK * (fabs(first) + fabs(second) + fabs(third));
}

/* ---- Points ---------------------------------------------------------------------------------- */

/* Walks to a triangle that holds the point, and returns one of its edges: that which the point is
 * on, if any is. The edge that is tried first varies, so the walk cannot go round for ever. */
static uint32_t find_triangle(const triangulation *mesh, grid_point point, uint32_t edge) {
    for (uint32_t state = 1;; state = state * 1664525 + 1013904223) {
        edge = state >> 31 ? next_edge(edge) : previous_edge(edge);
        uint32_t second = next_edge(edge), third = previous_edge(edge);
        grid_point a = start_of(mesh, edge), b = start_of(mesh, second), c = start_of(mesh, third);
        int64_t ab = grid_turn(a, b, point), bc = grid_turn(b, c, point);
        int64_t ca = grid_turn(c, a, point);
        if ((ab | bc | ca) >= 0)
            return bc == 0 ? second : ca == 0 ? third : edge;
        edge = mesh->edges[ab < 0 ? edge : bc < 0 ? second : third].twin;
    }
}

/* Makes a triangle of each of the edges, which form a ring, and the vertex within it. The first
 * edge of each triangle is that of the ring. */
static void make_fan(triangulation *mesh, uint32_t vertex, const half_edge *ring,
                     const uint32_t *triangles, size_t count) {
    for (size_t i = 0, before = count - 1; i < count; before = i++) {
        put_edge(mesh, triangles[i], ring[i]);
        mesh->edges[triangles[before] + 1] = free_edge(ring[i].from, triangles[i] + 2);
        mesh->edges[triangles[i] + 2] = free_edge(vertex, triangles[before] + 1);
        mesh->waiting[i] = triangles[i];
    }
    mesh->leaving[vertex] = triangles[0] + 2;
}

uint32_t tm_triangulation_add(triangulation *mesh, grid_point point, uint32_t near) {
    uint32_t edge = find_triangle(mesh, point, mesh->leaving[near]);
    const half_edge *edges = mesh->edges;
    for (uint32_t i = edge - edge % 3, end = i + 3; i < end; i++)
        if (start_of(mesh, i).x == point.x && start_of(mesh, i).y == point.y)
            return edges[i].from;
    uint32_t vertex = (uint32_t)mesh->vertex_count++, fresh = (uint32_t)mesh->edge_count;
    mesh->vertices[vertex] = point;
    mesh->edge_count += 6;
    half_edge ring[4] = {edges[next_edge(edge)], edges[previous_edge(edge)], edges[edge]};
    uint32_t triangles[4] = {edge - edge % 3, fresh, fresh + 3}, twin = edges[edge].twin;
    size_t count = 3;
    if (grid_turn(start_of(mesh, edge), start_of(mesh, next_edge(edge)), point) == 0) {
        ring[2] = edges[next_edge(twin)];
        ring[3] = edges[previous_edge(twin)];
        triangles[count++] = twin - twin % 3;
    }
    make_fan(mesh, vertex, ring, triangles, count);
    while (count > 0) {
        edge = mesh->waiting[--count];
        if (breaks_circle(mesh, edge)) {
            flip(mesh, edge);
            mesh->waiting[count++] = previous_edge(edge);
            mesh->waiting[count++] = next_edge(edges[edge].twin);
        }
    }
    return vertex;
}

/* ---- Constraints ----------------------------------------------------------------------------- */

static uint32_t end_of(const triangulation *mesh, uint32_t edge) {
    return mesh->edges[next_edge(edge)].from;
}

/* The edge from a vertex that points at `goal`, or else the last before that, anticlockwise. */
static uint32_t edge_towards(const triangulation *mesh, uint32_t from, grid_point goal) {
    grid_point centre = mesh->vertices[from];
    uint32_t edge = mesh->leaving[from];
    while (grid_turn(centre, start_of(mesh, next_edge(edge)), goal) < 0 ||
           grid_turn(centre, start_of(mesh, previous_edge(edge)), goal) >= 0)
        edge = mesh->edges[previous_edge(edge)].twin;
    return edge;
}

/* The edge between two vertices, of which at most one is on the box; or NO_EDGE. */
static uint32_t edge_between(const triangulation *mesh, uint32_t a, uint32_t b) {
    uint32_t from = a > b ? a : b, to = a > b ? b : a;
    uint32_t edge = edge_towards(mesh, from, mesh->vertices[to]);
    return end_of(mesh, edge) == to ? edge : NO_EDGE;
}

static int side_of(grid_point a, grid_point b, grid_point point) {
    int64_t turn = grid_turn(a, b, point);
    return (turn > 0) - (turn < 0);
}

/* Flips those of the edges in `waiting`, each of which is two vertices, that cross the line from a
 * to b, until none does. */
static void flip_crossing_edges(triangulation *mesh, grid_point a, grid_point b, size_t count) {
    for (bool crossed = true; crossed;) {
        crossed = false;
        for (uint32_t *ends = mesh->waiting; ends < mesh->waiting + 2 * count; ends += 2) {
            grid_point p = mesh->vertices[ends[0]], q = mesh->vertices[ends[1]];
            if (side_of(a, b, p) * side_of(a, b, q) >= 0)
                continue;
            crossed = true;
            uint32_t edge = edge_between(mesh, ends[0], ends[1]), twin = mesh->edges[edge].twin;
            grid_point c = start_of(mesh, previous_edge(edge));
            grid_point d = start_of(mesh, previous_edge(twin));
            if (side_of(c, d, p) * side_of(c, d, q) >= 0)
                continue;
            flip(mesh, edge);
            ends[0] = mesh->edges[edge].from;
            ends[1] = mesh->edges[twin].from;
        }
    }
}

static void restore_circles(triangulation *mesh, size_t count) {
    for (bool flipped = true; flipped;) {
        flipped = false;
        for (uint32_t *ends = mesh->waiting; ends < mesh->waiting + 2 * count; ends += 2) {
            uint32_t edge = edge_between(mesh, ends[0], ends[1]);
            if (!breaks_circle(mesh, edge))
                continue;
            flip(mesh, edge);
            ends[0] = mesh->edges[edge].from;
            ends[1] = end_of(mesh, edge);
            flipped = true;
        }
    }
}

static double way_through(grid_point a, grid_point via, grid_point b) {
    return hypot(via.x - a.x, via.y - a.y) + hypot(via.x - b.x, via.y - b.y);
}

/* Lists in `waiting` the edges that the line from a to b crosses, from `edge` on and up to the
 * first vertex on it, which is returned. If a constraint is in the way, `*count` is SIZE_MAX, and
 * the nearer of its ends is returned. */
static uint32_t list_crossed_edges(triangulation *mesh, uint32_t edge, grid_point a, grid_point b,
                                   size_t *count) {
    for (*count = 0;;) {
        uint32_t right = mesh->edges[edge].from, left = end_of(mesh, edge);
        if (mesh->edges[edge].label != NO_LABEL) {
            *count = SIZE_MAX;
            return way_through(a, mesh->vertices[right], b) <
                           way_through(a, mesh->vertices[left], b)
                       ? right
                       : left;
        }
        mesh->waiting[2 * *count] = right;
        mesh->waiting[2 * (*count)++ + 1] = left;
        uint32_t twin = mesh->edges[edge].twin;
        int side = side_of(a, b, start_of(mesh, previous_edge(twin)));
        if (side == 0)
            return mesh->edges[previous_edge(twin)].from;
        edge = side > 0 ? next_edge(twin) : previous_edge(twin);
    }
}

static void constrain(triangulation *mesh, uint32_t from, uint32_t to, uint32_t label, int depth) {
    while (from != to) {
        grid_point a = mesh->vertices[from], b = mesh->vertices[to];
        uint32_t edge = edge_towards(mesh, from, b), reached = end_of(mesh, edge);
        size_t count = 0;
        if (side_of(a, b, mesh->vertices[reached]) != 0)
            reached = list_crossed_edges(mesh, next_edge(edge), a, b, &count);
        if (count == SIZE_MAX) {
            if (depth < MAX_DETOURS) {
                constrain(mesh, from, reached, label, depth + 1);
                constrain(mesh, reached, to, label, depth + 1);
            }
            return;
        }
        if (count > 0) {
            flip_crossing_edges(mesh, a, b, count);
            edge = edge_between(mesh, from, reached);
        }
        if (mesh->edges[edge].label == NO_LABEL)
            mesh->edges[edge].label = mesh->edges[mesh->edges[edge].twin].label = label;
        restore_circles(mesh, count);
        from = reached;
    }
}

void tm_triangulation_constrain(triangulation *mesh, uint32_t from, uint32_t to, uint32_t label) {
    constrain(mesh, from, to, label, 0);
}
