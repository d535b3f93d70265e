const SIDES: Record<string, string> = { _l: "left", _r: "right" };

/** "upper_arm_l" reads "Left upper arm". For the library's own names, never for those that people type. */
export function inWords(name: string): string {
  const side = SIDES[name.slice(-2)];
  const words = (side ? `${side} ${name.slice(0, -2)}` : name).replace(/[_-]/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

const UNITS: Record<string, string> = {
  s: "s",
  m: "m",
  ml_s: "ml/s",
  m_s: "m/s",
  ns: "N s",
  ml: "ml",
  rad: "rad",
  hz: "Hz",
  celsius: "°C",
};

/** "reaction_s" reads "Reaction (s)". */
export function withUnit(name: string): string {
  const [, stem = name, ending = ""] = name.match(/^(.+?)(?<!_per)_(ml_s|m_s|[a-z]+)$/) ?? [];
  return ending in UNITS ? `${inWords(stem)} (${UNITS[ending]})` : inWords(name);
}

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

export const brief = (value: number): string => String(Number(value.toPrecision(3)));

const twoDigits = (count: number) => String(Math.floor(count)).padStart(2, "0");

/** "2:05.3", then "1:02:05" after an hour, and "3d 01:02" after a day. */
export function clockTime(seconds: number): string {
  const tenths = Math.round(seconds * 10);
  const hours = Math.floor(tenths / 36000);
  const minutes = twoDigits((tenths / 600) % 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d ${twoDigits(hours % 24)}:${minutes}`;
  if (hours >= 1) return `${hours}:${minutes}:${twoDigits((tenths / 10) % 60)}`;
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

export const clamp = (value: number, low = 0, high = 1): number => Math.min(Math.max(value, low), high);
