import { h, type Live, liveList, setShare, setText } from "./dom";

export interface Reading {
    name: string;
    value: string;
    share: number;
}

/** Rows of a name, a bar and a value. */
export function meters(): Live<Reading[]> {
    return liveList(h("div", { class: "meters" }), () => {
        const [name, value] = [h("span", { class: "name" }), h("span", { class: "value" })];
        const element = h("div", { class: "meter" }, name, h("span", { class: "bar" }), value);
        const update = (reading: Reading) => {
            setText(name, reading.name);
            setText(value, reading.value);
            setShare(element, reading.share);
        };
        return { element, update };
    });
}
