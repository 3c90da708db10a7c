/** The exports of the interpreter for policies. */

import * as a0kit from "../index.ts";
import { exportRules } from "./rules.ts";
import { load } from "./script.ts";

export const rules = exportRules(() => load({ a0kit }));
