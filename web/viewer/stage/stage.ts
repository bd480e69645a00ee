// Draws the session's frames. It animates nothing but the camera.
import {
    Box3,
    Group,
    NeutralToneMapping,
    Scene as World,
    HemisphereLight,
    DirectionalLight,
    Vector3,
    WebGLRenderer,
} from "three";
import type { Arrays, Frame, Scene } from "../protocol";
import type { Session } from "../session";
import { h, type Live, liveList, setText } from "../ui/dom";
import { Assets } from "./assets";
import { Body } from "./body";
import { FollowCamera } from "./camera";
import { Crowd } from "./crowd";
import { Handles } from "./handles";
import { Skeleton } from "./skeleton";
import { readMatrix } from "./skinning";
import { Studio } from "./studio";
import { Trail } from "./trail";

/** Every model is scaled to this size, a person's, so that one set of lights and limits suits all. */
const SIZE = 2.2;

interface Label {
    name: string;
    /** In the canvas's pixels. */
    at: number[];
}

function labelRow(): Live<Label> {
    const element = h("span", { class: "stage-label" });
    return {
        element,
        update({ name, at }) {
            setText(element, name);
            element.style.translate = `${at[0].toFixed(0)}px ${at[1].toFixed(0)}px`;
        },
    };
}

export class Stage {
    readonly canvas = h("canvas", {
        tabindex: 0,
        role: "img",
        "aria-label": "The character. Arrows orbit; plus and minus zoom.",
    });
    readonly element: HTMLElement;
    readonly options = {
        skeleton: false,
        sockets: false,
        trail: true,
        targets: true,
        lods: true,
        bone: -1,
    };
    /** The last frame that reached the canvas. */
    drawn: Frame | null = null;
    /** Gets the node of a handle that the user has chosen. */
    onPick: (node: number) => void = () => {};

    private renderer: WebGLRenderer | null = null;
    private world = new World();
    /** Drawn after the world, over it. */
    private overlay = new World();
    /** In the model's units. */
    private scaled = new Group();
    private placed = new Group();
    private placedOver = new Group();
    private view = new FollowCamera(this.canvas, () => this.invalidate());
    private studio: Studio;
    private handles: Handles;
    private trail = new Trail();
    private labels = liveList(h("div", { class: "stage-labels" }), labelRow);
    private cast: { assets: Assets; body: Body; crowd: Crowd; skeleton: Skeleton } | null = null;
    private bounds = new Box3();
    private floor = 0;
    private facing = 0;
    private framed = false;
    private request = 0;
    private lastDraw = 0;

    /** A `bare` stage has the character alone, on nothing. */
    constructor(
        private session: Session,
        private bare: boolean,
        private tell: (news: string, tone: string, topic?: string) => void,
    ) {
        this.handles = new Handles(session, {
            canvas: this.canvas,
            camera: this.view.camera,
            scale: this.scaled.scale,
            hold: (held) => this.view.hold(held),
            pick: (node) => this.onPick(node),
            tell,
        });
        this.element = h(
            "div",
            { class: "stage" },
            this.canvas,
            this.labels.element,
            this.handles.element,
        );
        this.studio = new Studio(!bare);
        this.world.add(this.studio.object, this.scaled.add(this.placed, this.trail.object));
        this.overlay.add(
            this.placedOver,
            new HemisphereLight(0xffffff, 0x999999, 2.4),
            new DirectionalLight(0xffffff, 1.4),
        );
        this.placed.matrixAutoUpdate = this.placedOver.matrixAutoUpdate = false;
        try {
            this.renderer = new WebGLRenderer({
                canvas: this.canvas,
                alpha: true,
                antialias: true,
            });
        } catch {
            this.element.append(
                h(
                    "p",
                    { class: "stage-empty" },
                    "This browser has no WebGL 2, so the character cannot be drawn.",
                ),
            );
            return;
        }
        this.renderer.autoClear = false;
        this.renderer.shadowMap.enabled = true;
        this.renderer.toneMapping = NeutralToneMapping;
        new ResizeObserver(() => this.resize()).observe(this.element);
        session.on("scene", (scene) => void this.load(scene));
        session.on("frame", () => session.repeated || this.draw());
        this.canvas.addEventListener("webglcontextrestored", () => this.invalidate());
    }

    /** Draws again soon, after a change of `options`. */
    invalidate(): void {
        this.request ||= requestAnimationFrame(() => this.draw());
    }

    reframe(): void {
        this.framed = false;
        this.invalidate();
    }

    /** Backs away to show a crowd of that many. */
    survey(count: number): void {
        if (count > 0) this.view.survey(0.42 * SIZE * Math.sqrt(Math.min(count, 1000)));
        else this.reframe();
    }

    /** Where the camera is, in the model's units. */
    eye(): { position: [number, number, number]; fov: number } {
        const { position, fov } = this.view.camera;
        return { position: position.clone().divide(this.scaled.scale).toArray(), fov };
    }

    joints() {
        return this.cast?.skeleton.drawnJoints() ?? [];
    }

    /** The canvas's pixel for a point of model space. */
    project(point: number[]): number[] {
        const { x, y } = this.placed
            .localToWorld(new Vector3().fromArray(point))
            .project(this.view.camera);
        return [((1 + x) / 2) * this.canvas.clientWidth, ((1 - y) / 2) * this.canvas.clientHeight];
    }

    private async load(scene: Scene): Promise<void> {
        const report = (problem: string) =>
            scene === this.session.scene && this.tell(problem, "bad");
        const assets = await Assets.load(scene, report).catch((error: Error) => {
            report(`The model could not be fetched: ${error.message}`);
        });
        if (!assets || scene !== this.session.scene) return assets?.dispose();

        // A model that was only touched up leaves the camera where the user put it.
        const before = this.cast?.assets.scene.size ?? 0;
        if (Math.abs(before - scene.size) > 0.2 * scene.size) {
            this.framed = false;
            this.scaled.scale.setScalar(SIZE / scene.size);
            this.studio.cell =
                10 ** Math.round(Math.log10(scene.size / SIZE)) * this.scaled.scale.x;
        }
        const [x, , z] = scene.forward;
        this.facing = Math.atan2(x, z);
        for (const part of Object.values(this.cast ?? {})) part.dispose();
        this.cast = {
            assets,
            body: new Body(assets),
            crowd: new Crowd(assets),
            skeleton: new Skeleton(scene),
        };
        this.placed.add(this.cast.body.object);
        this.scaled.add(this.cast.crowd.object);
        // With no mesh the skeleton is the body, and casts the shadow.
        (scene.surfaces.length > 0 ? this.placedOver : this.placed).add(this.cast.skeleton.object);
        this.invalidate();
    }

    private resize(): void {
        const { clientWidth: width, clientHeight: height } = this.element;
        if (width === 0 || height === 0) return;
        this.renderer?.setDrawingBufferSize(width, height, Math.min(devicePixelRatio, 2));
        this.view.setAspect(width / height);
        this.draw();
    }

    private aim(frame: Frame): void {
        const scale = this.scaled.scale.x;
        this.bounds.min.fromArray(frame.bounds.min).multiplyScalar(scale);
        this.bounds.max.fromArray(frame.bounds.max).multiplyScalar(scale);
        this.view.follow(
            this.bounds,
            new Vector3(...frame.place.translation).multiplyScalar(scale),
        );
        if (this.framed) return;
        this.framed = true;
        // A model that is centred on its origin stands on its lowest point.
        const { min, max } = this.bounds;
        this.floor = min.y < -0.2 * (max.y - min.y) ? min.y : 0;
        if (this.bare) this.view.frame(this.bounds, this.facing, 0.03);
        else this.view.frame(this.bounds, this.facing + 0.55, 0.2);
    }

    private pose(
        frame: Frame,
        arrays: Arrays,
        { assets, body, crowd, skeleton }: NonNullable<typeof this.cast>,
    ): void {
        const { options } = this;
        readMatrix(arrays.place, 0, this.placed.matrix);
        this.scaled.updateMatrix();
        this.placedOver.matrix.multiplyMatrices(this.scaled.matrix, this.placed.matrix);
        body.update(arrays);
        // A game's own characters keep their looks, as there is no switch to give them back.
        const tinted = options.lods && !this.bare && Boolean(this.session.status?.can.crowd);
        crowd.update(frame, arrays, tinted);
        skeleton.update(arrays, options.sockets, options.bone);
        skeleton.bones.visible = options.skeleton || assets.scene.surfaces.length === 0;
        this.trail.object.visible = options.trail && !this.bare && frame.mode !== "clip";
        if (this.trail.object.visible) this.trail.update(arrays.trail, 0.012 * assets.scene.size);
    }

    private draw(): void {
        const { renderer, cast, view } = this;
        const { frame, arrays, scene } = this.session;
        const ready = renderer && frame && arrays && cast?.assets.scene === scene;
        if (ready) this.aim(frame);
        cancelAnimationFrame(this.request);
        this.request = 0;
        if (!ready) return;

        const now = performance.now();
        const moving = view.advance((now - this.lastDraw) / 1000, frame.paused);
        this.lastDraw = now;
        this.pose(frame, arrays, cast);
        this.studio.update(view.focus, this.floor, this.facing, view.distance);
        renderer.clear();
        renderer.render(this.world, view.camera);
        renderer.clearDepth();
        renderer.render(this.overlay, view.camera);
        const labels = cast.skeleton.labels(this.options.bone);
        this.labels.update(
            labels.map(({ name, axes }) => ({ name, at: this.project(axes.position.toArray()) })),
        );
        this.handles.update(frame, this.options.targets && !this.bare);
        this.drawn = frame;
        // While the world runs, its next frame moves the camera on.
        if (moving && frame.paused) this.invalidate();
    }
}
