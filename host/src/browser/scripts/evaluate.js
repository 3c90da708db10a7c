/* exported evaluate */

/**
 * Calls a guest's function, and answers with an `Attempt` of `actions.rs`.
 * @param {string} source
 * @param {string} argument JSON
 * @param {number} milliseconds
 */
async function evaluate(source, argument, milliseconds) {
  let script;
  try {
    script = globalThis.eval(`(${source}\n)`);
  } catch (error) {
    return { invalid: `the script is not a function: ${error}` };
  }
  if (typeof script !== "function") return { invalid: "the script is not a function; write it as `() => …`" };
  const late = { unmet: { expected: "the script to finish", found: `that it still runs after ${milliseconds} ms` } };
  const run = async () => ({ done: JSON.parse(JSON.stringify(await script(JSON.parse(argument))) ?? "null") });
  const timer = new Promise((resolve) => setTimeout(resolve, milliseconds, late));
  return Promise.race([run().catch((error) => ({ threw: String(error) })), timer]);
}
