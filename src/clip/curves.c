/* Adds curves to a clip of either form, leaving its bones' keys as they are. */
#include "clip/format.h"

#include <string.h>

static bool is_replaced(const sinew_track *own, const sinew_track *curves, uint32_t count) {
    for (uint32_t i = 0; own->channel == SINEW_CHANNEL_CURVE && i < count; i++) {
        if (strcmp(own->name, curves[i].name) == 0) return true;
    }
    return false;
}

static sinew_result add_curves(const sinew_clip *clip, const sinew_track *curves, uint32_t count,
                               sn_arena *scratch, sinew_clip **out, sinew_error *error) {
    sinew_track *tracks;
    ALLOCATE(tracks, scratch, (size_t)clip->track_count + count, error);
    sn_clip_parts parts = sn_clip_parts_of(clip);
    parts.tracks = tracks;
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (!is_replaced(&clip->tracks[i], curves, count))
            tracks[parts.track_count++] = clip->tracks[i];
    }
    for (uint32_t i = 0; i < count; i++) tracks[parts.track_count++] = curves[i];
    if (!(clip->header.flags & SN_CLIP_COMPRESSED)) return sn_clip_build(&parts, out, error);

    sn_blob_writer writer;
    sn_blob_begin(&writer, sn_asset_allocator(clip));
    for (uint32_t section = SECTION_ENTRIES; section <= SECTION_FRAMES; section++) {
        uint32_t size;
        const void *bytes = sn_blob_section(&clip->asset.blob, section, 1, &size);
        sn_blob_append(&writer, section, bytes, size, 1);
    }
    sn_clip_header header = clip->header;
    header.keyed_tracks = 0;
    return sn_clip_finish(&writer, SINEW_OK, &parts, header, out, error);
}

sinew_result sn_clip_add_curves(const sinew_clip *clip, const sinew_track *curves, uint32_t count,
                                sinew_clip **out, sinew_error *error) {
    sn_work work = sn_work_begin(sn_asset_allocator(clip));
    return sn_work_end(&work, add_curves(clip, curves, count, &work.scratch, out, error));
}
