// Numbers as printf writes them, for glue/format.c. Only an exact tie may round the other way.

function withoutZeros(digits: string): string {
    return digits.includes(".") ? digits.replace(/\.?0*$/, "") : digits;
}

function general(value: number, digits: number): string {
    const [mantissa, power] = value.toExponential(digits - 1).split("e");
    const exponent = Number(power);
    if (exponent >= -4 && exponent < digits)
        return withoutZeros(value.toFixed(digits - 1 - exponent));
    return `${withoutZeros(mantissa)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
}

/** As "%.Nf" if `fixed`, or else as "%.Ng". */
export function formatNumber(value: number, fixed: boolean, precision: number): string {
    if (value < 0 || Object.is(value, -0)) return `-${formatNumber(-value, fixed, precision)}`;
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : "inf";
    return fixed ? value.toFixed(precision) : general(value, precision || 1);
}
