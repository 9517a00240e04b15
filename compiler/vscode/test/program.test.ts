import assert from "node:assert/strict";
import { homedir } from "node:os";
import * as path from "node:path";
import { test } from "node:test";

import { programOf } from "../src/program";

test("the setting is a name, or a path from the workspace or from home", () => {
  const workspace = path.resolve("ワールド 1");
  const absolute = path.resolve("My Tools", "udonc");
  assert.equal(programOf(" ", workspace), "udonc");
  assert.equal(programOf("udonc-next", workspace), "udonc-next");
  assert.equal(programOf("./udonc", workspace), path.join(workspace, "udonc"));
  assert.equal(programOf("~/bin/udonc", workspace), path.join(homedir(), "bin", "udonc"));
  assert.equal(programOf(`"${absolute}"`, undefined), absolute);
});
