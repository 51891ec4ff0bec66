#include "nav/obj_parser.h"

#include <istream>
#include <tiny_obj_loader.h>
#include <vector>

namespace
{

struct parser : std::streambuf {
    const obj_callbacks *callbacks = nullptr;
    void *context = nullptr;
    std::vector<int> corners;

    int_type underflow() override
    {
        size_t length = 0;
        char *line = callbacks->next_line(context, &length);
        if (!line) return traits_type::eof();
        setg(line, line, line + length);
        return traits_type::to_int_type(*line);
    }
};

void report_vertex(void *data, float x, float y, float z, float /* weight */)
{
    auto *self = static_cast<parser *>(data);
    self->callbacks->vertex(self->context, x, y, z);
}

void report_face(void *data, tinyobj::index_t *indices, int count)
{
    auto *self = static_cast<parser *>(data);
    self->corners.clear();
    for (int i = 0; i < count; i++) self->corners.push_back(indices[i].vertex_index);
    self->callbacks->face(self->context, self->corners.data(), self->corners.size());
}

} // namespace

bool obj_parse(const obj_callbacks *callbacks, void *context)
{
    try {
        parser self;
        self.callbacks = callbacks;
        self.context = context;
        std::istream lines(&self);
        tinyobj::callback_t reports;
        reports.vertex_cb = report_vertex;
        reports.index_cb = report_face;
        return tinyobj::LoadObjWithCallback(lines, reports, &self);
    } catch (...) {
        return false;
    }
}
