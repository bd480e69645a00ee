// Numbers as people read them.

export const clamp = (value: number, low: number, high: number) =>
    Math.min(Math.max(value, low), high);

export const percent = (share: number) => `${Math.round(100 * share)}%`;

export const seconds = (time: number) => `${time.toFixed(2)} s`;

/** At most three decimals, and no trailing zeros. */
export const short = (value: number) => String(Number(value.toFixed(3)));

export const counted = (count: number, noun: string) =>
    `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** The smallest of 1, 2 or 5 times a power of ten that is at least `least`. */
export function roundStep(least: number): number {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
