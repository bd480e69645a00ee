// The bones, joints and sockets of the watched character.
import {
    AxesHelper,
    type BufferGeometry,
    Group,
    IcosahedronGeometry,
    InstancedMesh,
    LatheGeometry,
    Matrix4,
    MeshLambertMaterial,
    Quaternion,
    Vector2,
    Vector3,
} from "three";
import type { Arrays, Scene } from "../protocol";
import { clamp } from "../ui/format";
import { dispose } from "./dispose";
import { readMatrix } from "./skinning";

const UP = new Vector3(0, 1, 0);
const matrix = new Matrix4();
const turn = new Quaternion();
const scale = new Vector3();
const along = new Vector3();

function instances(geometry: BufferGeometry, color: number, count: number): InstancedMesh {
    const mesh = new InstancedMesh(
        geometry,
        new MeshLambertMaterial({ color, flatShading: true }),
        count,
    );
    mesh.frustumCulled = false;
    mesh.castShadow = true;
    return mesh;
}

export class Skeleton {
    readonly object = new Group();
    readonly bones = new Group();
    private shafts: InstancedMesh;
    private joints: InstancedMesh;
    private sockets: AxesHelper[];
    /** The axes of one bone. */
    private pointer: AxesHelper;
    private positions: Vector3[];

    constructor(private scene: Scene) {
        const outline = [new Vector2(0, 0), new Vector2(1, 0.18), new Vector2(0, 1)];
        this.shafts = instances(new LatheGeometry(outline, 4), 0x6fdcc0, scene.bones.length);
        this.joints = instances(new IcosahedronGeometry(1, 1), 0xf2f5fa, scene.bones.length);
        this.sockets = scene.sockets.map(() => new AxesHelper());
        this.pointer = new AxesHelper();
        this.positions = scene.bones.map(() => new Vector3());
        this.bones.add(this.shafts, this.joints);
        this.object.add(this.bones, this.pointer, ...this.sockets);
    }

    update(arrays: Arrays, showSockets: boolean, bone: number): void {
        const { size, bones } = this.scene;
        bones.forEach(({ parent }, index) => {
            const end = this.positions[index].setFromMatrixPosition(
                readMatrix(arrays.bones, index, matrix),
            );
            const start = parent < 0 ? end : this.positions[parent];
            const length = along.subVectors(end, start).length();
            // A root that stays behind while the hips travel would be a beam across the stage.
            const width =
                length > 0.3 * size ? 0.0012 * size : Math.min(0.11 * length, 0.011 * size);
            turn.setFromUnitVectors(UP, length > 0 ? along.divideScalar(length) : UP);
            this.shafts.setMatrixAt(
                index,
                matrix.compose(start, turn, scale.set(width, length, width)),
            );
            scale.setScalar(clamp(0.16 * length, 0.002 * size, 0.0065 * size));
            this.joints.setMatrixAt(index, matrix.compose(end, turn, scale));
        });
        this.shafts.instanceMatrix.needsUpdate = this.joints.instanceMatrix.needsUpdate = true;

        const place = (axes: AxesHelper, matrices: Float32Array, index: number, shown: boolean) => {
            axes.visible = shown;
            if (!shown) return;
            readMatrix(matrices, index, matrix).decompose(axes.position, axes.quaternion, scale);
            axes.scale.setScalar(0.06 * size);
        };
        this.sockets.forEach((axes, index) => place(axes, arrays.sockets, index, showSockets));
        place(this.pointer, arrays.bones, bone, bone >= 0 && bone < bones.length);
    }

    /** The axes that are shown, with the names to write beside them. */
    labels(bone: number): { name: string; axes: AxesHelper }[] {
        const labels = this.sockets.map((axes, index) => ({
            name: this.scene.sockets[index].name,
            axes,
        }));
        labels.push({ name: this.scene.bones[bone]?.name ?? "", axes: this.pointer });
        return labels.filter(({ axes }) => axes.visible);
    }

    /** Where each joint's ball is drawn, in model space. */
    drawnJoints(): { name: string; position: number[] }[] {
        return this.scene.bones.map(({ name }, index) => {
            this.joints.getMatrixAt(index, matrix);
            return { name, position: matrix.elements.slice(12, 15) };
        });
    }

    dispose(): void {
        dispose(this.object);
    }
}
