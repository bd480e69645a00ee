#include "draco_shim.h"

#include <draco/compression/decode.h>

#include <exception>
#include <memory>

struct sio_draco {
    std::unique_ptr<draco::Mesh> mesh;
};

sio_draco *sio_draco_decode(const uint8_t *bytes, size_t size, sinew_error *error) {
    error->code = SINEW_ERROR_BAD_DATA;
    const char *format = "the Draco data is damaged (%s)";
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
        if (decoded.ok()) {
            auto *result = new sio_draco{std::move(decoded).value()};
            error->code = SINEW_OK;
            return result;
        }
        snprintf(error->message, sizeof error->message, format, decoded.status().error_msg());
    } catch (const std::exception &exception) {
        snprintf(error->message, sizeof error->message, format, exception.what());
    }
    return nullptr;
}

void sio_draco_free(sio_draco *mesh) {
    delete mesh;
}

uint32_t sio_draco_vertex_count(const sio_draco *mesh) {
    return mesh->mesh->num_points();
}

uint32_t sio_draco_triangle_count(const sio_draco *mesh) {
    return mesh->mesh->num_faces();
}

void sio_draco_triangles(const sio_draco *mesh, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < mesh->mesh->num_faces(); ++face) {
        for (draco::PointIndex corner : mesh->mesh->face(face)) *indices++ = corner.value();
    }
}

bool sio_draco_attribute(sio_draco *mesh, uint32_t id, uint32_t width, float *values) {
    int index = mesh->mesh->GetAttributeIdByUniqueId(id);
    draco::PointAttribute *attribute = index < 0 ? nullptr : mesh->mesh->attribute(index);
    if (!attribute || attribute->num_components() != width) return false;
    attribute->set_normalized(false);
    for (draco::PointIndex point(0); point < mesh->mesh->num_points(); ++point, values += width) {
        draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size() || !attribute->ConvertValue(value, values))
            return false;
    }
    return true;
}
