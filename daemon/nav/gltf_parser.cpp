#include "nav/gltf_parser.h"

#include <cstdio>
#include <memory>
#include <tiny_gltf.h>

struct gltf : tinygltf::Model {
};

namespace
{

/* Looks without making a std::string, which could throw. */
template <typename Map> const typename Map::mapped_type *find(const Map &map, const char *key)
{
    for (const auto &entry : map)
        if (entry.first == key) return &entry.second;
    return nullptr;
}

const tinygltf::Value *member(const tinygltf::Value *value, const char *key)
{
    return value ? find(value->Get<tinygltf::Value::Object>(), key) : nullptr;
}

int index_or_none(const tinygltf::Value *value)
{
    return value ? value->GetNumberAsInt() : -1;
}

const double *numbers_or_null(const std::vector<double> &numbers)
{
    return numbers.empty() ? nullptr : numbers.data();
}

} // namespace

gltf *gltf_parse(const char *json, size_t length, char *fault, size_t fault_size)
{
    *fault = '\0';
    try {
        auto model = std::make_unique<gltf>();
        std::string errors;
        std::string warnings;
        if (tinygltf::TinyGLTF().LoadASCIIFromString(model.get(), &errors, &warnings, json,
                                                     static_cast<unsigned>(length), "", tinygltf::NO_REQUIRE))
            return model.release();
        if (errors != std::bad_alloc().what())
            snprintf(fault, fault_size, "%s", errors.substr(0, errors.find('\n')).c_str());
        return nullptr;
    } catch (...) {
        return nullptr;
    }
}

void gltf_destroy(gltf *gltf)
{
    delete gltf;
}

gltf_counts gltf_count(const gltf *gltf)
{
    return {gltf->scenes.size(),    gltf->nodes.size(),       gltf->meshes.size(),
            gltf->accessors.size(), gltf->bufferViews.size(), gltf->defaultScene};
}

gltf_indices gltf_get_roots(const gltf *gltf, size_t scene)
{
    const std::vector<int> &roots = gltf->scenes[scene].nodes;
    return {roots.data(), roots.size()};
}

gltf_node gltf_get_node(const gltf *gltf, size_t node)
{
    const tinygltf::Node &found = gltf->nodes[node];
    const tinygltf::Value *instances =
        member(find(found.extensions, "EXT_mesh_gpu_instancing"), "attributes");
    return {
        found.mesh,
        {found.children.data(), found.children.size()},
        numbers_or_null(found.matrix),
        {numbers_or_null(found.translation), numbers_or_null(found.rotation), numbers_or_null(found.scale)},
        {index_or_none(member(instances, "TRANSLATION")), index_or_none(member(instances, "ROTATION")),
         index_or_none(member(instances, "SCALE"))}};
}

size_t gltf_count_primitives(const gltf *gltf, size_t mesh)
{
    return gltf->meshes[mesh].primitives.size();
}

gltf_primitive gltf_get_primitive(const gltf *gltf, size_t mesh, size_t primitive)
{
    const tinygltf::Primitive &found = gltf->meshes[mesh].primitives[primitive];
    const int *positions = find(found.attributes, "POSITION");
    return {found.mode, positions ? *positions : -1, found.indices};
}

gltf_accessor gltf_get_accessor(const gltf *gltf, size_t accessor)
{
    const tinygltf::Accessor &found = gltf->accessors[accessor];
    gltf_accessor result = {};
    result.values = {found.bufferView, found.componentType, found.byteOffset};
    result.count = found.count;
    result.width = tinygltf::GetNumComponentsInType(static_cast<uint32_t>(found.type));
    result.is_normalized = found.normalized;
    if (found.sparse.isSparse) {
        const auto &indices = found.sparse.indices;
        const auto &values = found.sparse.values;
        result.sparse_count = static_cast<size_t>(found.sparse.count);
        result.sparse_indices = {indices.bufferView, indices.componentType,
                                 static_cast<size_t>(indices.byteOffset)};
        result.sparse_values = {values.bufferView, found.componentType,
                                static_cast<size_t>(values.byteOffset)};
    }
    return result;
}

gltf_view gltf_get_view(const gltf *gltf, size_t view)
{
    const tinygltf::BufferView &found = gltf->bufferViews[view];
    gltf_view result = {found.buffer, found.byteOffset, found.byteLength, found.byteStride, nullptr, 0};
    auto buffer = static_cast<size_t>(found.buffer);
    if (buffer < gltf->buffers.size() && gltf->buffers[buffer].data.size() > 1) { /* one byte is a stand-in */
        result.decoded = gltf->buffers[buffer].data.data();
        result.decoded_length = gltf->buffers[buffer].data.size();
    }
    return result;
}
