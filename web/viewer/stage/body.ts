// The watched character's surfaces: morphed here, and skinned on the GPU.
import {
    BufferAttribute,
    type BufferGeometry,
    Group,
    Mesh,
    MeshDepthMaterial,
    Points,
    PointsMaterial,
} from "three";
import type { Arrays, Surface } from "../protocol";
import type { Assets } from "./assets";
import { dispose } from "./dispose";
import { SkinTexture } from "./skinning";

type Morpher = (weights: Float32Array) => void;

// Targets are sparse and most weigh nothing, so adding them up here is cheap however many there are.
function morpher(
    assets: Assets,
    surface: Surface,
    geometry: BufferGeometry,
    part: "positions" | "normals",
): Morpher[] {
    const span = surface[part];
    if (!span || !surface.targets.some((target) => target[part])) return [];
    const rest = assets.floats(span);
    const morphed = rest.slice();
    const attribute = new BufferAttribute(morphed, 3);
    geometry.setAttribute(part === "positions" ? "position" : "normal", attribute);
    let applied = surface.targets.map(() => 0);
    const morph: Morpher = (weights) => {
        const wanted = surface.targets.map((target) => weights[target.morph]);
        if (wanted.every((weight, index) => weight === applied[index])) return;
        applied = wanted;
        morphed.set(rest);
        surface.targets.forEach((target, index) => {
            if (wanted[index] === 0 || !target[part]) return;
            const offsets = assets.floats(target[part]);
            for (let i = 0; i < offsets.length; i++)
                morphed[3 * target.firstVertex + i] += wanted[index] * offsets[i];
        });
        attribute.needsUpdate = true;
    };
    return [morph];
}

export class Body {
    readonly object = new Group();
    private skin: SkinTexture;
    private morphers: Morpher[] = [];

    constructor(assets: Assets) {
        this.skin = new SkinTexture(assets.scene.joints);
        for (const surface of assets.scene.surfaces) {
            const geometry = assets.geometry(surface);
            this.morphers.push(
                ...morpher(assets, surface, geometry, "positions"),
                ...morpher(assets, surface, geometry, "normals"),
            );
            const drawn = geometry.index
                ? new Mesh(geometry, this.skin.drive(assets.material(surface)))
                : new Points(
                      geometry,
                      this.skin.drive(new PointsMaterial({ size: 3, sizeAttenuation: false })),
                  );
            drawn.customDepthMaterial = this.skin.drive(new MeshDepthMaterial());
            drawn.castShadow = drawn instanceof Mesh;
            drawn.frustumCulled = false;
            this.object.add(drawn);
        }
    }

    update(arrays: Arrays): void {
        this.skin.set(arrays.skin);
        for (const morph of this.morphers) morph(arrays.morphs);
    }

    dispose(): void {
        dispose(this.object);
        this.skin.dispose();
    }
}
