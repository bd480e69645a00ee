// Plain data. Space is glTF's and three.js's: right-handed, Y up, metres and radians.

export interface Vector {
    x: number;
    y: number;
    z: number;
}

export interface Quaternion extends Vector {
    w: number;
}

/** An Object3D of three.js is one. */
export interface Transform {
    position: Vector;
    quaternion: Quaternion;
    scale: Vector;
}

export type Easing = "linear" | "smoothstep" | "in" | "out";

/** What a body has. `node` is an index among a glTF's nodes, or -1. */
export interface Rig {
    /** Parents come first, and the root's is -1. */
    readonly bones: readonly { name: string; parent: number; node: number }[];
    readonly morphs: readonly { name: string; node: number }[];
    readonly sockets: readonly string[];
    /** A glTF's own in order, then one for each mesh that hangs from a bone. */
    readonly skins: readonly { bones: readonly number[]; firstJoint: number }[];
    /** Of all the skins. */
    readonly jointCount: number;
}

/** A clip or a montage. */
export interface Timeline {
    readonly name: string;
    readonly duration: number;
}

export interface Param {
    readonly name: string;
    readonly type: "float" | "int" | "bool" | "trigger" | "vector" | "quaternion" | "transform";
}

export type ParamValue = number | boolean | Vector | Quaternion | Transform;

export interface State {
    name: string;
    /** Seconds since it was entered. */
    time: number;
    weight: number;
    /** Its machine is in a fade. */
    fading: boolean;
}

export interface Player {
    clip: string;
    time: number;
    /** From 0 to 1. */
    progress: number;
    laps: number;
    weight: number;
    finished: boolean;
}

export interface MontageStatus {
    name: string;
    /** "" if it has none. */
    section: string;
    phase: "blending_in" | "playing" | "blending_out";
    time: number;
    duration: number;
    weight: number;
    rate: number;
    paused: boolean;
}

export interface VmcStatus {
    packets: number;
    frames: number;
    badPackets: number;
    badMessages: number;
    /** Seconds since the last packet; infinite before the first. */
    silence: number;
    /** The first few names that are no human bone. */
    unmatchedBones: string[];
}
