// An orbit camera that frames the character and travels with it.
import { type Box3, MathUtils, PerspectiveCamera, Vector3 } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { arrows, onKeys } from "../ui/dom";

const FOV = 30;
/** Seconds in which it catches up. Height is slow, so that a jump looks like one. */
const LAG = { across: 0.25, up: 1.2, paused: 0.1 };

export class FollowCamera {
    readonly camera = new PerspectiveCamera(FOV);
    /** The point that it follows. The user may have panned away from it. */
    readonly focus = new Vector3();
    private controls: OrbitControls;
    private wanted = new Vector3();
    private anchor = new Vector3();
    private extent = new Vector3(1, 1, 1);

    constructor(
        element: HTMLElement,
        private changed: () => void,
    ) {
        const controls = new OrbitControls(this.camera, element);
        this.controls = controls;
        controls.minDistance = 0.15;
        controls.maxDistance = 600;
        controls.addEventListener("change", changed);
        onKeys(element, {
            ...arrows((x, y, event) => {
                if (event.shiftKey) return controls.pan(-30 * x, -30 * y);
                controls.rotateLeft(0.15 * x);
                controls.rotateUp(0.1 * y);
            }),
            "+": () => controls.dollyIn(0.85),
            "=": () => controls.dollyIn(0.85),
            "-": () => controls.dollyOut(0.85),
        });
    }

    get distance(): number {
        return this.controls.getDistance();
    }

    /** Looks at the box from the direction of two angles, near enough to fill most of the view. */
    frame(box: Box3, yaw: number, pitch: number): void {
        box.getSize(this.extent);
        this.wanted.copy(box.getCenter(this.focus));
        this.controls.target.copy(this.focus);
        this.camera.position
            .setFromSphericalCoords(this.fittingDistance(), Math.PI / 2 - pitch, yaw)
            .add(this.focus);
        this.controls.update();
    }

    /** Rises and backs away to the edge of a crowd of that radius. */
    survey(radius: number): void {
        const { camera, controls } = this;
        const distance = Math.max(this.fittingDistance(), 1.25 * radius + 4);
        camera.position
            .setFromSphericalCoords(distance, 1.27, controls.getAzimuthalAngle())
            .add(controls.target);
        controls.update();
    }

    /** Keeps the character as well framed as it was. */
    setAspect(aspect: number): void {
        const before = this.fittingDistance();
        this.camera.aspect = aspect;
        this.camera.position
            .sub(this.controls.target)
            .multiplyScalar(this.fittingDistance() / before)
            .add(this.controls.target);
    }

    /** While held it only keeps up with its anchor, so that what is dragged stays under the pointer. */
    hold(held: boolean): void {
        this.controls.enabled = !held;
        this.changed();
    }

    /** It keeps up with `anchor` exactly, however fast that goes, and eases towards the box. */
    follow(box: Box3, anchor: Vector3): void {
        this.shift(anchor.clone().sub(this.anchor));
        this.anchor.copy(anchor);
        if (!this.controls.enabled) return;
        const gap = box.getCenter(this.wanted).clone().sub(this.focus);
        if (gap.length() > 0.7 * this.extent.length()) this.shift(gap);
    }

    /** Whether it has further to go. */
    advance(dt: number, paused: boolean): boolean {
        const gap = this.wanted.clone().sub(this.focus);
        const moving = this.controls.enabled && gap.length() > 0.004;
        const ease = (lag: number) => 1 - Math.exp(-dt / (paused ? LAG.paused : lag));
        if (moving)
            this.shift(gap.multiply({ x: ease(LAG.across), y: ease(LAG.up), z: ease(LAG.across) }));
        this.camera.near = this.distance / 50;
        this.camera.far = 400 + 10 * this.distance;
        this.camera.updateProjectionMatrix();
        return moving;
    }

    private shift(by: Vector3): void {
        for (const point of [this.focus, this.controls.target, this.camera.position]) point.add(by);
    }

    private fittingDistance(): number {
        const { x, y, z } = this.extent;
        const width = Math.max(x, z);
        const half = Math.max(0.68 * y, (0.6 * width) / this.camera.aspect, 0.3 * width, 0.05);
        return half / Math.tan(MathUtils.degToRad(FOV / 2)) + 0.25 * width;
    }
}
