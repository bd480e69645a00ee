// What passes between the page and the native process (view/). Space is glTF's: Y up, metres.
//
// Every name and message is the user's text, so show it as text. A number that is not finite is
// sent as 0.

// ---- Routes ----

export const routes = {
    /** The page. With `?stage` it is the same file, and shows only the stage. */
    page: "/",
    script: "/app.js",
    style: "/app.css",
    /** A WebSocket: `Message`s and frames come down, and `Command`s go up as JSON text. */
    socket: "/socket",
} as const;
// The only others are `Scene.geometry` and `Image.url`.

/**
 * The text messages. Each of the first four is whole and replaces the last of its type. They come
 * on connecting and after each change, always before the first frame that needs them.
 */
export type Message = Status | Scene | Graph | Timeline | Refusal | Script;

// ---- Status ----

export interface Status {
    type: "status";
    /** The file, or what the game calls itself. */
    title: string;
    version: string;
    /** The characters that `select` chooses among, by index. With none, frames do not come. */
    characters: string[];
    selected: number;
    /** What the host honours. `sinew view` has them all, and a game usually has none. */
    can: {
        /** `pause`, `step` and `speed` move the world. They always move a previewed clip. */
        pause: boolean;
        /** `resume` takes the world back to a past frame. */
        rewind: boolean;
        /** The most that `crowd` may ask for; 0 if there is no crowd. */
        crowd: number;
    };
    /** Why the last reload failed, a problem a line, while the last good graph runs on. */
    error: string | null;
    /** Of the files that are open. */
    warnings: string[];
    /** Goes up with each reload that succeeds. */
    reloads: number;
}

// ---- Scene ----

/** Where an array lies in the bytes of `Scene.geometry`. `offset` is a multiple of 4. */
export interface Span {
    offset: number;
    /** Of elements, such as floats, not of bytes or vertices. */
    length: number;
}

export interface Scene {
    type: "scene";
    /** Another mesh has another id. */
    id: number;
    /** The URL of the bytes that spans refer to. They are little-endian. */
    geometry: string;
    /** The diagonal of the reference pose's box. Models come in any size: a BVH may be 200. */
    size: number;
    /** The reference pose's box. */
    bounds: Box;
    /** The way that it faces: +Z, unless it is a humanoid that faces elsewhere. */
    forward: Vec3;
    /** Parents come first, and the root's is -1. `node` is the glTF node, or -1. */
    bones: { name: string; parent: number; node: number }[];
    sockets: { name: string; bone: number }[];
    morphs: string[];
    /** The number of skin matrices, over all skins. */
    joints: number;
    /** With none, as for a BVH, draw the skeleton. */
    surfaces: Surface[];
    materials: Material[];
    images: Image[];
    /** Of a VRM. */
    avatar: { title: string; authors: string; licence: string } | null;
}

export interface Surface {
    name: string;
    /** -1: none. */
    material: number;
    vertices: number;
    /** Float32, 3 a vertex. */
    positions: Span;
    normals: Span | null;
    /** Float32, 2 a vertex, as in glTF: do not flip the texture. */
    uvs: Span | null;
    /** Float32, linear RGBA. */
    colors: Span | null;
    /** Uint32, 3 a triangle. With none, the vertices are points. */
    indices: Span;
    /**
     * Uint32 and Float32, 4 a vertex, also on a rigid surface. A joint is an index into the frame's
     * skin matrices of all skins. Of more influences, the heaviest four are kept.
     */
    joints: Span;
    weights: Span;
    /** Float32 offsets, 3 a vertex, for a run of vertices. `morph` is among the scene's. */
    targets: { morph: number; firstVertex: number; positions: Span; normals: Span | null }[];
}

export type Wrap = "repeat" | "clamp" | "mirror";

export interface Material {
    name: string;
    /** Linear RGBA. It multiplies the texture. */
    color: [number, number, number, number];
    /** Among the scene's; -1: none. */
    image: number;
    wrap: [Wrap, Wrap];
    alpha: "opaque" | "mask" | "blend";
    cutoff: number;
    doubleSided: boolean;
}

export interface Image {
    name: string;
    /** A PNG, JPEG or WebP, in sRGB. Null if it is missing or of another kind. */
    url: string | null;
}

// ---- Graph ----

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A model with no graph file has the one that sinew makes for it, with a state for each clip. */
export interface Graph {
    type: "graph";
    /** It changes on a reload, and on scrubbing back past one. */
    id: number;
    params: Param[];
    /** The graph's, and then the rest of the model's. `clip` takes an index into these. */
    clips: { name: string; duration: number; loop: boolean; additive: boolean; used: boolean }[];
    montages: { name: string; duration: number; sections: string[]; slots: string[] }[];
    /** A node's index is its id. Parents come first, and node 0 need not be the root. */
    nodes: Node[];
    root: number;
    machines: Machine[];
    spaces: BlendSpace[];
}

export type ParamType =
    "float" | "int" | "bool" | "trigger" | "vector" | "quaternion" | "transform";

export interface Param {
    name: string;
    type: ParamType;
    /** 1, 3, 4 or 10 numbers. Bools and triggers are 0 or 1. */
    defaults: number[];
    /** For a slider, guessed from how the graph uses it. Values outside it are allowed. */
    range: [number, number];
}

export interface Node {
    /** As in a graph file: "clip", "blend_space", "state_machine" and so on. */
    type: string;
    name: string | null;
    /** -1 for the root and for cached poses. */
    parent: number;
    /** Its place in the parent, such as "base" or "inputs[1]"; or its state's or pose's name. */
    key: string;
    /** Its place in the file, such as "root.base.states.idle". It lasts through a reload. */
    path: string;
    /** Of a "cached" node: the node that it reads. Otherwise -1. */
    reads: number;
    /** What was written, without "type", "name", other nodes and transitions. */
    settings: Record<string, Json>;
}

export interface Machine {
    node: number;
    name: string;
    start: string;
    /** `node` is -1 for a state that has none. */
    states: { name: string; node: number }[];
    transitions: Transition[];
}

export interface Transition {
    /** "*": any state. */
    from: string;
    to: string;
    /** The condition for people, such as "speed > 0.1" or "at end"; "" if it has none. */
    label: string;
    /** All that was written, such as "when" and "duration". */
    settings: Record<string, Json>;
}

/** A blend space or aim offset. */
export interface BlendSpace {
    node: number;
    /** One or two. `param` is the float to set for a pad, if the expression is just that. */
    axes: { expression: string; param: string | null; range: [number, number] }[];
    samples: { clip: string; at: number[] }[];
}

// ---- Frames ----

export type Vec3 = [number, number, number];

export interface Transform {
    translation: Vec3;
    rotation: [number, number, number, number];
    scale: Vec3;
}

export interface Box {
    min: Vec3;
    max: Vec3;
}

/**
 * A binary message is a frame: a little-endian Uint32 with the length of the JSON, which is padded
 * to a multiple of 4; the JSON; then Float32s. The server sends two, and then one for each `next`,
 * always the latest. While nothing changes they come about four times a second.
 */
export interface Frame {
    /** The ids that it goes with. */
    scene: number;
    graph: number;
    /** What is shown: the world now, a frame of the history, or a clip on its own. */
    mode: "live" | "past" | "clip";
    /** The world's frame that is shown, or in clip mode its latest, and that frame's seconds. */
    frame: number;
    time: number;
    /** The frames that `scrub` reaches, and their times. */
    history: { first: number; last: number; start: number; end: number };
    paused: boolean;
    speed: number;
    /** In clip mode. */
    clip: { index: number; time: number } | null;
    /** Of the character's logic, as `sinew run` prints it. */
    hash: string;

    /** Where root motion has carried it. A clip travels in its pose, and has the identity. */
    place: Transform;
    /** Around the pose, in world space: what the camera should follow. */
    bounds: Box;
    /** Of the solvers that ran, in that order. A clip has none. */
    targets: Target[];

    // In clip mode these go on describing the world's character.
    /** In the order of the graph's. */
    params: number[][];
    /** Those that ran in the last update. A node that fades into itself is there twice. */
    nodes: LiveNode[];
    /** Those that are running. */
    machines: LiveMachine[];
    /** Oldest first. */
    montages: LiveMontage[];
    /** The names of those that are open. */
    windows: string[];
    /** What went wrong without stopping a frame, for people. */
    warnings: string[];

    crowd: Crowd | null;
    /** Of the world's last step in seconds, smoothed, if the host tells. */
    cost: number | null;
    vmc: Vmc | null;

    /** Where each array lies among the floats, counted in floats. `readFrame` cuts them out. */
    arrays: Record<keyof Arrays, [offset: number, length: number]>;
}

/** A matrix is 12 floats: the top three rows of a 4x4, so elements 3, 7 and 11 are the position. */
export interface Arrays {
    /** The matrix of `place`. Bones, sockets and skin are in model space, under it. */
    place: Float32Array;
    /** A matrix for each bone: the same numbers as `sinew pose` gives. */
    bones: Float32Array;
    sockets: Float32Array;
    /** A matrix for each joint, inverse bind included. Morph first, then skin. */
    skin: Float32Array;
    /** A weight for each morph. */
    morphs: Float32Array;
    /** World-space points of where it has stood over the history, oldest first. */
    trail: Float32Array;
    /** For each member of the crowd: x, y, z, and its level of detail. */
    crowd: Float32Array;
    /** For each of the first `Crowd.posed`: a matrix for each joint, in world space. */
    crowdSkin: Float32Array;
}

/** As `sinew_ik_target`. A node that fades into itself has its own twice. */
export interface Target {
    node: number;
    key: "target" | "pole" | "foot";
    /** Among the scene's; -1 if the mesh lacks it. */
    bone: number;
    /** In world space. */
    position: Vec3;
    /** In world space: what its numbers are in. A foot's is its own, with +Z towards the toes. */
    frame: Transform;
    planted: boolean;
    /** Null for a foot. */
    source: {
        /** For each axis, the parameter that moving it sets; null for a constant. */
        params: (string | null)[];
        /** Why it cannot be moved, such as "its y is the expression lift * 2". */
        fixed: string | null;
    } | null;
}

export interface LiveNode {
    node: number;
    /** In the final pose: the weight of the edge to its parent. */
    weight: number;
    /** What the node says of itself, such as "x 1.5"; often "". */
    detail: string;
    clips: { name: string; weight: number; time: number; duration: number }[];
}

export interface LiveMachine {
    /** Among the graph's machines. */
    machine: number;
    /** The target, during a fade. */
    current: string | null;
    /** Oldest first. With several, each one fades in over those before it. */
    active: {
        state: string;
        /** In the final pose. */
        weight: number;
        /** Seconds since it was entered. */
        time: number;
        fade: { elapsed: number; duration: number } | null;
        /** Among the machine's: the one that led here, or the first of a chain. -1: none did. */
        transition: number;
    }[];
    /**
     * For each of the machine's transitions, why it has not fired, such as "needs speed > 0.1
     * (speed = 0)". Null if it is not being tested, because it leaves another state.
     */
    why: (string | null)[];
}

export interface LiveMontage {
    name: string;
    section: string;
    time: number;
    duration: number;
    weight: number;
    phase: "blending in" | "playing" | "blending out";
}

/** The others. They have the scene's mesh, and no morphs. */
export interface Crowd {
    count: number;
    /** All are animated, but only this many poses are sent. Draw the rest as markers. */
    posed: number;
    /** How many are at each level of detail, from the finest. */
    lods: number[];
}

export interface Vmc {
    port: number;
    /** Such as "127.0.0.1:50123"; "" before the first packet. */
    sender: string;
    /** Seconds since the last packet; null before the first. */
    silence: number | null;
    /** Frames a second. */
    rate: number;
    frames: number;
    packets: number;
    badPackets: number;
    lostPackets: number;
    unmatchedBones: string[];
}

export function readFrame(bytes: ArrayBuffer): { frame: Frame; arrays: Arrays } {
    const size = new DataView(bytes).getUint32(0, true);
    const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, size))) as Frame;
    const cut = Object.entries(frame.arrays).map(([name, [offset, length]]) => [
        name,
        new Float32Array(bytes, 4 + size + 4 * offset, length),
    ]);
    return { frame, arrays: Object.fromEntries(cut) as Arrays };
}

// ---- Timeline ----

/** All that happened to the selected character in the history. Some may lie before its start. */
export interface Timeline {
    type: "timeline";
    /** In the order in which they began. */
    marks: Mark[];
}

export interface Mark {
    /** Notifies, sections, triggers from the page and reloads are instants. */
    kind: "state" | "montage" | "window" | "notify" | "section" | "trigger" | "reload";
    /** A state's machine, a section's montage or a notify's clip; otherwise "". */
    track: string;
    name: string;
    frame: number;
    start: number;
    /** In seconds. Null while it goes on; for an instant, the same as `start`. */
    end: number | null;
}

// ---- Commands ----

/**
 * Those that act on the character go to the world's. But in the past, if the host can rewind, they
 * go to the frame that is shown: `resume` keeps them, and scrubbing drops them.
 */
export type Command =
    /** Asks for another frame. Send one after drawing or dropping each. */
    | { type: "next" }
    | { type: "select"; character: number }
    /** As many numbers as its defaults. It shows at once, even while paused. */
    | { type: "set"; param: string; value: number[] }
    /**
     * Gives a `Target` three numbers in its frame, by setting its parameters, and for constants by
     * editing the character's graph. `node` is a `Node.path`. The pose shows it at once.
     */
    | { type: "moveTarget"; node: string; key: string; value: number[] }
    | { type: "trigger"; param: string }
    | { type: "playMontage"; name: string; section?: string }
    | { type: "stopMontage"; name: string }
    /** Goes to a state whatever its transitions say. The fade is in seconds, by default 0.2. */
    | { type: "playState"; machine: string; state: string; fade?: number }
    /** Starts its graph afresh. */
    | { type: "reset" }
    /** Unpausing leaves the past for the present; see `resume`. */
    | { type: "pause"; paused: boolean }
    /** Pauses, and moves by -600 to 600 frames: through the history, then on, or along the clip. */
    | { type: "step"; frames: number }
    /** From 0.01 to 8. */
    | { type: "speed"; speed: number }
    /** Pauses, and shows the nearest frame of the history. With neither key: the present. */
    | { type: "scrub"; frame?: number; time?: number }
    /** Takes the world back to the frame that is shown, forgets what came after, and unpauses. */
    | { type: "resume" }
    /** Previews a clip, which loops, from `time` or its start. Null goes back to the character. */
    | { type: "clip"; index: number | null; time?: number }
    | { type: "crowd"; count: number }
    /** For the crowd's levels of detail. `fov` is vertical, in degrees. */
    | { type: "camera"; position: Vec3; fov: number }
    /** Asks for a `Script` of those frames; by default, of the whole history. */
    | { type: "export"; first?: number; last?: number };

/** To the sender of a command that could not be done. */
export interface Refusal {
    type: "refusal";
    /** Its type, or "" if it could not be read. */
    command: string;
    message: string;
}

/** To the sender of `export`. It starts later than was asked if the graph changed on the way. */
export interface Script {
    type: "script";
    /** The file for `sinew run GRAPH --script FILE`. Its frame 1 is the history's `first`. */
    text: string;
    first: number;
    last: number;
}
