// The crowd: one instanced draw for each surface, and a pawn for each member whose pose is not sent.
import {
    BufferAttribute,
    type BufferGeometry,
    CapsuleGeometry,
    CircleGeometry,
    Color,
    Group,
    InstancedBufferAttribute,
    InstancedMesh,
    type Material,
    MeshBasicMaterial,
    MeshLambertMaterial,
} from "three";
import type { Arrays, Frame } from "../protocol";
import type { Assets } from "./assets";
import { dispose } from "./dispose";
import { SkinTexture } from "./skinning";

export const LOD_COLOURS = [
    "#5fd6b4",
    "#6aa9ff",
    "#f2c14e",
    "#f4805c",
    "#d779e8",
    "#a3d95b",
    "#ff8fb1",
    "#b0b7c6",
];

const TINTS = LOD_COLOURS.map((colour) => new Color(colour));
const PLAIN = new Color(1, 1, 1);

export class Crowd {
    readonly object = new Group();
    private skin: SkinTexture;
    private materials: Material[] = [];
    /** For the colours of the levels, which textures would muddy. */
    private blank: Material;
    private capacity = 0;
    private surfaces: InstancedMesh[] = [];
    private markers: { pawns: InstancedMesh; shadows: InstancedMesh } | null = null;

    constructor(private assets: Assets) {
        this.skin = new SkinTexture(assets.scene.joints);
        const flatShading = assets.scene.surfaces.some(({ normals }) => !normals);
        this.blank = this.skin.drive(new MeshLambertMaterial({ flatShading }));
    }

    update(frame: Frame, arrays: Arrays, tinted: boolean): void {
        const count = frame.crowd?.count ?? 0;
        this.object.visible = count > 0;
        if (count > this.capacity) this.grow(2 ** Math.ceil(Math.log2(count)));
        if (count === 0 || !this.markers) return;

        const posed = this.surfaces.length > 0 ? (frame.crowd?.posed ?? 0) : 0;
        const { pawns, shadows } = this.markers;
        const stand = (mesh: InstancedMesh, index: number, member: number) =>
            mesh.instanceMatrix.array.set(
                arrays.crowd.subarray(4 * member, 4 * member + 3),
                16 * index + 12,
            );
        for (let member = 0; member < count; member++) {
            const tint = tinted ? TINTS[arrays.crowd[4 * member + 3] % TINTS.length] : PLAIN;
            stand(shadows, member, member);
            if (member < posed) {
                this.surfaces[0].setColorAt(member, tint);
            } else {
                stand(pawns, member - posed, member);
                pawns.setColorAt(member - posed, tint);
            }
        }
        this.skin.set(arrays.crowdSkin);
        shadows.count = count;
        pawns.count = count - posed;
        this.surfaces.forEach((surface, index) => {
            surface.count = posed;
            surface.material = tinted ? this.blank : this.materials[index];
        });
        shadows.instanceMatrix.needsUpdate = pawns.instanceMatrix.needsUpdate = true;
        for (const { instanceColor } of [pawns, ...this.surfaces])
            if (instanceColor) instanceColor.needsUpdate = true;
    }

    dispose(): void {
        this.clear();
        this.object.removeFromParent();
        this.skin.dispose();
    }

    private clear(): void {
        [...this.object.children].forEach(dispose);
        for (const material of [this.blank, ...this.materials]) material.dispose();
    }

    private grow(capacity: number): void {
        this.clear();
        this.capacity = capacity;
        const colours = () => new InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
        const add = (
            geometry: BufferGeometry,
            material: Material,
            colour: InstancedBufferAttribute | null,
        ) => {
            const mesh = new InstancedMesh(geometry, material, capacity);
            mesh.instanceColor = colour;
            mesh.frustumCulled = false;
            this.object.add(mesh);
            return mesh;
        };
        const { assets } = this;
        const shared = colours();
        this.surfaces = assets.scene.surfaces
            .filter((surface) => surface.indices.length > 0)
            .map((surface) =>
                add(assets.geometry(surface), this.skin.drive(assets.material(surface)), shared),
            );

        this.materials = this.surfaces.map(({ material }) => material as Material);

        const { size } = assets.scene;
        const pawn = new CapsuleGeometry(0.07 * size, 0.5 * size, 2, 6).translate(
            0,
            0.32 * size,
            0,
        );
        const disc = new CircleGeometry(0.2 * size, 16).rotateX(-Math.PI / 2);
        // Dark at its centre, which is its first vertex, and clear at its rim.
        const shade = new BufferAttribute(new Float32Array(4 * disc.attributes.position.count), 4);
        disc.setAttribute("color", shade.setW(0, 0.6));
        this.markers = {
            pawns: add(pawn, new MeshLambertMaterial(), colours()),
            shadows: add(
                disc,
                new MeshBasicMaterial({
                    vertexColors: true,
                    transparent: true,
                    depthWrite: false,
                }),
                null,
            ),
        };
    }
}
