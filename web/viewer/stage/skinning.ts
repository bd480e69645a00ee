// Skinning on the GPU with the native process's matrices, for one character or for instances.
import { DataTexture, FloatType, type Material, type Matrix4, RGBAFormat } from "three";

const WIDTH = 1536; // Texels: a whole number of matrices.

const DECLARATIONS = `
uniform highp sampler2D skinTexture;
uniform int skinJoints;
attribute uvec4 joints;
attribute vec4 weights;

mat3x4 jointRows(uint joint) {
    int texel = 3 * (gl_InstanceID * skinJoints + int(joint));
    ivec2 at = ivec2(texel % ${WIDTH}, texel / ${WIDTH});
    return mat3x4(texelFetch(skinTexture, at, 0), texelFetch(skinTexture, at + ivec2(1, 0), 0),
                  texelFetch(skinTexture, at + ivec2(2, 0), 0));
}

void main() {
    mat3x4 skinRows = weights.x * jointRows(joints.x);
    if (weights.y > 0.0) skinRows += weights.y * jointRows(joints.y);
    if (weights.z > 0.0) skinRows += weights.z * jointRows(joints.z);
    if (weights.w > 0.0) skinRows += weights.w * jointRows(joints.w);`;

/** The matrix at `index` of an array of them, as the protocol lays them out. */
export function readMatrix(floats: Float32Array, index: number, out: Matrix4): Matrix4 {
    const [a, b, c, d, e, f, g, h, i, j, k, l] = floats.subarray(12 * index, 12 * index + 12);
    return out.set(a, b, c, d, e, f, g, h, i, j, k, l, 0, 0, 0, 1);
}

/** The skin matrices of each instance in turn. */
export class SkinTexture {
    private floats = new Float32Array(0);
    private uniform: { value: DataTexture | null } = { value: null };

    constructor(private joints: number) {}

    set(matrices: Float32Array): void {
        const rows = Math.max(1, Math.ceil(matrices.length / (4 * WIDTH)));
        if (!this.uniform.value || this.floats.length !== 4 * WIDTH * rows) {
            this.dispose();
            this.floats = new Float32Array(4 * WIDTH * rows);
            this.uniform.value = new DataTexture(this.floats, WIDTH, rows, RGBAFormat, FloatType);
        }
        this.floats.set(matrices);
        this.uniform.value.needsUpdate = true;
    }

    /** Makes one of three's materials skin with these matrices. */
    drive<M extends Material>(material: M): M {
        material.onBeforeCompile = (shader) => {
            shader.uniforms.skinTexture = this.uniform;
            shader.uniforms.skinJoints = { value: this.joints };
            shader.vertexShader = shader.vertexShader
                .replace("void main() {", DECLARATIONS)
                .replace(
                    "#include <beginnormal_vertex>",
                    "vec3 objectNormal = vec4(normal, 0.0) * skinRows;",
                )
                .replace(
                    "#include <begin_vertex>",
                    "vec3 transformed = vec4(position, 1.0) * skinRows;",
                );
        };
        return material;
    }

    dispose(): void {
        this.uniform.value?.dispose();
    }
}
