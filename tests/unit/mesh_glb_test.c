/* Meshes from GLB. The JSON here is written with ' for ". */
#include "tests/unit/suites.h"

#include "tests/unit/support/meshes.h"

#include <endian.h>

/* Every file has this binary chunk, and a buffer view for each member. */
static const struct {
    float square[4][3];
    uint8_t bytes[4];
    uint16_t shorts[4];
    uint32_t words[3];
    int16_t quantized[3][4]; /* with a stride */
    float spoilt[3][3];
} BINARY = {{{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}},
            {0, 1, 2, 3},
            {0, 1, 2, 9},
            {0, 1, 2},
            {{0, 0, 0, 7}, {32767, 0, 0, 7}, {0, 0, -32768, 7}},
            {{0, 0, 0}, {1, 0, 0}, {0, NAN, 0}}};

/* clang-format off */
#define VIEWS \
    "'bufferViews': [{'buffer': 0, 'byteLength': 48}," \
    "                {'buffer': 0, 'byteOffset': 48, 'byteLength': 4}," \
    "                {'buffer': 0, 'byteOffset': 52, 'byteLength': 8}," \
    "                {'buffer': 0, 'byteOffset': 60, 'byteLength': 12}," \
    "                {'buffer': 0, 'byteOffset': 72, 'byteLength': 24, 'byteStride': 8}," \
    "                {'buffer': 0, 'byteOffset': 96, 'byteLength': 36}]"

#define ACCESSOR(type, component, count, more) \
    "{'type': '" #type "', 'componentType': " #component ", 'count': " #count more "}"
#define POINTS(view, count) ACCESSOR(VEC3, 5126, count, ", 'bufferView': " #view)
#define INDICES(view, component, count) ACCESSOR(SCALAR, component, count, ", 'bufferView': " #view)
#define QUANTIZED ACCESSOR(VEC3, 5122, 3, ", 'bufferView': 4, 'normalized': true")
#define BYTES ACCESSOR(VEC3, 5121, 3, ", 'bufferView': 0")

/* Elements 1 and on become the square's last corners. */
#define SPARSE(count) \
    ", 'sparse': {'count': " #count ", 'values': {'bufferView': 0, 'byteOffset': 24}," \
    "             'indices': {'bufferView': 1, 'byteOffset': 1, 'componentType': 5121}}"

#define SHAPE(primitive, accessors) \
    "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}" primitive "}]}], 'accessors': [" accessors "]"
#define MESH SHAPE("", POINTS(0, 3))
#define INSTANCES(attributes) \
    ", 'nodes': [{'mesh': 0, 'translation': [0, 5, 0]," \
    "             'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" attributes "}}}}]"
/* clang-format on */

#define TRIANGLE "0,0,0 1,0,0 0,0,1; "

struct example {
    const char *members, *expected;
};

static void add_word(struct buffer *file, size_t number)
{
    uint32_t word = htole32((uint32_t)number);
    buffer_add(file, &word, sizeof word);
}

/* A key among the members replaces the usual one. */
static struct buffer glb_of(const char *members)
{
    struct buffer json = {0};
    buffer_printf(&json, "{'asset': {'version': '2.0'}, 'buffers': [{'byteLength': %zu}], " VIEWS ", %s}",
                  sizeof BINARY, members);
    while (json.length % 4) buffer_add_byte(&json, ' ');
    for (size_t i = 0; i < json.length; i++)
        if (json.bytes[i] == '\'') json.bytes[i] = '"';

    struct buffer file = {0};
    buffer_add_text(&file, "glTF");
    add_word(&file, 2);
    add_word(&file, 28 + json.length + sizeof BINARY);
    add_word(&file, json.length);
    buffer_add_text(&file, "JSON");
    buffer_add(&file, json.bytes, json.length);
    add_word(&file, sizeof BINARY);
    buffer_add(&file, "BIN", 4);
    buffer_add(&file, &BINARY, sizeof BINARY);
    buffer_free(&json);
    return file;
}

static void expect(const char *members, const char *expected)
{
    struct buffer file = glb_of(members);
    meshes_expect(file.bytes, file.length, MESH_GLB, expected);
    buffer_free(&file);
}

START_TEST(primitives_of_every_layout_are_read)
{
    static const struct example examples[] = {
        {MESH, TRIANGLE},
        {SHAPE(", 'indices': 1", POINTS(0, 4) "," INDICES(1, 5121, 3)), TRIANGLE},
        {SHAPE(", 'indices': 1", POINTS(0, 4) "," INDICES(2, 5123, 3)), TRIANGLE},
        {SHAPE(", 'indices': 1", POINTS(0, 4) "," INDICES(3, 5125, 3)), TRIANGLE},
        {SHAPE(", 'mode': 5", POINTS(0, 4)), TRIANGLE "1,0,0 1,0,1 0,0,1; "},
        {SHAPE(", 'mode': 6", POINTS(0, 4)), "1,0,0 0,0,1 0,0,0; 0,0,1 1,0,1 0,0,0; "},
        {SHAPE(", 'mode': 1}, {'attributes': {}}, {'attributes': {'POSITION': 0}", POINTS(0, 3)), TRIANGLE},
        {SHAPE("", ACCESSOR(VEC3, 5122, 3, ", 'bufferView': 4")), "0,0,0 32767,0,0 0,0,-32768; "},
        {"'extensionsRequired': ['KHR_mesh_quantization']," SHAPE("", QUANTIZED), "0,0,0 1,0,0 0,0,-1; "},
        {SHAPE("", ACCESSOR(VEC3, 5126, 3, SPARSE(2))), "0,0,0 0,0,1 1,0,1; "},
        {SHAPE("", ACCESSOR(VEC3, 5126, 3, ", 'bufferView': 0, 'byteOffset': 12" SPARSE(2))),
         "1,0,0 0,0,1 1,0,1; "},
        {"'buffers': [{'uri': 'a.bin'}, {'uri': 'data:application/gltf-buffer;base64,AQIDBAUGBwgJ'}],"
         "'bufferViews': [{'buffer': 1, 'byteLength': 9}]," SHAPE("", BYTES),
         "1,2,3 4,5,6 7,8,9; "},
    };
    ROW_EACH (example, examples) expect(example->members, example->expected);
}

START_TEST(nodes_place_their_meshes)
{
    static const struct example examples[] = {
        /* Scaled, turned a quarter about y, and moved; then turned and moved by the parent. */
        {MESH ", 'scenes': [{'nodes': [0]}], 'nodes': ["
              "{'children': [1], 'matrix': [1,0,0,0, 0,0,1,0, 0,-1,0,0, 100,0,0,1]},"
              "{'mesh': 0, 'scale': [2, 2, 3], 'rotation': [0, 0.7071068, 0, 0.7071068],"
              " 'translation': [0, 10, 0]}]",
         "100,0,10 100,2,10 103,0,10; "},
        {MESH ", 'nodes': [{'mesh': 0, 'scale': [-1, 1, 1]}]", "0,0,0 0,0,1 -1,0,0; "},
        {MESH ", 'nodes': [{'mesh': 0}, {'mesh': 0, 'translation': [0, 1, 0]}]",
         TRIANGLE "0,1,0 1,1,0 0,1,1; "},
        {MESH ", 'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [1, 1]}],"
              "'nodes': [{'mesh': 0, 'scale': [2, 2, 2]}, {'mesh': 0}]",
         TRIANGLE},
        {MESH ", 'scenes': [{'nodes': [1]}, {'nodes': [0]}],"
              "'nodes': [{'mesh': 0, 'scale': [2, 2, 2]}, {'mesh': 0}]",
         TRIANGLE},
        {SHAPE("", POINTS(0, 3) "," POINTS(0, 2)) INSTANCES("'TRANSLATION': 1"),
         "0,5,0 1,5,0 0,5,1; 1,5,0 2,5,0 1,5,1; "},
    };
    ROW_EACH (example, examples) expect(example->members, example->expected);
}

START_TEST(all_but_geometry_is_passed_over)
{
    expect(MESH ", 'images': [{'uri': 'a.png'}, {'uri': 'data:image/avif;base64,AAAA'}, {'bufferView': 99}],"
                "'textures': [7], 'materials': [{'normalTexture': 1}],"
                "'animations': [{'channels': [{}]}], 'skins': [{}],"
                "'extensionsRequired': ['KHR_texture_basisu'],"
                "'extensionsUsed': ['KHR_draco_mesh_compression']",
           TRIANGLE);
}

START_TEST(a_bad_file_is_refused_with_the_cause)
{
    static const struct example examples[] = {
        {MESH ", 'extensionsRequired': ['KHR_draco_mesh_compression']", "refused: ...Draco"},
        {MESH ", 'extensionsRequired': ['EXT_meshopt_compression']", "refused: ...meshopt"},
        {MESH ", 'extensionsUsed': ['EXT_meshopt_compression'], 'buffers': [{'uri': 'a.bin'}]",
         "refused: ...meshopt"},
        {MESH ", 'buffers': [{'uri': 'a.bin', 'byteLength': 48}]", "refused: ...not in this file"},
        {SHAPE("", ACCESSOR(VEC3, 5126, 3, "")), "refused: ...it has no data"},
        {SHAPE("", POINTS(0, 5)), "refused: mesh 0: accessor 0: it runs past the end of buffer view 0"},
        {SHAPE("", POINTS(6, 3)), "refused: ...there is no buffer view 6"},
        {SHAPE("", POINTS(4, 1)), "refused: ...stride"},
        {SHAPE("", POINTS(5, 3)), "refused: mesh 0: a coordinate is NaN or infinite"},
        {SHAPE("", INDICES(1, 5121, 3)), "refused: ...where 3 are needed"},
        {SHAPE("", ""), "refused: mesh 0: there is no accessor 0"},
        {SHAPE(", 'indices': 1", POINTS(0, 2) "," INDICES(1, 5121, 3)),
         "refused: ...names vertex 2, but there are 2"},
        {SHAPE(", 'indices': 1", POINTS(0, 3) "," INDICES(0, 5126, 3)), "refused: ...not unsigned integers"},
        {SHAPE(", 'indices': 7", POINTS(0, 3)), "refused: the GLB is not sound..."},
        {SHAPE(", 'mode': 7", POINTS(0, 3)), "refused: ...mode"},
        {SHAPE("", ACCESSOR(VEC3, 5126, 2, SPARSE(2))), "refused: ...sparse index"},
        {MESH ", 'bufferViews': [{'buffer': 0, 'byteOffset': 100, 'byteLength': 36}]",
         "refused: ...end of its buffer"},
        {MESH ", 'nodes': [{'mesh': 0, 'scale': [1e30, 1, 1]}]",
         "refused: node 0: mesh 0: a vertex is 1e+30..."},
        {MESH ", 'nodes': [{'mesh': 0, 'scale': [1, 1]}]", "refused: ... /nodes/0/scale must have 3 numbers"},
        {MESH ", 'nodes': [{'mesh': '0'}]", "refused: ... /nodes/0/mesh must be a whole number"},
        {MESH ", 'nodes': [{'mesh': 1}]", "refused: node 0: there is no mesh 1"},
        {MESH ", 'nodes': [{'children': [1]}]", "refused: node 0: there is no node 1"},
        {MESH ", 'nodes': [{'children': [1]}, {'children': [0]}]", "refused: ...cycle"},
        {MESH ", 'scenes': [{'nodes': [0]}], 'nodes': [{'children': [0]}]", "refused: ...cycle"},
        {MESH ", 'scenes': [{'nodes': [0]}], 'nodes': [{'children': [1]}, {'children': [1]}]",
         "refused: ...cycle"},
        {MESH ", 'scene': 1, 'scenes': [{}]", "refused: there is no scene 1"},
        {SHAPE("", POINTS(0, 3) "," POINTS(0, 2)) INSTANCES("'TRANSLATION': 1, 'SCALE': 0"),
         "refused: ...differ in length"},
        {"'nodes': [{}]", "refused: the file has no triangles"},
        {"'nodes': [", "refused: the GLB's JSON is broken..."},
    };
    ROW_EACH (example, examples) expect(example->members, example->expected);
}

START_TEST(a_file_cut_anywhere_says_so)
{
    struct buffer file = glb_of(MESH);
    for (size_t length = 4; length < file.length; length++)
        meshes_expect(file.bytes, length, MESH_GLB, "refused: the file is cut short...");
    buffer_free(&file);
}

static void expect_chain(unsigned depth, const char *expected)
{
    struct buffer members = {0};
    buffer_add_text(&members, MESH ", 'nodes': [");
    for (unsigned i = 1; i < depth; i++) buffer_printf(&members, "{'children': [%u]},", i);
    buffer_add_text(&members, "{'mesh': 0}]");
    expect(buffer_text(&members), expected);
    buffer_free(&members);
}

START_TEST(a_small_file_cannot_take_much)
{
    expect_chain(MAX_NODE_DEPTH, TRIANGLE);
    expect_chain(MAX_NODE_DEPTH + 1, "limit: nodes may nest at most 256 deep");
    expect(SHAPE("", POINTS(0, 3) "," ACCESSOR(VEC3, 5126, 2000000000, SPARSE(1))) INSTANCES("'SCALE': 1"),
           "limit: a level may have at most 16000000 triangles...");

    struct buffer file = glb_of(SHAPE("", ACCESSOR(VEC3, 5126, 3000000, SPARSE(1))));
    for (uint64_t memory = KIB; memory <= 16 * MIB; memory *= 4)
        ck_assert_int_eq(meshes_refusal(&file, MESH_GLB, memory).code, ERROR_LIMIT_EXCEEDED);
    buffer_free(&file);

    struct buffer members = {0};
    buffer_add_text(&members, MESH ", 'extras': ");
    for (unsigned i = 0; i < 100000; i++) buffer_add_byte(&members, '[');
    expect(buffer_text(&members), "refused: ...depth");
    buffer_free(&members);
}

Suite *mesh_glb_suite(void)
{
    return SUITE_OF("mesh_glb", primitives_of_every_layout_are_read, nodes_place_their_meshes,
                    all_but_geometry_is_passed_over, a_bad_file_is_refused_with_the_cause,
                    a_file_cut_anywhere_says_so, a_small_file_cannot_take_much);
}
