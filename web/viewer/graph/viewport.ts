// A window on a sheet, which can be panned and zoomed by mouse, touch and keys.
import { h, onKeys } from "../ui/dom";
import { clamp } from "../ui/format";
import type { Place, Size } from "./layout";

export const ZOOM = { least: 0.1, legible: 0.62, fitted: 1.1, most: 2.5 };

export class Viewport {
    readonly sheet = h("div", { class: "sheet" });
    readonly element = h("div", { class: "viewport" }, this.sheet);
    /** Whether the user has panned or zoomed since it was fitted. */
    moved = false;
    /** Whether the last press was a drag, and so no click. */
    dragged = false;
    private x = 0;
    private y = 0;
    private scale = 1;
    private pointers = new Map<number, PointerEvent>();

    constructor() {
        const { element, pointers } = this;
        element.addEventListener("pointerdown", (event) => {
            pointers.set(event.pointerId, event);
            this.dragged = false;
        });
        element.addEventListener("pointermove", (event) => this.drag(event));
        for (const type of ["pointerup", "pointercancel", "pointerleave"] as const) {
            element.addEventListener(type, (event) => pointers.delete(event.pointerId));
        }
        element.addEventListener(
            "wheel",
            (event) => {
                event.preventDefault();
                this.zoom(
                    Math.exp(-clamp(event.deltaY, -100, 100) * (event.ctrlKey ? 0.01 : 0.002)),
                    event,
                );
            },
            { passive: false },
        );
        onKeys(element, {
            "+": () => this.zoom(1.25),
            "=": () => this.zoom(1.25),
            "-": () => this.zoom(0.8),
        });
    }

    get room(): Size {
        return { width: this.element.clientWidth, height: this.element.clientHeight };
    }

    pan(x: number, y: number): void {
        this.moved = true;
        this.set(this.x + x, this.y + y, this.scale);
    }

    zoom(factor: number, about?: { clientX: number; clientY: number }): void {
        const { left, top, width, height } = this.element.getBoundingClientRect();
        const [x, y] = about
            ? [about.clientX - left, about.clientY - top]
            : [width / 2, height / 2];
        const by = clamp(this.scale * factor, ZOOM.least, ZOOM.most) / this.scale;
        this.moved = true;
        this.set(x + (this.x - x) * by, y + (this.y - y) * by, this.scale * by);
    }

    /** Shows it all. With a `focus`, it stays legible, and shows what it can around that. */
    fit(content: Size, focus?: Place): void {
        const { width, height } = this.room;
        const scale = clamp(
            Math.min(width / content.width, height / content.height),
            focus ? ZOOM.legible : ZOOM.least,
            ZOOM.fitted,
        );
        const offset = (room: number, size: number, at = 0) =>
            size * scale <= room
                ? (room - size * scale) / 2
                : clamp(room / 2 - at * scale, room - size * scale, 0);
        this.moved = false;
        this.set(
            offset(width, content.width, focus?.x),
            offset(height, content.height, focus?.y),
            scale,
        );
    }

    /** Pans no more than it takes to have the place in view. */
    reveal(place: Place): void {
        const { scale, room } = this;
        const offset = (now: number, at: number, size: number, limit: number) =>
            clamp(now, 16 - (at - size / 2) * scale, limit - 16 - (at + size / 2) * scale);
        this.set(
            offset(this.x, place.x, place.width, room.width),
            offset(this.y, place.y, place.height, room.height),
            scale,
        );
    }

    private set(x: number, y: number, scale: number): void {
        [this.x, this.y, this.scale] = [x, y, scale];
        this.sheet.style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
    }

    private drag(event: PointerEvent): void {
        const before = this.pointers.get(event.pointerId);
        if (!before) return;
        const apart = (a: PointerEvent, b: PointerEvent) =>
            Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
        // Until it has really moved, it may still be a click on a box.
        if (!this.element.hasPointerCapture(event.pointerId) && apart(event, before) < 4) return;
        this.dragged = true;
        this.element.setPointerCapture(event.pointerId);
        this.pointers.set(event.pointerId, event);
        const other = [...this.pointers.values()].find((pointer) => pointer !== event);
        if (other) this.zoom(apart(event, other) / Math.max(apart(before, other), 1), other);
        else this.pan(event.clientX - before.clientX, event.clientY - before.clientY);
    }
}
