// The state of the VMC receiver.
import type { Vmc } from "../protocol";
import { h, type Live, setAttribute, setShown, setText } from "../ui/dom";
import { counted } from "../ui/format";
import { facts, section } from "../ui/widgets";

export function describeCapture({ port, silence, rate }: Vmc): { tone: string; text: string } {
    if (silence === null) return { tone: "idle", text: `Waiting on port ${port}` };
    if (silence > 1) return { tone: "waiting", text: `Silent for ${Math.floor(silence)} s` };
    return { tone: "good", text: `Receiving ${Math.round(rate)} frames a second` };
}

export function captureSection(): Live<Vmc | null> {
    const state = h("p", { class: "signal" });
    const [port, sender, frames, packets] = [h("span"), h("span"), h("span"), h("span")];
    const unmatched = h("p", { class: "hint" });
    const element = section(
        "Live capture",
        state,
        facts([
            ["UDP port", port],
            ["Sender", sender],
            ["Frames", frames],
            ["Packets", packets],
        ]),
        unmatched,
    );
    element.hidden = true;
    const update = (vmc: Vmc | null) => {
        setShown(element, vmc !== null);
        if (!vmc) return;
        const { tone, text } = describeCapture(vmc);
        setAttribute(state, "data-tone", tone);
        setText(state, text);
        setText(port, String(vmc.port));
        setText(sender, vmc.sender || "none yet");
        setText(frames, vmc.frames.toLocaleString("en"));
        setText(
            packets,
            `${vmc.packets.toLocaleString("en")}, ${vmc.badPackets} bad, ${vmc.lostPackets} lost`,
        );
        const names = vmc.unmatchedBones;
        setText(
            unmatched,
            names.length > 0 ? `${counted(names.length, "unknown bone")}: ${names.join(", ")}` : "",
        );
    };
    return { element, update };
}
