// A scene's geometry and images, fetched and turned into what three.js draws.
import {
    BufferAttribute,
    BufferGeometry,
    ClampToEdgeWrapping,
    DoubleSide,
    FrontSide,
    MeshStandardMaterial,
    MirroredRepeatWrapping,
    RepeatWrapping,
    SRGBColorSpace,
    Texture,
} from "three";
import type { Material, Scene, Span, Surface } from "../protocol";

const WRAPS = {
    repeat: RepeatWrapping,
    clamp: ClampToEdgeWrapping,
    mirror: MirroredRepeatWrapping,
};

/** 32 textures of 4096 by 4096, which take 2 GiB. */
const MOST_PIXELS = 2 ** 29;

async function download(url: string): Promise<Response> {
    const response = await fetch(url, { cache: "no-store" });
    if (!response.ok) throw new Error(`${url}: ${response.status} ${response.statusText}`);
    return response;
}

async function loadImage(url: string): Promise<ImageBitmap> {
    const blob = await (await download(url)).blob();
    return createImageBitmap(blob, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
}

/** One at a time, since a small file can hold any number of huge images. */
async function loadImages(scene: Scene, report: (problem: string) => void) {
    const images: (ImageBitmap | null)[] = scene.images.map(() => null);
    const used = new Set(scene.materials.map((material) => material.image));
    let pixels = 0;
    for (const [index, { name, url }] of scene.images.entries()) {
        if (!url || !used.has(index)) continue;
        const label = name ? `"${name}"` : index;
        if (pixels >= MOST_PIXELS) {
            report(`Images from ${label} on are left out: the limit is ${MOST_PIXELS} pixels.`);
            break;
        }
        try {
            const image = (images[index] = await loadImage(url));
            pixels += image.width * image.height;
        } catch {
            report(`The image ${label} could not be read.`);
        }
    }
    return images;
}

export class Assets {
    private textures = new Map<string, Texture>();

    private constructor(
        readonly scene: Scene,
        private bytes: ArrayBuffer,
        private images: (ImageBitmap | null)[],
    ) {}

    /** An image that cannot be read is reported, and leaves its materials plain. */
    static async load(scene: Scene, report: (problem: string) => void): Promise<Assets> {
        const images = loadImages(scene, report);
        const bytes = await (await download(scene.geometry)).arrayBuffer();
        return new Assets(scene, bytes, await images);
    }

    floats(span: Span): Float32Array {
        return new Float32Array(this.bytes, span.offset, span.length);
    }

    geometry(surface: Surface): BufferGeometry {
        const integers = (span: Span) => new Uint32Array(this.bytes, span.offset, span.length);
        const geometry = new BufferGeometry();
        const add = (name: string, span: Span | null, size: number) => {
            if (span) geometry.setAttribute(name, new BufferAttribute(this.floats(span), size));
        };
        add("position", surface.positions, 3);
        add("normal", surface.normals, 3);
        add("uv", surface.uvs, 2);
        add("color", surface.colors, 4);
        add("weights", surface.weights, 4);
        geometry.setAttribute("joints", new BufferAttribute(integers(surface.joints), 4));
        if (surface.indices.length > 0)
            geometry.setIndex(new BufferAttribute(integers(surface.indices), 1));
        return geometry;
    }

    material(surface: Surface): MeshStandardMaterial {
        const material = new MeshStandardMaterial({
            color: 0xc4c8d0,
            roughness: 0.72,
            flatShading: !surface.normals,
            vertexColors: surface.colors !== null,
        });
        if (surface.material < 0) return material;
        const source = this.scene.materials[surface.material];
        material.color.fromArray(source.color);
        material.side = source.doubleSided ? DoubleSide : FrontSide;
        material.map = surface.uvs && this.texture(source);
        if (source.alpha !== "opaque") material.opacity = source.color[3];
        material.transparent = source.alpha === "blend";
        // Blended surfaces write depth, as avatars' hair expects, so their clear parts are cut away.
        material.alphaTest = { opaque: 0, mask: source.cutoff, blend: 0.02 }[source.alpha];
        return material;
    }

    dispose(): void {
        for (const texture of this.textures.values()) texture.dispose();
        for (const image of this.images) image?.close();
    }

    private texture({ image, wrap }: Material): Texture | null {
        const bitmap = this.images[image];
        if (!bitmap) return null;
        const key = `${image} ${wrap.join()}`;
        let texture = this.textures.get(key);
        if (!texture) {
            texture = new Texture(bitmap, undefined, WRAPS[wrap[0]], WRAPS[wrap[1]]);
            texture.colorSpace = SRGBColorSpace;
            texture.flipY = false;
            texture.anisotropy = 4;
            texture.needsUpdate = true;
            this.textures.set(key, texture);
        }
        return texture;
    }
}
