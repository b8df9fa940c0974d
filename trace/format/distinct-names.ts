import { shortName } from './short-name.ts';

const SHOWN_CHARS = 16;

/** Short names for one table. Those that shorten alike also show the place where they first differ. */
export function distinctShortNames(names: string[]): string[] {
  const shorts = names.map(shortName);
  const namesByShort = new Map(shorts.map((short): [string, string[]] => [short, []]));
  names.forEach((name, index) => namesByShort.get(shorts[index])!.push(name));
  return names.map((name, index) => {
    const rivals = namesByShort.get(shorts[index])!.filter((other) => other !== name);
    if (rivals.length === 0) return shorts[index];
    let same = 0;
    for (let alike = rivals; same < name.length; same++) {
      alike = alike.filter((rival) => rival[same] === name[same]);
      if (alike.length === 0) break;
    }
    while (same > 0 && /\w/.test(name[same - 1])) same--;
    return `${shorts[index]} …${name.slice(same, same + SHOWN_CHARS)}…`;
  });
}
