const DECIMAL = /^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i;
const THOUSANDS_OR_DECIMAL = /^[+-]?[1-9]\d{0,2},\d{3}$/;

/** Reads a typed number, with a decimal point or a decimal comma. Returns the reason if it is not plainly one. */
export function readNumber(typed: string, low: number, high: number): number | string {
  const text = typed.trim().replace("−", "-");
  if (!DECIMAL.test(text)) return `“${text}” is not a number.`;
  if (THOUSANDS_OR_DECIMAL.test(text))
    return `“${text}” could be ${text.replace(",", "")} or ${Number(text.replace(",", "."))}. Type one of those.`;
  const value = Number(text.replace(",", "."));
  return value >= low && value <= high ? value : `It must be from ${compact(low)} to ${compact(high)}, not ${text}.`;
}

/** A number in few enough characters for a slider's box: "0.1235", "604800", "1e9", "3e-6". */
export function compact(value: number): string {
  const size = Math.abs(value);
  if (size >= 1e6 || (size > 0 && size < 1e-3)) return value.toExponential(2).replace(/\.?0*e\+?/, "e");
  return String(size >= 1000 ? Math.round(value) : Number(value.toPrecision(size < 0.1 ? 3 : 4)));
}
