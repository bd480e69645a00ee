/** The C API's result codes, without "SINEW_ERROR_". */
export type ErrorCode =
    | "INVALID_ARGUMENT"
    | "OUT_OF_MEMORY"
    | "BAD_DATA"
    | "UNSUPPORTED"
    | "NOT_FOUND"
    | "MISMATCH"
    | "LIMIT"
    | "IO"
    | "CANCELLED"
    | "BUSY";

/** What every failure throws. The call has changed nothing. */
export class SinewError extends Error {
    override readonly name = "SinewError";
    readonly code: ErrorCode;

    constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
        super(message, options);
        this.code = code;
    }
}

/** @internal */
export function misuse(message: string): never {
    throw new SinewError("INVALID_ARGUMENT", message);
}

/** @internal The C value of an option: the place of its word, or 0 if it is not given. */
export function choice<T>(option: string, word: T | undefined, words: (T | null)[]): number {
    if (word === undefined) return 0;
    const place = words.indexOf(word);
    const allowed = () => words.filter((each) => each !== null).join(", ");
    return place >= 0 ? place : misuse(`${option} is "${String(word)}", not one of ${allowed()}`);
}

/** @internal Plain JavaScript has no types to catch a misspelt option, or a number in their place. */
export function checkOptions(call: string, options: unknown, keys: readonly string[]): void {
    if (typeof options !== "object" || options === null)
        misuse(`${call} takes an object with any of ${keys.join(", ")}, not ${String(options)}`);
    for (const key in options) {
        if (!keys.includes(key))
            misuse(`${call} has no option "${key}"; it has ${keys.join(", ")}`);
    }
}
