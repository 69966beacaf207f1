#version 430 core
// The emit stage of trackmesh/sweep.h: a work group expands one chunk's sections into vertices.
// src/gpu/strategies/compute.c writes the job. PACKED chooses the layout.

layout(local_size_x = 64) in;

layout(std430, binding = 0) restrict readonly buffer Job {
    uint job[];
};

layout(std430, binding = 1) restrict writeonly buffer Vertices {
    uint vertices[];
};

// Sizes and offsets in words.
const uint HEADER_WORDS = 3u, COLUMN_WORDS = 16u, CHUNK_WORDS = 5u;
const uint RIBBON_SECTION_WORDS = 10u, PROFILE_SECTION_WORDS = 22u;
const uint LEFT = 0u, RIGHT = 3u, NORMAL = 6u, V = 9u;
const uint CENTRE = 10u, SIDE = 13u, OUTER_LEFT = 16u, OUTER_RIGHT = 19u;
const uint ANCHOR = 0u, SHARES = 1u, ACROSS = 4u, UP = 5u, UP_SHARE = 6u, U = 7u;
const uint COLUMN_NORMAL = 8u, NORMAL_PER_LEFT = 10u, NORMAL_PER_RIGHT = 12u;

const uint ANCHOR_LEFT = 1u, ANCHOR_RIGHT = 2u;
const uint START_CAP = 1u;
const float NORMAL_SCALE = 511.0, U_SCALE = 16384.0, V_LIMIT = 65535.0;

struct Chunk {
    uint first_vertex, first_section, section_count, caps;
    float v_scale;
};

struct Vertex {
    vec3 position, normal;
    float u, v;
};

float read1(uint at) {
    return uintBitsToFloat(job[at]);
}

vec2 read2(uint at) {
    return vec2(read1(at), read1(at + 1u));
}

vec3 read3(uint at) {
    return vec3(read2(at), read1(at + 2u));
}

Vertex ribbon_vertex(uint section, uint column) {
    return Vertex(read3(section + (column == 0u ? LEFT : RIGHT)), read3(section + NORMAL),
                  float(column), read1(section + V));
}

// `cap` is -1 on the start's cap, 1 on the end's, and otherwise 0.
Vertex profile_vertex(uint section, uint column, float cap, float lattice_step) {
    vec3 left = read3(section + LEFT), right = read3(section + RIGHT);
    vec3 centre = read3(section + CENTRE);
    vec3 side = read3(section + SIDE), up = read3(section + NORMAL);

    vec3 across = left - right, shares = read3(column + SHARES);
    precise vec3 offset = shares.x * across + shares.y * (read3(section + OUTER_LEFT) - left) +
                          shares.z * (read3(section + OUTER_RIGHT) - right) +
                          read1(column + ACROSS) * side +
                          (read1(column + UP) + read1(column + UP_SHARE) * length(across)) * up;
    uint anchor = job[column + ANCHOR];
    vec3 base = anchor == ANCHOR_LEFT ? left : anchor == ANCHOR_RIGHT ? right : centre;
    vec3 position = base + roundEven(offset / lattice_step) * lattice_step;

    vec2 n = read2(column + COLUMN_NORMAL) +
             distance(left, centre) * read2(column + NORMAL_PER_LEFT) +
             distance(right, centre) * read2(column + NORMAL_PER_RIGHT);
    vec3 normal = cap != 0.0 ? cap * cross(side, up) : n.x * normalize(side) + n.y * up;
    normal += 1e-12 * up; // where an outline doubles back, its normals cancel
    return Vertex(position, normalize(normal), read1(column + U), read1(section + V));
}

void write3(uint at, vec3 value) {
    uvec3 bits = floatBitsToUint(value);
    vertices[at] = bits.x;
    vertices[at + 1u] = bits.y;
    vertices[at + 2u] = bits.z;
}

#ifdef PACKED
void write_vertex(Chunk chunk, uint index, Vertex vertex) {
    uint at = chunk.first_vertex + 5u * index;
    uvec3 normal = uvec3(ivec3(roundEven(vertex.normal * NORMAL_SCALE))) & 0x3ffu;
    uint u = uint(int(roundEven(vertex.u * U_SCALE))) & 0xffffu;
    uint v = uint(clamp(roundEven(vertex.v * chunk.v_scale), 0.0, V_LIMIT));
    write3(at, vertex.position);
    vertices[at + 3u] = normal.x | normal.y << 10 | normal.z << 20;
    vertices[at + 4u] = u | v << 16;
}
#else
void write_vertex(Chunk chunk, uint index, Vertex vertex) {
    uint at = chunk.first_vertex + 8u * index;
    write3(at, vertex.position);
    write3(at + 3u, vertex.normal);
    vertices[at + 6u] = floatBitsToUint(vertex.u);
    vertices[at + 7u] = floatBitsToUint(vertex.v);
}
#endif

void main() {
    uint column_count = job[0], first_chunk = job[1];
    float lattice_step = read1(2u);
    bool ribbon = first_chunk == HEADER_WORDS;

    uint at = first_chunk + CHUNK_WORDS * gl_WorkGroupID.x;
    Chunk chunk = Chunk(job[at], job[at + 1u], job[at + 2u], job[at + 3u], read1(at + 4u));
    uint vertex_count = (chunk.section_count + uint(bitCount(chunk.caps))) * column_count;

    for (uint index = gl_LocalInvocationID.x; index < vertex_count; index += gl_WorkGroupSize.x) {
        uint row = index / column_count, column = index % column_count;
        float cap = 0.0;
        if (row >= chunk.section_count) {
            bool start = row == chunk.section_count && (chunk.caps & START_CAP) != 0u;
            cap = start ? -1.0 : 1.0;
            row = start ? 0u : chunk.section_count - 1u;
        }
        if (ribbon)
            write_vertex(chunk, index,
                         ribbon_vertex(chunk.first_section + row * RIBBON_SECTION_WORDS, column));
        else
            write_vertex(chunk, index,
                         profile_vertex(chunk.first_section + row * PROFILE_SECTION_WORDS,
                                        HEADER_WORDS + column * COLUMN_WORDS, cap, lattice_step));
    }
}
