export { Crowd } from "./crowd.js";
export { Mixer } from "./mixer.js";
export type { LoadedGltf } from "./nodes.js";
