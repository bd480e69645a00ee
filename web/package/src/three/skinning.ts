// Makes three.js's materials skin each instance by its own rows of a texture.
import { DataTexture, FloatType, type Material, RGBAFormat } from "three";

/** In texels: a whole number of matrices, and within what WebGL 2 guarantees. */
const WIDTH = 1536;

const DECLARATIONS = `
uniform highp sampler2D sinewTexture;
uniform ivec2 sinewJoints; // How many an instance has, and the first of this mesh's.

mat3x4 sinewRows(float joint) {
    int texel = 3 * (gl_InstanceID * sinewJoints.x + sinewJoints.y + int(joint));
    ivec2 at = ivec2(texel % ${WIDTH}, texel / ${WIDTH});
    return mat3x4(texelFetch(sinewTexture, at, 0), texelFetch(sinewTexture, at + ivec2(1, 0), 0),
                  texelFetch(sinewTexture, at + ivec2(2, 0), 0));
}`;

const RIGID = `
void main() {
    mat3x4 sinewSkin = sinewRows(0.0);`;

const SKINNED = `
attribute vec4 skinIndex;
attribute vec4 skinWeight;

void main() {
    mat3x4 sinewSkin = skinWeight.x * sinewRows(skinIndex.x);
    if (skinWeight.y > 0.0) sinewSkin += skinWeight.y * sinewRows(skinIndex.y);
    if (skinWeight.z > 0.0) sinewSkin += skinWeight.z * sinewRows(skinIndex.z);
    if (skinWeight.w > 0.0) sinewSkin += skinWeight.w * sinewRows(skinIndex.w);`;

const NORMALS = `
    objectNormal = vec4(objectNormal, 0.0) * sinewSkin;
    #ifdef USE_TANGENT
    objectTangent = vec4(objectTangent, 0.0) * sinewSkin;
    #endif`;

const POSITIONS = "transformed = vec4(transformed, 1.0) * sinewSkin;";

export class SkinTexture {
    readonly floats: Float32Array;
    readonly texture: DataTexture;

    constructor(
        private joints: number,
        instances: number,
    ) {
        const rows = Math.max(1, Math.ceil((3 * joints * instances) / WIDTH));
        this.floats = new Float32Array(4 * WIDTH * rows);
        this.texture = new DataTexture(this.floats, WIDTH, rows, RGBAFormat, FloatType);
    }

    drive<M extends Material>(material: M, firstJoint: number, skinned: boolean): M {
        material.customProgramCacheKey = () => `sinew ${skinned}`;
        material.onBeforeCompile = (shader) => {
            shader.uniforms.sinewTexture = { value: this.texture };
            shader.uniforms.sinewJoints = { value: [this.joints, firstJoint] };
            shader.vertexShader = shader.vertexShader
                .replace("void main() {", DECLARATIONS + (skinned ? SKINNED : RIGID))
                .replace("#include <skinnormal_vertex>", NORMALS)
                .replace("#include <skinning_vertex>", POSITIONS);
        };
        return material;
    }
}
