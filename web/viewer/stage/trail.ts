// The path that root motion has taken, as a ribbon that fades with age.
import { BufferAttribute, BufferGeometry, DoubleSide, Mesh, MeshBasicMaterial } from "three";

const MOST_POINTS = 2048;

export class Trail {
    readonly object: Mesh;
    private positions = new BufferAttribute(new Float32Array(6 * MOST_POINTS), 3);
    private colours = new BufferAttribute(new Float32Array(8 * MOST_POINTS).fill(1), 4);

    constructor() {
        const geometry = new BufferGeometry()
            .setAttribute("position", this.positions)
            .setAttribute("color", this.colours);
        const quads = Array.from({ length: MOST_POINTS - 1 }, (_, quad) =>
            [0, 1, 2, 2, 1, 3].map((corner) => 2 * quad + corner),
        );
        geometry.setIndex(quads.flat());
        const material = new MeshBasicMaterial({
            color: 0xf2c14e,
            vertexColors: true,
            transparent: true,
            depthWrite: false,
            side: DoubleSide,
        });
        this.object = new Mesh(geometry, material);
        this.object.frustumCulled = false;
    }

    update(points: Float32Array, width: number): void {
        const total = points.length / 3;
        let count = 0;
        // From the newest back, leaving out those at which it stood still.
        for (
            let index = total - 2, from = total - 1;
            index >= 0 && count < MOST_POINTS - 1;
            index--
        ) {
            const dx = points[3 * index] - points[3 * from];
            const dz = points[3 * index + 2] - points[3 * from + 2];
            const length = Math.hypot(dx, dz);
            if (length < width) continue;
            for (const point of count === 0 ? [from, index] : [index]) {
                const [x, y, z] = points.subarray(3 * point, 3 * point + 3);
                for (const side of [0, 1]) {
                    const out = ((side - 0.5) * width) / length;
                    this.positions.setXYZ(2 * count + side, x + out * dz, y, z - out * dx);
                    this.colours.setW(2 * count + side, 0.1 + (0.8 * point) / total);
                }
                count++;
            }
            from = index;
        }
        this.object.geometry.setDrawRange(0, 6 * Math.max(count - 1, 0));
        this.positions.needsUpdate = this.colours.needsUpdate = true;
    }
}
