#include "draco_shim.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <exception>
#include <memory>
#include <new>

struct sio_draco {
    std::unique_ptr<draco::Mesh> mesh;
};

namespace {

/* About what Draco's tables take, in bytes. */
constexpr uint64_t face_cost = 64, seam_cost = 32, point_cost = 16;

/* 0 if it is cut short, which the decoder then finds too. */
uint64_t read_count(draco::DecoderBuffer &buffer, uint16_t first_version_with_varints) {
    uint32_t count = 0;
    bool read = buffer.bitstream_version() < first_version_with_varints
                    ? buffer.Decode(&count)
                    : draco::DecodeVarint(&count, &buffer);
    return read ? count : 0;
}

uint64_t sequential_cost(draco::DecoderBuffer buffer) {
    uint64_t faces = read_count(buffer, DRACO_BITSTREAM_VERSION(2, 2));
    return faces * face_cost + read_count(buffer, DRACO_BITSTREAM_VERSION(2, 2)) * point_cost;
}

uint64_t edgebreaker_cost(draco::DecoderBuffer buffer) {
    const uint16_t varints = DRACO_BITSTREAM_VERSION(2, 0);
    if (buffer.bitstream_version() < DRACO_BITSTREAM_VERSION(2, 2)) read_count(buffer, varints);
    uint64_t vertices = read_count(buffer, varints);
    uint64_t faces = read_count(buffer, varints);
    uint8_t seams = 0;
    buffer.Decode(&seams);
    return faces * (face_cost + seams * seam_cost) + vertices * point_cost * (1U + seams);
}

/* Draco allocates whatever a stream declares, so this reads the counts just before it does. */
template <class Decoder, uint64_t (*ConnectivityCost)(draco::DecoderBuffer)>
class Thrifty : public Decoder {
  public:
    explicit Thrifty(sio_draco_budget *budget) : budget_(budget) {
    }

  protected:
    bool DecodeConnectivity() override {
        return affords(ConnectivityCost(*this->buffer())) && Decoder::DecodeConnectivity();
    }

    /* Each value is held twice, as it is stored and as it is meant. */
    bool DecodeAllAttributes() override {
        const draco::Mesh &mesh = *this->mesh();
        for (int i = 0; i < mesh.num_attributes(); i++) {
            const draco::PointAttribute &attribute = *mesh.attribute(i);
            uint64_t size = 4 + static_cast<uint64_t>(draco::DataTypeLength(attribute.data_type()));
            if (!affords(mesh.num_points() * (4 + attribute.num_components() * size))) return false;
        }
        return Decoder::DecodeAllAttributes();
    }

  private:
    bool affords(uint64_t bytes) {
        budget_->needed += bytes;
        return budget_->needed <= budget_->most;
    }

    sio_draco_budget *budget_;
};

draco::Status decode(draco::DecoderBuffer buffer, sio_draco_budget *budget, draco::Mesh *mesh) {
    draco::DecoderBuffer start = buffer;
    draco::DracoHeader header{};
    DRACO_RETURN_IF_ERROR(draco::PointCloudDecoder::DecodeHeader(&start, &header));
    const draco::DecoderOptions options;
    if (header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return Thrifty<draco::MeshSequentialDecoder, sequential_cost>(budget).Decode(options,
                                                                                     &buffer, mesh);
    if (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        return Thrifty<draco::MeshEdgebreakerDecoder, edgebreaker_cost>(budget).Decode(
            options, &buffer, mesh);
    return {draco::Status::DRACO_ERROR, "its method is unknown"};
}

} // namespace

sio_draco *sio_draco_decode(const uint8_t *bytes, size_t size, sio_draco_budget *budget,
                            sinew_error *error) {
    error->code = SINEW_ERROR_BAD_DATA;
    const char *format = "the Draco data is damaged (%s)";
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(bytes), size);
        auto mesh = std::make_unique<draco::Mesh>();
        const draco::Status status = decode(buffer, budget, mesh.get());
        if (status.ok()) {
            auto *result = new sio_draco{std::move(mesh)};
            error->code = SINEW_OK;
            return result;
        }
        snprintf(error->message, sizeof error->message, format, status.error_msg());
    } catch (const std::bad_alloc &) {
        error->code = SINEW_ERROR_OUT_OF_MEMORY;
        snprintf(error->message, sizeof error->message, "out of memory");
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
