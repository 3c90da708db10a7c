// Says by name what a0kit does not offer of Playwright's test runner and of playwright-bdd.

export const lacks = (what: string): string => `a0kit has no ${what}; its guide to scenarios lists what Playwright steps can use`;

/** What JavaScript and Node look for on any object. */
const PROBED = new Set(["then", "toJSON"]);

/** The same object, but reading a member that it lacks throws. */
export function refuseOthers<T extends object>(members: T, describe: (name: string) => string): T {
  return new Proxy(members, {
    get(_, name) {
      if (typeof name === "string" && !(name in members) && !PROBED.has(name)) throw new Error(lacks(describe(name)));
      return Reflect.get(members, name);
    },
  });
}
