/* Meshes from OBJ and JSON, and what all formats share. */
#include "tests/unit/suites.h"

#include "tests/unit/support/meshes.h"
#include "tests/unit/support/random.h"

#define CORNERS "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
#define TRIANGLE "0,0,0 1,0,0 0,0,1; "
#define VERTICES "\"vertices\": [0, 0, 0, 1, 0, 0, 0, 0, 1]"

struct example {
    const char *file, *expected;
};

static void expect(const struct example *example, enum mesh_format format)
{
    meshes_expect(example->file, strlen(example->file), format, example->expected);
}

START_TEST(obj_is_read_as_tools_write_it)
{
    static const struct example examples[] = {
        {CORNERS "f 1 2 3\n", TRIANGLE},
        {CORNERS "f 1 2 3", TRIANGLE},
        {"\xEF\xBB\xBFv 0 0 0\r\nv 1 0 0\r\nv 0 0 1\r\nf 1 2 3\r\n", TRIANGLE},
        {"v 0 0 0\rv 1 0 0\rv 0 0 1\rf 1 2 3\r", TRIANGLE},
        {"  v\t-0.0  .0 0. \nv +1e0 0 0 1\nv 0 0 10E-1 0.2 0.4 0.6 # red\n\nf 1 2 3 # top\n", TRIANGLE},
        {CORNERS "vt 0 0\nvn nan nan nan\nf 1/1/1 2//1 3/1\n", TRIANGLE},
        {"mtllib /no/such.mtl\no a\ng b c\nusemtl d\ns off\n" CORNERS "l 1 2\np 1\nf 1 2\nf 1 2 3\n",
         TRIANGLE},
        {"# C:\\maps\\\n" CORNERS "f 1 \\\r\n 2 \\\n3\n", TRIANGLE},
        {"f 1 2 3\n" CORNERS, TRIANGLE},
        {"o a\n" CORNERS "f -3 -2 -1\no b\nv 5 5 5\nf -1 -4 2\n", TRIANGLE "5,5,5 0,0,0 1,0,0; "},
        {"v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 1 2 3 4\n", "0,0,0 1,0,0 1,0,1; 1,0,1 0,0,1 0,0,0; "},
    };
    ROW_EACH (example, examples) expect(example, MESH_OBJ);
}

START_TEST(a_bad_obj_is_refused_with_its_line)
{
    static const struct example examples[] = {
        {CORNERS "f 1 2 4\n", "refused: line 4: a face names vertex 4, but there are 3, numbered from 1"},
        {CORNERS "f 0 1 2\n", "refused: line 4: a face names vertex 0..."},
        {CORNERS "f -1 -2 -4\nv 1 1 1\n", "refused: line 4: ...vertex -4, but there are 3 before it"},
        {CORNERS "f 1 2 4294967299\n", "refused: line 4: \"4294967299\" is not the number of a vertex"},
        {CORNERS "f 1 2 3x\n", "refused: line 4: \"3x\" is not..."},
        {"\r\nv 0 nan 0\r\n", "refused: line 2: \"nan\" is not a finite number"},
        {"v -inf 0 0\n", "refused: line 1: \"-inf\" is not..."},
        {"v -1.#IND00 0 0\n", "refused: line 1: \"-1.#IND00\" is not..."},
        {"v 1,5 0 0\n", "refused: line 1: \"1,5\" is not..."},
        {"v 0x10 0 0\n", "refused: line 1: \"0x10\" is not..."},
        {"v 1e999 0 0\n", "refused: line 1: \"1e999\" is not..."},
        {"v 1e30 0 0\n", "refused: line 1: a vertex is 1e+30 game units from the origin..."},
        {"v 1 2\n", "refused: line 1: a vertex needs three coordinates"},
        {CORNERS "f 1 2 3\nv 1 2 3.1", "refused: the file seems cut short..."},
        {CORNERS "f 1 2 3\nf 1 2", "refused: the file seems cut short in line 5..."},
        {CORNERS "f 1 2 3\nf", "refused: the file seems cut short in line 5..."},
        {CORNERS "f 1/1/1 2/1/1 3/1", "refused: the file seems cut short in line 4..."},
        {CORNERS "f 1/1 2/1 3/", "refused: the file seems cut short in line 4..."},
        {CORNERS, "refused: the file has no faces..."},
    };
    ROW_EACH (example, examples) expect(example, MESH_OBJ);
}

START_TEST(a_file_of_another_kind_is_named)
{
    expect(&(struct example){"", "refused: the file is empty"}, MESH_OBJ);
    expect(&(struct example){"glTF\x02", "refused: ...format=glb"}, MESH_OBJ);
    expect(&(struct example){" {" VERTICES "}", "refused: ...format=json"}, MESH_OBJ);
    expect(&(struct example){CORNERS, "refused: ...format=obj"}, MESH_GLB);
    expect(&(struct example){"{\"asset\": {}}", "refused: ...(.gltf)"}, MESH_GLB);
    expect(&(struct example){"\xFF\xFEv", "refused: ...UTF-16"}, MESH_OBJ);
    expect(&(struct example){"version https://git-lfs.github.com/spec/v1\n", "refused: ...Git LFS"},
           MESH_GLB);
    meshes_expect("v\0 \0", 4, MESH_OBJ, "refused: ...NUL");
}

START_TEST(json_is_read_or_refused_with_a_pointer)
{
    static const struct example examples[] = {
        {"{" VERTICES ", \"triangles\": [0, 1, 2]}", TRIANGLE},
        {"\xEF\xBB\xBF{\r\n\"triangles\":[0.0,1e0,2],\t" VERTICES "}\n", TRIANGLE},
        {"{" VERTICES ", \"triangles\": [0, 1, 3]}", "refused: /triangles/2 a triangle names vertex 3..."},
        {"{" VERTICES ", \"triangles\": [0, -1, 2]}", "refused: /triangles/1 -1 is not the index..."},
        {"{" VERTICES ", \"triangles\": [0, 1.5, 2]}", "refused: /triangles/1 1.5 is not the index..."},
        {"{" VERTICES ", \"triangles\": [0, 1]}", "refused: /triangles wanted numbers in threes, got 2"},
        {"{" VERTICES ", \"triangles\": []}", "refused: the file has no triangles"},
        {"{" VERTICES "}", "refused: \"triangles\" is missing..."},
        {"{" VERTICES ", \"faces\": []}", "refused: there is no field \"faces\"..."},
        {"{" VERTICES ", " VERTICES "}", "malformed: \"vertices\" is given twice"},
        {"{\"vertices\": [[0, 0, 0]]}", "refused: /vertices/0 wanted a finite number..."},
        {"{\"vertices\": [0, NaN, 0]}", "refused: /vertices/1 wanted a finite number..."},
        {"{\"vertices\": [0, 1e999, 0]}", "refused: /vertices/1 wanted a finite number..."},
        {"{\"vertices\": [0, 0, 0, 0, 1e30, 0]}", "refused: /vertices/3 a vertex is 1e+30..."},
        {"{\"vertices\": [0, 0, 0,]}", "malformed: ...wanted a number"},
        {"{" VERTICES ", \"triangles\": [0, 1", "malformed: /triangles the file is cut short"},
        {"{" VERTICES ", \"triangles\": [0, 1, 2]} {}", "malformed: ...wanted the end"},
    };
    ROW_EACH (example, examples) expect(example, MESH_JSON);
}

START_TEST(coordinates_are_turned_upright_and_scaled)
{
    static const char file[] = "v 1 2 3\nf 1 1 1\n";
    static const struct {
        enum axis file, world;
        float expected[3];
    } rows[] = {
        {AXIS_Z, AXIS_Z, {10, 20, 30}}, {AXIS_Y, AXIS_Z, {10, -30, 20}}, {AXIS_Z, AXIS_Y, {10, 30, -20}}};
    ROW_EACH (row, rows) {
        struct mesh mesh;
        struct error error = {0};
        ck_assert(mesh_read(file, strlen(file), &(struct mesh_source){MESH_OBJ, row->file, 10},
                            (struct frame){row->world, 70}, MIB, &mesh, &error));
        ck_assert_mem_eq(mesh.vertices, row->expected, sizeof row->expected);
        mesh_free(&mesh);
    }
}

/* Writes the outline as one face in the plane that `axis` is upright to. Its triangles must add up to its
 * area, which they would exceed if any lay outside it or over another. */
static void expect_covered(const int (*points)[2], unsigned count, unsigned axis, unsigned first,
                           bool is_reversed)
{
    struct buffer file = {0};
    double area = 0;
    for (unsigned i = 0; i < count; i++) {
        const int *next = points[(i + 1) % count];
        area += (double)points[i][0] * next[1] - (double)points[i][1] * next[0];
        int vertex[3] = {0};
        vertex[(axis + 1) % 3] = points[i][0];
        vertex[(axis + 2) % 3] = points[i][1];
        buffer_printf(&file, "v %d %d %d\n", vertex[0], vertex[1], vertex[2]);
    }
    buffer_add_text(&file, "f");
    for (unsigned i = 0; i < count; i++)
        buffer_printf(&file, " %u", 1 + (first + (is_reversed ? count - i : i)) % count);

    struct mesh mesh;
    struct error error = {0};
    REQUIRE(mesh_read(file.bytes, file.length, &(struct mesh_source){MESH_OBJ, AXIS_Y, 1},
                      (struct frame){AXIS_Y, 1}, 64 * MIB, &mesh, &error),
            "%s", error.detail);
    double covered = 0;
    for (size_t i = 0; i < mesh.triangle_count; i++) {
        const int *a = points[mesh.triangles[3 * i]];
        const int *b = points[mesh.triangles[3 * i + 1]];
        const int *c = points[mesh.triangles[3 * i + 2]];
        covered += fabs((double)(b[0] - a[0]) * (c[1] - a[1]) - (double)(b[1] - a[1]) * (c[0] - a[0]));
    }
    REQUIRE(covered == fabs(area), "covered %g of %g: %.900s", covered, fabs(area), buffer_text(&file));
    mesh_free(&mesh);
    buffer_free(&file);
}

static void expect_covered_any_way(const int (*points)[2], unsigned count)
{
    for (unsigned first = 0; first < count; first++) {
        expect_covered(points, count, first % 3, first, false);
        expect_covered(points, count, first % 3, first, true);
    }
}

START_TEST(concave_faces_are_covered_exactly)
{
    static const int dart[][2] = {{0, 0}, {4, 2}, {0, 4}, {1, 2}};
    static const int ell[][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}};
    static const int window[][2] = {{0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0},
                                    {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}};
    expect_covered_any_way(dart, COUNT_OF(dart));
    expect_covered_any_way(ell, COUNT_OF(ell));
    expect_covered_any_way(window, COUNT_OF(window));

    /* Skylines above and below a line, on a coarse grid so that many corners line up. */
    for (unsigned seed = 0; seed < runner_seed_count(100); seed++) {
        struct random random = {seed};
        int points[24][2];
        for (int i = 0; i < 24; i++) {
            points[i][0] = i < 12 ? (i + 1) / 2 : (24 - i) / 2;
            points[i][1] = (i < 12 ? 1 : -1) * (1 + (int)random_below(&random, 4));
        }
        expect_covered_any_way((const int(*)[2])points, COUNT_OF(points));
    }
}

static void write_saw(struct buffer *file, unsigned corners)
{
    for (unsigned i = 0; i + 2 < corners; i++) buffer_printf(file, "v %u 0 %u\n", i, 1 + i % 2);
    buffer_printf(file, "v %u 0 0\nv 0 0 0\nf", corners);
    for (unsigned i = 1; i <= corners; i++) buffer_printf(file, " %u", i);
    buffer_add_text(file, "\n");
}

START_TEST(limits_are_kept)
{
    struct buffer file = {0};
    write_saw(&file, MAX_FACE_CORNERS + 1);
    meshes_expect(file.bytes, file.length, MESH_OBJ, "limit: a face may have at most 65536 corners");
    struct error error = meshes_refusal(&file, MESH_OBJ, 64 * KIB);
    ck_assert(error.code == ERROR_LIMIT_EXCEEDED && strstr(error.detail, "64 KiB"));

    file.length = 0;
    write_saw(&file, MAX_FACE_CORNERS);
    meshes_expect(file.bytes, file.length, MESH_OBJ, "limit: ...export it triangulated");
    buffer_free(&file);
}

Suite *mesh_suite(void)
{
    return SUITE_OF("mesh", obj_is_read_as_tools_write_it, a_bad_obj_is_refused_with_its_line,
                    a_file_of_another_kind_is_named, json_is_read_or_refused_with_a_pointer,
                    coordinates_are_turned_upright_and_scaled, concave_faces_are_covered_exactly,
                    limits_are_kept);
}
