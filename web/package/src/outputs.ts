// A character's pose as arrays. They are copies that JavaScript owns, as a view of WebAssembly's
// memory would be emptied when that grows, and would show another's data once it was freed.
import { rigOf } from "./assets.js";
import type { Rig } from "./types.js";
import { c, check, error, floatsAt, output, type Pointer, temporary, wordAt } from "./wasm.js";

export const MATRIX_FLOATS = 12;
const TRANSFORM_FLOATS = 10;

/** Each array is made when it is first asked for, and is kept up to date from then on. */
export class Outputs {
    #rig: Rig;
    #mesh: Pointer;
    #pose: Pointer = 0;
    #matrices: Float32Array | undefined;
    #morphWeights: Float32Array | undefined;
    #locals: Float32Array | undefined;

    constructor(
        private self: () => Pointer,
        rig: Rig,
    ) {
        this.#rig = rig;
        this.#mesh = c.sinew_mesh_retain(c.sinew_character_mesh(self()));
    }

    get rig(): Rig {
        return this.#rig;
    }

    matrices(): Float32Array {
        if (this.#matrices) return this.#matrices;
        return this.#copyMatrices(new Float32Array(this.#rig.bones.length * MATRIX_FLOATS));
    }

    morphWeights(): Float32Array {
        return (
            this.#morphWeights ?? this.#copyMorphWeights(new Float32Array(this.#rig.morphs.length))
        );
    }

    locals(): Float32Array {
        if (this.#locals) return this.#locals;
        return this.#copyLocals(new Float32Array(this.#rig.bones.length * TRANSFORM_FLOATS));
    }

    #copyMatrices(to: Float32Array): Float32Array {
        to.set(floatsAt(c.sinew_character_matrices(this.self()), to.length));
        return (this.#matrices = to);
    }

    #copyMorphWeights(to: Float32Array): Float32Array {
        to.set(floatsAt(c.sinew_character_morph_weights(this.self()), to.length));
        return (this.#morphWeights = to);
    }

    #copyLocals(to: Float32Array): Float32Array {
        if (!this.#pose) {
            check(c.sinew_pose_create(this.#mesh, output, error));
            this.#pose = wordAt(output);
        }
        const locals = temporary(to.byteLength);
        const result = c.sw_get_locals(this.self(), this.#pose, locals, error);
        if (!result) to.set(floatsAt(locals, to.length));
        check(result);
        return (this.#locals = to);
    }

    writeSkinMatrices(target: Float32Array, offset: number): void {
        const count = this.#rig.jointCount * MATRIX_FLOATS;
        const model = c.sinew_character_matrices(this.self());
        const skin = temporary(4 * count);
        const ALL_SKINS = -1;
        const result = c.sinew_skin_matrices(this.#mesh, ALL_SKINS, model, skin, error);
        if (!result) target.set(floatsAt(skin, count), offset);
        check(result);
    }

    refresh(): void {
        if (this.#matrices) this.#copyMatrices(this.#matrices);
        if (this.#morphWeights) this.#copyMorphWeights(this.#morphWeights);
        if (this.#locals) this.#copyLocals(this.#locals);
    }

    /** After a call that may have changed its mesh. The arrays stay if the rig is the same. */
    follow(): void {
        const mesh = c.sinew_character_mesh(this.self());
        if (mesh !== this.#mesh) {
            this.dispose();
            this.#mesh = c.sinew_mesh_retain(mesh);
            const rig = rigOf(mesh);
            if (JSON.stringify(rig) !== JSON.stringify(this.#rig)) {
                this.#rig = rig;
                this.#matrices = this.#morphWeights = this.#locals = undefined;
            }
        }
        this.refresh();
    }

    dispose(): void {
        c.sinew_pose_destroy(this.#pose);
        c.sinew_mesh_release(this.#mesh);
        this.#pose = this.#mesh = 0;
    }
}
