// One character on a Mixer, before a Crowd of the same. Open it as ?model=URL&count=400, or choose a file.
import { loadModel, World } from "sinew";
import { Crowd, Mixer } from "sinew/three";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const query = new URLSearchParams(location.search);
const count = Number(query.get("count") ?? 400);
const picker = /** @type {HTMLInputElement} */ (document.querySelector("input"));
const menu = /** @type {HTMLSelectElement} */ (document.querySelector("select"));
const status = /** @type {HTMLOutputElement} */ (document.querySelector("output"));

const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.shadowMap.enabled = true;
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(40, 1, 0.1, 200);
camera.position.set(2.5, 2.6, 6);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0.9, 0);

function resize() {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
}

function makeStage() {
    const scene = new THREE.Scene();
    scene.background = new THREE.Color(0x1d232c);
    scene.fog = new THREE.Fog(scene.background, 12, 45);
    const sun = new THREE.DirectionalLight(0xffffff, 2.2);
    sun.position.set(8, 16, 10);
    sun.castShadow = true;
    sun.shadow.mapSize.set(2048, 2048);
    sun.shadow.normalBias = 0.03;
    Object.assign(sun.shadow.camera, { left: -18, right: 18, top: 18, bottom: -18 });
    const floor = new THREE.Mesh(
        new THREE.PlaneGeometry(200, 200).rotateX(-Math.PI / 2),
        new THREE.MeshLambertMaterial({ color: 0x4b5666 }),
    );
    floor.receiveShadow = true;
    return scene.add(sun, floor, new THREE.HemisphereLight(0xffffff, 0x404858, 1.4));
}

let closeLast = () => {};

/** @param {string} url */
async function show(url) {
    const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
    const [gltf, model] = await Promise.all([loader.loadAsync(url), loadModel(url)]);
    if (!model.clips.length) throw new Error("This file has no clips.");
    const scale = 1.8 / new THREE.Box3().setFromObject(gltf.scene).getSize(new THREE.Vector3()).y;

    const mixer = new Mixer(gltf, model);
    gltf.scene.scale.setScalar(scale);
    gltf.scene.position.z = 1.5;
    gltf.scene.traverse((object) => (object.castShadow = true));
    menu.replaceChildren(...model.clips.map(({ name }) => new Option(name, name)));
    menu.onchange = () => mixer.character.play(menu.value, { fade: 0.25, loop: true });
    mixer.character.play(menu.value, { loop: true });

    const world = new World();
    const side = Math.ceil(Math.sqrt(count));
    const characters = Array.from({ length: count }, (_, index) => {
        const character = world.add(model);
        const { name, duration } = model.clips[index % Math.min(model.clips.length, 5)];
        character.play(name, { loop: true, start: Math.random() * duration });
        character.place({
            position: {
                x: 1.5 * ((index % side) - side / 2),
                y: 0,
                z: -1.5 * Math.floor(1 + index / side),
            },
            scale: { x: scale, y: scale, z: scale },
        });
        return character;
    });
    const crowd = new Crowd(gltf, model, count);
    crowd.castShadow = true;
    model.dispose();

    closeLast();
    closeLast = () => [mixer, crowd, world].forEach((each) => each.dispose());
    const scene = makeStage().add(gltf.scene, crowd);
    const timer = new THREE.Timer();
    renderer.setAnimationLoop(() => {
        const dt = Math.min(timer.update().getDelta(), 0.1);
        const start = performance.now();
        mixer.update(dt);
        world.step(dt);
        crowd.update(characters);
        const spent = performance.now() - start;
        controls.update();
        renderer.render(scene, camera);
        status.value = `${count + 1} characters, animated in ${spent.toFixed(1)} ms`;
    });
}

/** @param {Error} error */
function complain(error) {
    renderer.setAnimationLoop(null);
    status.value = error.message;
}

resize();
addEventListener("resize", resize);
picker.onchange = () =>
    picker.files?.[0] && show(URL.createObjectURL(picker.files[0])).catch(complain);
const asked = query.get("model");
if (asked) show(asked).catch(complain);
