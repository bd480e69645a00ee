// In the page: a Crowd must draw what three.js's own skinning does.
import { loadModel, World } from "sinew";
import { Crowd } from "sinew/three";
import * as THREE from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import { parse } from "./cases/mixers.mjs";

const [WIDTH, HEIGHT] = [320, 120];
const TIMES = [0.15, 0.5, 0.85];

function draw(renderer, ...objects) {
    const camera = new THREE.OrthographicCamera(-4, 4, 2.5, -0.5, -10, 10);
    const sun = new THREE.DirectionalLight(0xffffff, 3);
    sun.position.set(2, 1, 4);
    const wall = new THREE.Mesh(
        new THREE.PlaneGeometry(9, 9).translate(0, 0, -1),
        new THREE.MeshLambertMaterial({ color: 0x2040ff }),
    );
    sun.castShadow = wall.receiveShadow = true;
    const scene = new THREE.Scene().add(sun, wall, new THREE.AmbientLight(0xff0000, 2), ...objects);
    renderer.render(scene, camera);
    const pixels = new Uint8Array(4 * WIDTH * HEIGHT);
    const gl = renderer.getContext();
    gl.readPixels(0, 0, WIDTH, HEIGHT, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    return { pixels, calls: renderer.info.render.calls };
}

function differing(a, b) {
    let count = 0;
    for (let at = 0; at < a.length; at += 4)
        count += [0, 1, 2].some((k) => Math.abs(a[at + k] - b[at + k]) > 12);
    return count;
}

export async function compareCrowd(bytes, clip) {
    const renderer = new THREE.WebGLRenderer();
    renderer.setSize(WIDTH, HEIGHT);
    renderer.shadowMap.enabled = true;
    const [gltf, model] = [await parse(bytes), await loadModel(bytes, { exact: true })];
    gltf.scene.traverse((object) => {
        object.castShadow = true;
        if (object.material) object.material.side = THREE.DoubleSide;
    });
    const world = new World();
    const copies = TIMES.map((time, index) => {
        const copy = clone(gltf.scene);
        copy.position.x = 2.4 * (index - 1);
        copy.rotation.y = 0.4 * index;
        copy.scale.setScalar(1 - 0.1 * index);
        const mixer = new THREE.AnimationMixer(copy);
        mixer.clipAction(gltf.animations.find(({ name }) => name === clip)).play();
        mixer.update(time);
        const character = world.add(model);
        character.play(clip, { start: time });
        character.place(copy);
        return copy;
    });
    world.step(0);
    const crowd = new Crowd(gltf, model, 50);
    crowd.castShadow = true;
    crowd.update(world.characters.slice(2));
    const one = draw(renderer, crowd);
    crowd.update(world.characters);
    const [ours, theirs, empty] = [
        draw(renderer, crowd),
        draw(renderer, ...copies),
        draw(renderer),
    ];
    return {
        covered: differing(theirs.pixels, empty.pixels),
        wrong: differing(ours.pixels, theirs.pixels),
        meshes: crowd.children.length,
        calls: [one, ours, theirs].map(({ calls }) => calls - empty.calls),
    };
}
