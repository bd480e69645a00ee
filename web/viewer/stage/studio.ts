// The lights and the ground, which go wherever the camera looks. The grid stays put, to show travel.
import {
    DirectionalLight,
    Group,
    HemisphereLight,
    Mesh,
    PlaneGeometry,
    ShaderMaterial,
    ShadowMaterial,
    Vector2,
    type Vector3,
} from "three";

const SHADOW_REACH = 2.6;

const VERTEX = `
varying vec2 spot;
void main() {
    spot = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}`;

const FRAGMENT = `
uniform vec2 centre;
uniform float radius, cell;
varying vec2 spot;

float lines(vec2 at) {
    vec2 pixel = fwidth(at), away = abs(fract(at - 0.5) - 0.5) / pixel;
    return (1.0 - min(min(away.x, away.y), 1.0)) * (1.0 - smoothstep(0.05, 0.4, max(pixel.x, pixel.y)));
}

void main() {
    vec2 at = (centre + spot * radius) / cell;
    float away = length(spot);
    vec3 colour = mix(vec3(0.25, 0.275, 0.33), vec3(0.14, 0.155, 0.195), smoothstep(0.0, 0.45, away));
    colour += 0.11 * lines(at) + 0.035 * lines(4.0 * at);
    gl_FragColor = vec4(colour, 1.0 - smoothstep(0.2, 1.0, away));
}`;

export class Studio {
    readonly object = new Group();
    /** The side of the grid's squares. */
    cell = 1;
    private lights = new Group();
    private uniforms = {
        centre: { value: new Vector2() },
        radius: { value: 1 },
        cell: { value: 1 },
    };
    private grid: Mesh;

    constructor(grounded: boolean) {
        const key = new DirectionalLight(0xfff3e4, 2.1);
        key.position.set(-2.2, 6, 4);
        key.castShadow = grounded;
        key.shadow.mapSize.setScalar(512);
        key.shadow.radius = 3;
        Object.assign(key.shadow.camera, {
            left: -SHADOW_REACH,
            right: SHADOW_REACH,
            top: SHADOW_REACH,
            bottom: -SHADOW_REACH,
            far: 20,
        });
        const rim = new DirectionalLight(0xa9c6ff, 1.5);
        rim.position.set(4, 3, -4);
        const sky = new HemisphereLight(0xf0f4ff, 0x77737a, 1.55);
        // Its position is also its direction, so it must not move with the rest.
        sky.matrixWorldAutoUpdate = false;
        sky.matrixWorld.setPosition(0, 1, 0);
        this.lights.add(key, key.target, rim, rim.target);
        this.object.add(this.lights, sky);

        const square = new PlaneGeometry(2, 2).rotateX(-Math.PI / 2);
        const flat = { transparent: true, depthWrite: false };
        this.grid = new Mesh(
            square,
            new ShaderMaterial({
                vertexShader: VERTEX,
                fragmentShader: FRAGMENT,
                uniforms: this.uniforms,
                ...flat,
            }),
        );
        this.grid.renderOrder = -2;
        const shadow = new Mesh(square, new ShadowMaterial({ opacity: 0.42, ...flat }));
        shadow.scale.setScalar(1.5 * SHADOW_REACH);
        shadow.receiveShadow = true;
        shadow.renderOrder = -1;
        if (grounded) this.object.add(this.grid, shadow);
    }

    /** `facing` is the angle about Y that the character's front has at rest. */
    update(focus: Vector3, floor: number, facing: number, cameraDistance: number): void {
        const radius = Math.max(11, 2.2 * cameraDistance);
        this.object.position.set(focus.x, floor, focus.z);
        this.lights.rotation.y = facing;
        this.grid.scale.setScalar(radius);
        this.uniforms.radius.value = radius;
        this.uniforms.cell.value = this.cell;
        this.uniforms.centre.value.set(focus.x % this.cell, focus.z % this.cell);
    }
}
