import { type BufferGeometry, InstancedMesh, type Material, type Object3D } from "three";

interface Drawn {
    geometry?: BufferGeometry;
    material?: Material;
}

/** Takes an object off the stage, and frees what it and its children hold on the GPU. */
export function dispose(object: Object3D): void {
    object.removeFromParent();
    object.traverse((child) => {
        (child as Drawn).geometry?.dispose();
        (child as Drawn).material?.dispose();
        child.customDepthMaterial?.dispose();
        if (child instanceof InstancedMesh) child.dispose();
    });
}
