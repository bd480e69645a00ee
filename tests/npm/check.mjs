// Assertions for both Node and the browser. NaN fails them.
import { SinewError } from "sinew";

export function ok(holds, what = "expected it to hold") {
    if (!holds) throw new Error(what);
}

export function same(found, wanted) {
    const [a, b] = [found, wanted].map((value) =>
        JSON.stringify(ArrayBuffer.isView(value) ? [...value] : value),
    );
    ok(a === b, `found ${a?.slice(0, 500)}, not ${b?.slice(0, 500)}`);
}

export function near(found, wanted, tolerance = 1e-5) {
    const [a, b] = [found, wanted].map((value) =>
        typeof value === "number" ? [value] : [...value],
    );
    same(a.length, b.length);
    const at = a.findIndex((value, index) => !(Math.abs(value - b[index]) <= tolerance));
    ok(at < 0, `found ${a[at]}, not ${b[at]}, at ${at}`);
}

export async function fails(work, code, pattern) {
    try {
        await work();
    } catch (error) {
        ok(error instanceof SinewError && error instanceof Error, `${work} threw ${error.stack}`);
        ok(error.code === code && pattern.test(error.message), `${error.code}: ${error.message}`);
        return;
    }
    throw new Error(`${work} did not fail`);
}
