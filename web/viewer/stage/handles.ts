// The solvers' targets, poles and soles, as elements over the canvas. So a handle takes the focus
// and the pointer like any button, and the camera's controls never see a drag of one.
import { Matrix4, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { Frame, Graph, Scene, Target, Transform } from "../protocol";
import type { Session } from "../session";
import { arrows, h, onDrag, onKeys, setAttribute, setText, svg } from "../ui/dom";
import { Mover, whyFixed } from "./mover";
import { readMatrix } from "./skinning";

/** Sideways and forwards from its middle, as shares of the model's size. */
const SOLE = [
    [0.01, -0.06],
    [0.018, -0.05],
    [0.024, 0.032],
    [0.013, 0.06],
    [-0.013, 0.06],
    [-0.024, 0.032],
    [-0.018, -0.05],
    [-0.01, -0.06],
];
/** In pixels. A press that strays no further is a click. */
const SLACK = 3;
/** In pixels, for a usual label. */
const LABEL_ROOM = { across: 180, above: 110 };
/** Of the model's size. */
const KEY_STEP = 0.005;

/** What the handles need of the stage. */
export interface Surface {
    canvas: HTMLCanvasElement;
    camera: PerspectiveCamera;
    /** From the world's units to the camera's. */
    scale: Vector3;
    /** The camera must keep still, or need not. */
    hold: (held: boolean) => void;
    pick: (node: number) => void;
    tell: (news: string, tone: string, topic?: string) => void;
}

const matrixOf = ({ translation, rotation, scale }: Transform) =>
    new Matrix4().compose(
        new Vector3(...translation),
        new Quaternion(...rotation),
        new Vector3(...scale),
    );

const inCamera = ({ camera, scale }: Surface, world: Vector3) =>
    world.clone().multiply(scale).applyMatrix4(camera.matrixWorldInverse);

/** Null behind the camera. */
function pixelOf(surface: Surface, world: Vector3): [number, number] | null {
    const { camera, canvas } = surface;
    const point = inCamera(surface, world);
    if (point.z > -camera.near) return null;
    const { x, y } = point.applyMatrix4(camera.projectionMatrix);
    return [((1 + x) / 2) * canvas.clientWidth, ((1 - y) / 2) * canvas.clientHeight];
}

function pathThrough(surface: Surface, points: Vector3[]): string {
    const pixels = points.map((point) => pixelOf(surface, point));
    if (pixels.includes(null)) return "";
    return `M${pixels.map((pixel) => pixel!.map((each) => each.toFixed(1)).join(" ")).join("L")}`;
}

/** Away from the character, who is in the middle, if there is room on that side. */
const labelGoesLeft = (x: number, { clientWidth: width }: HTMLCanvasElement) =>
    x < width / 2 ? x > LABEL_ROOM.across : width - x < LABEL_ROOM.across;

/** Those that read the same parameters and lie together, as a hand's and a gaze's may, are one. */
function grouped(targets: Target[], graph: Graph): Map<string, Target[]> {
    const groups = new Map<string, Target[]>();
    const kinship = ({ key, source, position }: Target) =>
        source?.params.every(Boolean) && JSON.stringify([key, source, position]);
    for (const target of targets) {
        const own = kinship(target);
        const kin = own && [...groups.values()].find(([first]) => kinship(first) === own);
        if (!kin)
            groups.set(`${graph.nodes[target.node].path} ${target.key} ${target.bone}`, [target]);
        else if (!kin.some(({ node }) => node === target.node)) kin.push(target);
    }
    return groups;
}

class Handle {
    readonly outline = svg("path");
    private title = h("b");
    private detail = h("span");
    readonly element = h(
        "button",
        { type: "button" },
        h("i"),
        h("span", { class: "ik-label" }, this.title, this.detail),
    );
    private mover: Mover;
    private fixed: string | null = null;
    private size = 1;
    /** In the camera's space, which travels with the character. */
    private grip: { from: Vector3; x: number; y: number; moved: boolean } | null = null;

    constructor(
        session: Session,
        private surface: Surface,
        private target: Target,
    ) {
        const { element } = this;
        this.mover = new Mover(session, (news, topic) => surface.tell(news, "good", topic));
        onDrag(element, (event, first) => (first ? this.grab(event) : this.drag(event)));
        element.addEventListener("lostpointercapture", () => this.release());
        element.addEventListener("click", ({ detail }) => detail || surface.pick(this.target.node));
        element.addEventListener("wheel", (event) => {
            event.preventDefault();
            surface.canvas.dispatchEvent(new WheelEvent("wheel", event));
        });
        onKeys(element, {
            ...arrows((x, y, event) => this.nudge(new Vector3(x, -y, 0), event)),
            PageUp: (event) => this.nudge(new Vector3(0, 0, -1), event),
            PageDown: (event) => this.nudge(new Vector3(0, 0, 1), event),
        });
        element.addEventListener("keyup", () => this.mover.finish());
    }

    update(group: Target[], bones: Vector3[], fixed: string | null, graph: Graph, scene: Scene) {
        const { element, surface } = this;
        const [target] = group;
        Object.assign(this, { target, fixed, size: scene.size });
        const position = new Vector3(...target.position);
        const pixel = pixelOf(surface, position);
        element.hidden = !pixel;
        if (pixel) element.style.translate = pixel.map((each) => `${each.toFixed(1)}px`).join(" ");

        const look = `${target.key}${target.planted ? " planted" : ""}${fixed ? " fixed" : ""}`;
        setAttribute(element, "class", `ik-handle ${look}`);
        setAttribute(this.outline, "class", look);
        setAttribute(this.outline, "d", this.shape(position, bones));
        const names = group.map(({ bone }) => scene.bones[bone]?.name ?? "a missing bone");
        const title = `${names.join(", ")} ${target.source ? target.key : "sole"}`;
        setAttribute(element, "aria-label", title);
        setText(this.title, title);
        setText(this.detail, this.describe(graph));
        element.classList.toggle("leftward", labelGoesLeft(pixel?.[0] ?? 0, surface.canvas));
        element.classList.toggle("downward", (pixel?.[1] ?? 0) < LABEL_ROOM.above);
    }

    remove(): void {
        this.release();
        this.element.remove();
        this.outline.remove();
    }

    private shape(position: Vector3, bones: Vector3[]): string {
        if (this.target.source)
            return bones.map((bone) => pathThrough(this.surface, [position, bone])).join("");
        const frame = matrixOf(this.target.frame);
        const corners = SOLE.map(([x, z]) =>
            new Vector3(x, 0, z).multiplyScalar(this.size).applyMatrix4(frame),
        );
        return pathThrough(this.surface, [...corners, corners[0]]);
    }

    private describe(graph: Graph): string {
        const { source, planted, position, node } = this.target;
        if (!source) return planted ? "planted" : "free";
        if (this.fixed) return `It cannot be moved: ${this.fixed}`;
        const params = [...new Set(source.params)].filter(Boolean).join(", ");
        const numbers = this.numbersOf(new Vector3(...position)).join(", ");
        return `${params || (graph.nodes[node].name ?? "constant")} [${numbers}]`;
    }

    /** As the graph has them, rounded to a millimetre on a person. */
    private numbersOf(world: Vector3): number[] {
        const frame = matrixOf(this.target.frame);
        const size = this.size / frame.getMaxScaleOnAxis();
        const digits = Math.min(Math.max(3 - Math.floor(Math.log10(size)), 0), 12);
        const local = world.applyMatrix4(frame.invert());
        return local.toArray().map((value) => Number(value.toFixed(digits)) || 0);
    }

    private moveTo(seen: Vector3): void {
        const { camera, scale, tell } = this.surface;
        if (this.fixed) tell(`The ${this.target.key} cannot be moved: ${this.fixed}`, "waiting");
        else if (this.target.source) {
            const world = seen.applyMatrix4(camera.matrixWorld).divide(scale);
            this.mover.move(this.target, this.numbersOf(world));
        }
    }

    private seen(): Vector3 {
        return inCamera(this.surface, new Vector3(...this.target.position));
    }

    private grab({ clientX: x, clientY: y }: PointerEvent): void {
        this.grip = { from: this.seen(), x, y, moved: false };
        this.surface.hold(true);
        this.surface.pick(this.target.node);
    }

    /** In the plane that faces the camera. */
    private drag({ clientX, clientY }: PointerEvent): void {
        const { grip } = this;
        if (!grip) return;
        const shift = new Vector3(clientX - grip.x, grip.y - clientY, 0);
        if (grip.moved ? this.fixed : shift.length() <= SLACK) return;
        grip.moved = true;
        const { camera, canvas } = this.surface;
        const height = (-2 * grip.from.z) / camera.projectionMatrix.elements[5];
        this.moveTo(shift.multiplyScalar(height / canvas.clientHeight).add(grip.from));
    }

    private release(): void {
        if (this.grip) this.surface.hold(false);
        this.grip = null;
        this.mover.finish();
    }

    private nudge(direction: Vector3, { shiftKey }: KeyboardEvent): void {
        const step = (shiftKey ? 10 : 1) * KEY_STEP * this.size * this.surface.scale.x;
        // Presses may come faster than frames.
        const asked = this.mover.recent();
        const from = asked
            ? inCamera(
                  this.surface,
                  new Vector3(...asked).applyMatrix4(matrixOf(this.target.frame)),
              )
            : this.seen();
        this.moveTo(from.addScaledVector(direction, step));
    }
}

export class Handles {
    private outlines = svg("svg", { "aria-hidden": "true" });
    readonly element = h(
        "div",
        { class: "handles", role: "group", "aria-label": "IK targets" },
        this.outlines,
    );
    private handles = new Map<string, Handle>();

    constructor(
        private session: Session,
        private surface: Surface,
    ) {}

    /** After the camera has drawn that frame. */
    update(frame: Frame, shown: boolean): void {
        const { graph, scene, arrays, status } = this.session;
        if (!graph || !scene || !arrays) return;
        const groups = grouped(shown ? frame.targets : [], graph);
        for (const [key, handle] of this.handles) {
            if (groups.has(key)) continue;
            handle.remove();
            this.handles.delete(key);
        }
        const place = matrixOf(frame.place);
        const boneAt = ({ bone }: Target) =>
            new Vector3()
                .setFromMatrixPosition(readMatrix(arrays.bones, bone, new Matrix4()))
                .applyMatrix4(place);
        for (const [key, group] of groups) {
            const bones = group.filter(({ bone }) => bone >= 0).map(boneAt);
            const handle = this.handles.get(key) ?? this.add(key, group[0]);
            handle.update(group, bones, whyFixed(group[0], frame, status), graph, scene);
        }
    }

    private add(key: string, target: Target): Handle {
        const handle = new Handle(this.session, this.surface, target);
        this.handles.set(key, handle);
        this.outlines.append(handle.outline);
        this.element.append(handle.element);
        return handle;
    }
}
